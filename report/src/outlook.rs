//! How much of a job is left.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use leapcount_engine::{Outlook, TreeSize};
use leapcount_shared::{Job, JobStatus, MethodSettings, Totals};

/// Progress is shown far more often than a tree's size needs estimating.
static TREE_SIZES: LazyLock<Mutex<HashMap<blake3::Hash, Option<TreeSize>>>> = LazyLock::new(Mutex::default);

/// `None` for a job that has no end, or where too little is known.
pub fn outlook(job: &Job, totals: &Totals, share_done: Option<f64>, core_seconds: f64) -> Option<Outlook> {
    match job.method() {
        _ if core_seconds == 0.0 => None,
        MethodSettings::Dfs(_) => {
            let mut sizes = TREE_SIZES.lock().expect("nothing panics under this lock");
            let size = (*sizes.entry(job.hash()).or_insert_with(|| TreeSize::of(job.puzzle())))?;
            Some(size.outlook(&totals.exact()?.solutions, core_seconds))
        }
        MethodSettings::Estimate(settings) => {
            at_same_pace(totals.estimate()?.moments.samples as f64 / settings.samples? as f64, core_seconds)
        }
        MethodSettings::Bound(_) => None,
        MethodSettings::Frontier(_) => at_same_pace(share_done?.min(1.0), core_seconds),
    }
}

fn at_same_pace(share_done: f64, core_seconds: f64) -> Option<Outlook> {
    (share_done > 0.0)
        .then(|| Outlook { share_done, core_seconds_left: (core_seconds * (1.0 / share_done - 1.0)).into() })
}

pub fn job_outlook(status: &JobStatus) -> Option<Outlook> {
    (!status.state.is_over())
        .then(|| outlook(&status.job, &status.totals, status.share_done, status.core_seconds))?
}

/// The share done of the least advanced job, if every unfinished job has one.
pub fn least_share(jobs: &[JobStatus]) -> Option<f64> {
    let shares = jobs.iter().filter(|job| !job.state.is_over()).map(|job| Some(job_outlook(job)?.share_done));
    shares.collect::<Option<Vec<f64>>>()?.into_iter().reduce(f64::min)
}

//! Rebuilds the scheduler's state from the stored units, checking every one. No total is stored,
//! so none can disagree with its units.

use leapcount_engine::prepare;
use leapcount_ledger::{RootBuilder, RootIndex, Tiling};
use leapcount_shared::{History, Job, JobId, Sample};

use crate::change::Change;
use crate::scheduler::{JobRun, Quarantines, Rebuild, Scheduler, SpotChecks};
use crate::settings::Settings;
use crate::store::{Fault, Store};

pub(crate) fn restore(
    store: &Store,
    last_commit: u64,
    settings: Settings,
) -> Result<(Scheduler, Vec<RootIndex>), Fault> {
    if store.last_commit() < last_commit {
        return Err(Fault::damaged(format!(
            "only {} of its {last_commit} commits can be read",
            store.last_commit()
        )));
    }
    let seed = getrandom::u64().map_err(|error| std::io::Error::other(error.to_string()))?;
    let quarantines = Quarantines::new(store.quarantined()?);
    let spot_checks = SpotChecks::new(settings.spot_check_rate, seed);
    let (mut scheduler, mut roots) =
        (Scheduler::new(quarantines, spot_checks, settings.lease_time), Vec::new());
    for (id, (submission, state)) in (1..).zip(store.jobs()?) {
        let method = prepare(&submission.job).map_err(|error| Fault::Newer(error.to_string()))?;
        let (run, changes, root) =
            rebuild(store, &JobRun::new(id, submission, state, method), &scheduler.quarantines)?;
        scheduler.install(run, changes);
        roots.push(root);
    }
    Ok((scheduler, roots))
}

/// Returns the job as its stored units make it, the changes to store, and the root after them.
pub(crate) fn rebuild(
    store: &Store,
    run: &JobRun,
    quarantines: &Quarantines,
) -> Result<(JobRun, Vec<Change>, RootIndex), Fault> {
    let (mut rebuild, mut root) = (Rebuild::of(run, quarantines), RootBuilder::indexing(&run.job));
    audit(store, run.id, &run.job, |history| {
        let key = history.unit.key.clone();
        if let Some(checksum) = rebuild.add(history) {
            root.add(&key, checksum);
        }
    })?;
    let samples: Vec<Sample> = store.samples(run.id).collect::<Result<_, _>>()?;
    for sample in &samples {
        let checked = run.job.puzzle().check_solution(&sample.path);
        checked.map_err(|flaw| Fault::damaged(format!("a sample is wrong: {flaw}")))?;
    }
    let (run, changes) = rebuild.finish(samples);
    Ok((run, changes, root.into_index().expect("the builder was indexing")))
}

/// Checks a job's checksums and tiling, and shows each unit to `visit`.
pub(crate) fn audit(
    store: &Store,
    id: JobId,
    job: &Job,
    mut visit: impl FnMut(History),
) -> Result<(), Fault> {
    let in_job = |fault: &dyn std::fmt::Display| Fault::damaged(format!("in job {id}, {fault}"));
    let mut tiling = Tiling::new(job);
    store.scan_units(id, |history| {
        if !history.passes_checksums(job) {
            return Err(in_job(&format_args!("unit {} fails its checksum", history.unit.key)));
        }
        tiling.add(&history.unit, history.finding()).map_err(|error| in_job(&error))?;
        visit(history);
        Ok(())
    })?;
    tiling.finish().map_err(|error| in_job(&error))
}

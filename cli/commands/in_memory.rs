//! Runs a job on this machine's threads, for the commands that need no database.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use leapcount_engine::{Crew, LocalError, RunError, prepare, run_locally};
use leapcount_ledger::Tiling;
use leapcount_shared::{Job, MethodSettings, Totals};

use crate::failure::Done;
use crate::signals::interruption;

/// A job so far.
#[derive(Clone, Debug)]
pub(super) struct Standing {
    pub(super) totals: Totals,
    pub(super) units: usize,
    pub(super) work: f64,
    pub(super) seconds: f64,
    /// The share done, from a method that can tell.
    pub(super) share: Option<f64>,
}

pub(super) enum Ended {
    Done(Standing),
    /// The observer stopped it.
    Stopped(Standing),
    Interrupted(Standing),
}

impl Ended {
    pub(super) fn standing(&self) -> &Standing {
        let (Self::Done(standing) | Self::Stopped(standing) | Self::Interrupted(standing)) = self;
        standing
    }
}

/// A flag that Ctrl-C and SIGTERM set.
pub(super) fn cancel_flag() -> Arc<AtomicBool> {
    let cancel = Arc::new(AtomicBool::new(false));
    let (interrupted, flag) = (interruption(), cancel.clone());
    tokio::spawn(async move {
        interrupted.cancelled().await;
        flag.store(true, Ordering::Relaxed);
    });
    cancel
}

/// `observe` is called after each unit, and during a sweep. A job that finishes has its tiling checked.
pub(super) fn run_in_memory(
    job: &Job,
    crew: Crew<'_>,
    observe: impl FnMut(&Standing) -> ControlFlow<()> + Send,
) -> Done<Ended> {
    let method = prepare(job)?;
    let began = Instant::now();
    let standing =
        Standing { totals: method.merger().totals_so_far(), units: 0, work: 0.0, seconds: 0.0, share: None };
    let watch = Mutex::new((standing, observe, false));
    let update = |change: &dyn Fn(&mut Standing)| {
        let (standing, observe, is_stopped) = &mut *watch.lock().expect("no observer panics");
        change(standing);
        standing.seconds = began.elapsed().as_secs_f64();
        if !*is_stopped && observe(standing).is_break() {
            *is_stopped = true;
            crew.cancel.store(true, Ordering::Relaxed);
        }
    };
    let on_progress = |share| update(&|standing| standing.share = Some(share));
    let mut ledger = Vec::new();
    // An estimate may never end, and its pool finds a missing batch by itself.
    let keeps_ledger = !matches!(job.method(), MethodSettings::Estimate(_));
    let result =
        run_locally(method.as_ref(), Crew { on_progress: &on_progress, ..crew }, |unit, outcome, merger| {
            ledger.extend(keeps_ledger.then(|| (unit.clone(), outcome.finding.clone())));
            update(&|standing| {
                standing.totals = merger.totals_so_far();
                standing.units += 1;
                standing.work += outcome.finding.work as f64;
            });
        });
    let (standing, _, is_stopped) = watch.into_inner().expect("no observer panics");
    let totals = match result {
        Err(LocalError::Run(RunError::Cancelled)) if is_stopped => return Ok(Ended::Stopped(standing)),
        Err(LocalError::Run(RunError::Cancelled)) => return Ok(Ended::Interrupted(standing)),
        result => result?,
    };
    if keeps_ledger {
        ledger.sort_by(|a, b| a.0.key.cmp(&b.0.key));
        let mut tiling = Tiling::new(job);
        ledger.iter().try_for_each(|(unit, finding)| tiling.add(unit, Some(finding)))?;
        tiling.finish()?;
    }
    Ok(Ended::Done(Standing { totals, ..standing }))
}

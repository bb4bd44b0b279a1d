//! Runs a whole job in memory with every check that a cluster makes, while an observer watches.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use leapcount_puzzle::Puzzle;

use super::local::run_into;
use crate::toolkit::panic_message;
use crate::{
    Crew, Error, Finding, JobSettings, LocalError, Merger, Outcome, RunError, Summary, Tiling, TilingError,
    Totals, Unit,
};

/// A job so far.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// What the finished units say about the solutions.
    pub totals: Totals,
    /// The same, as it is shown.
    pub summary: Summary,
    /// How many units are finished.
    pub units: u64,
    /// The sum of their work, in the method's own steps.
    pub work: f64,
    /// The time since the job began.
    pub seconds: f64,
    /// The share done, from a method that can tell in the middle of a unit.
    pub share: Option<f64>,
}

impl Standing {
    /// Whether a job that samples has pooled its first batch.
    pub fn has_samples(&self) -> bool {
        let draws =
            self.totals.estimate().map(|estimate| estimate.moments).or(self.summary.evidence().covers);
        draws.is_some_and(|moments| moments.samples > 0)
    }
}

/// Why a job stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopCause {
    /// No unit is left, and every check passed.
    Done,
    /// The observer asked for it, upon which the crew's flag was set.
    ByObserver,
    /// Someone else set the crew's flag.
    ByFlag,
}

struct Watch<Observe> {
    standing: Standing,
    observe: Observe,
    has_asked_to_stop: bool,
}

/// `observe` is called after each unit, and during a unit that reports its progress.
pub fn run_watched(
    settings: &dyn JobSettings,
    puzzle: &Puzzle,
    crew: Crew<'_>,
    observe: impl FnMut(&Standing) -> ControlFlow<()> + Send,
) -> Result<(Standing, StopCause), Error> {
    run_recorded(settings, puzzle, crew, |_, _, _| (), observe)
}

/// The same, and `record` sees each outcome with its time.
pub fn run_recorded(
    settings: &dyn JobSettings,
    puzzle: &Puzzle,
    crew: Crew<'_>,
    mut record: impl FnMut(&Unit, &Outcome, Duration) + Send,
    observe: impl FnMut(&Standing) -> ControlFlow<()> + Send,
) -> Result<(Standing, StopCause), Error> {
    let method = settings.prepare(puzzle)?;
    let (began, mut merger) = (Instant::now(), method.merger());
    let totals = merger.totals_so_far();
    let summary = merger.summary(puzzle, &totals, false);
    let standing = Standing { totals, summary, units: 0, work: 0.0, seconds: 0.0, share: None };
    let watch = Mutex::new(Watch { standing, observe, has_asked_to_stop: false });
    let update = |change: &dyn Fn(&mut Standing)| {
        let Watch { standing, observe, has_asked_to_stop } =
            &mut *watch.lock().unwrap_or_else(PoisonError::into_inner);
        change(standing);
        standing.seconds = began.elapsed().as_secs_f64();
        if !*has_asked_to_stop && observe(standing).is_break() {
            *has_asked_to_stop = true;
            crew.cancel.store(true, Ordering::Relaxed);
        }
    };
    let on_progress = |share| update(&|standing| standing.share = Some(share));
    let mut finished = (!settings.merger_checks_tiling()).then(Vec::new);
    let crew = Crew { on_progress: &on_progress, ..crew };
    let take_in = |unit: &Unit, outcome: &Outcome, took: Duration, merger: &dyn Merger| {
        record(unit, outcome, took);
        if let Some(finished) = &mut finished {
            finished.push((unit.clone(), outcome.finding.clone()));
        }
        update(&|standing| {
            standing.totals = merger.totals_so_far();
            standing.summary = merger.summary(puzzle, &standing.totals, false);
            standing.units += 1;
            standing.work += outcome.finding.work as f64;
        });
    };
    let ran = match catch_unwind(AssertUnwindSafe(|| {
        run_into(method.as_ref(), merger.as_mut(), crew, take_in)
    })) {
        Ok(ran) => ran,
        // The observer is the caller's own code, and its panic is no fault of the work.
        Err(panic) if watch.is_poisoned() => resume_unwind(panic),
        Err(panic) => {
            return Err(Error::FailedCheck(format!("a computation crashed ({})", panic_message(&*panic))));
        }
    };
    let Watch { standing, has_asked_to_stop, .. } =
        watch.into_inner().unwrap_or_else(PoisonError::into_inner);
    match ran {
        Err(LocalError::Run(RunError::Cancelled)) if has_asked_to_stop => {
            return Ok((standing, StopCause::ByObserver));
        }
        Err(LocalError::Run(RunError::Cancelled)) => return Ok((standing, StopCause::ByFlag)),
        ran => ran?,
    }
    if let Some(finished) = finished {
        check_tiling(Tiling::by(settings.tiling(puzzle)), finished)
            .map_err(|error| Error::FailedCheck(error.to_string()))?;
    }
    let totals = merger.final_totals().map_err(LocalError::from)?;
    Ok((Standing { summary: merger.summary(puzzle, &totals, true), totals, ..standing }, StopCause::Done))
}

fn check_tiling(mut tiling: Tiling<'_>, mut finished: Vec<(Unit, Finding)>) -> Result<(), TilingError> {
    finished.sort_by(|a, b| a.0.key.cmp(&b.0.key));
    finished.iter().try_for_each(|(unit, finding)| tiling.add(unit, Some(finding)))?;
    tiling.finish()
}

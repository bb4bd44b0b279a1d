//! Runs units on this machine's threads, in memory.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::with_core_time;
use crate::{Backlog, Crew, LocalError, Merger, Method, Outcome, ShareDone, Totals, Unit};

/// What the threads share. Nothing unwinds while it is locked.
struct Queue<Finish> {
    backlog: Backlog,
    running: usize,
    share_done: ShareDone,
    finish: Finish,
    /// The first error, or the first panic.
    failure: Option<std::thread::Result<LocalError>>,
}

impl<Finish: FnMut(&Unit, &Outcome, Duration) -> Vec<Unit>> Queue<Finish> {
    fn take_in(
        &mut self,
        method: &dyn Method,
        unit: &Unit,
        outcome: &Outcome,
        share: Option<f64>,
        took: Duration,
    ) {
        let parts = (self.finish)(unit, outcome, took);
        if let Some(share) = share {
            self.share_done.add_finished(method, share, &parts);
        }
        self.backlog.extend(parts);
    }
}

const NOT_POISONED: &str = "panics are caught before they reach the lock";

/// Splits, runs, checks and merges just as a cluster does. `observe` sees each outcome once it
/// is merged.
pub fn run_locally(
    method: &dyn Method,
    crew: Crew<'_>,
    mut observe: impl FnMut(&Unit, &Outcome, &dyn Merger) + Send,
) -> Result<Totals, LocalError> {
    let mut merger = method.merger();
    run_into(method, merger.as_mut(), crew, |unit, outcome, _, merger| observe(unit, outcome, merger))?;
    Ok(merger.final_totals()?)
}

pub(super) fn run_into(
    method: &dyn Method,
    merger: &mut dyn Merger,
    crew: Crew<'_>,
    mut observe: impl FnMut(&Unit, &Outcome, Duration, &dyn Merger) + Send,
) -> Result<(), LocalError> {
    run_units(method, method.roots(), crew, |unit, outcome, took| {
        merger.add(unit, &outcome.finding);
        observe(unit, outcome, took, merger);
        method.split(unit, &outcome.finding)
    })
}

/// Runs and checks units. `finish` sees each outcome with its time, and returns further units to
/// run. The first failure ends the run, once the other threads have finished their units. So does
/// the first panic, which then goes on in the caller's thread.
pub fn run_units(
    method: &dyn Method,
    units: Vec<Unit>,
    crew: Crew<'_>,
    finish: impl FnMut(&Unit, &Outcome, Duration) -> Vec<Unit> + Send,
) -> Result<(), LocalError> {
    let mut backlog = Backlog::of(method);
    backlog.extend(units);
    let queue =
        Mutex::new(Queue { backlog, running: 0, share_done: ShareDone::default(), finish, failure: None });
    let changed = Condvar::new();
    let work = || {
        let mut state = queue.lock().expect(NOT_POISONED);
        while state.failure.is_none() {
            let Some(unit) = state.backlog.pop() else {
                if state.running == 0 {
                    break;
                }
                state = changed.wait(state).expect(NOT_POISONED);
                continue;
            };
            state.running += 1;
            let share_before = state.share_done.get().unwrap_or(0.0);
            drop(state);
            // A thread that unwound would leave the others waiting for its unit's parts for ever.
            let (ran, took) = with_core_time(|| {
                catch_unwind(AssertUnwindSafe(|| run_checked(method, &unit, share_before, crew)))
            });
            state = queue.lock().expect(NOT_POISONED);
            state.running -= 1;
            let finished = ran.and_then(|ran| {
                catch_unwind(AssertUnwindSafe(|| {
                    ran.map(|(outcome, share)| state.take_in(method, &unit, &outcome, share, took))
                }))
            });
            if state.failure.is_none() {
                state.failure = finished.map(Result::err).transpose();
            }
            changed.notify_all();
        }
    };
    let units_at_once = if method.shares_units() { 1 } else { crew.threads.get() };
    std::thread::scope(|scope| {
        for _ in 1..units_at_once {
            scope.spawn(work);
        }
        work();
    });
    match queue.into_inner().expect(NOT_POISONED).failure {
        None => Ok(()),
        Some(Ok(error)) => Err(error),
        Some(Err(panic)) => resume_unwind(panic),
    }
}

/// Also returns the unit's share of the job, of which `share_before` was done when it began.
fn run_checked(
    method: &dyn Method,
    unit: &Unit,
    share_before: f64,
    crew: Crew<'_>,
) -> Result<(Outcome, Option<f64>), LocalError> {
    let share = method.share(unit);
    let on_progress = |done: f64| (crew.on_progress)(share_before + share.unwrap_or(0.0) * done);
    let crew = match method.shares_units() {
        true => Crew { on_progress: &on_progress, ..crew },
        false => Crew::alone(crew.cancel),
    };
    let outcome = method.run_together(unit, crew)?;
    method.check(unit, &outcome)?;
    Ok((outcome, share))
}

//! Runs a whole job on this machine's threads, in memory.

use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use crate::{Outcome, Totals, Unit};

use crate::{Backlog, Crew, Inconsistent, Merger, Method, Rejection, RunError};

#[derive(Debug, thiserror::Error)]
pub enum LocalError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error("an outcome failed its check: {0}")]
    Rejected(#[from] Rejection),
    #[error(transparent)]
    Inconsistent(#[from] Inconsistent),
}

struct Progress<Finish> {
    backlog: Backlog,
    running: usize,
    share_done: f64,
    finish: Finish,
    failure: Option<LocalError>,
}

/// Splits, runs, checks and merges just as a cluster does. `observe` sees each outcome once it
/// is merged.
pub fn run_locally(
    method: &dyn Method,
    crew: Crew<'_>,
    mut observe: impl FnMut(&Unit, &Outcome, &dyn Merger) + Send,
) -> Result<Totals, LocalError> {
    let mut merger = method.merger();
    run_units(method, method.roots(), crew, |unit, outcome, _| {
        merger.add(unit, &outcome.finding);
        observe(unit, outcome, merger.as_ref());
        method.split(unit, &outcome.finding)
    })?;
    Ok(merger.final_totals()?)
}

/// Runs and checks units. `finish` sees each outcome with its time, and returns further units to run.
pub fn run_units(
    method: &dyn Method,
    units: Vec<Unit>,
    crew: Crew<'_>,
    finish: impl FnMut(&Unit, &Outcome, Duration) -> Vec<Unit> + Send,
) -> Result<(), LocalError> {
    let mut backlog = Backlog::default();
    backlog.extend(units);
    let progress = Mutex::new(Progress { backlog, running: 0, share_done: 0.0, finish, failure: None });
    let changed = Condvar::new();
    let work = || {
        let mut state = progress.lock().expect("no thread panics");
        while state.failure.is_none() {
            let Some(unit) = state.backlog.pop() else {
                if state.running == 0 {
                    break;
                }
                state = changed.wait(state).expect("no thread panics");
                continue;
            };
            state.running += 1;
            let share_before = state.share_done;
            drop(state);
            let share = method.share(&unit).unwrap_or(0.0);
            let on_progress = |done: f64| (crew.on_progress)(share_before + share * done);
            let began = Instant::now();
            let result = run_checked(method, &unit, Crew { on_progress: &on_progress, ..crew });
            state = progress.lock().expect("no thread panics");
            state.running -= 1;
            match result {
                Ok(outcome) => {
                    let parts = (state.finish)(&unit, &outcome, began.elapsed());
                    state.share_done += if parts.is_empty() { share } else { 0.0 };
                    state.backlog.extend(parts);
                }
                Err(error) => state.failure = Some(error),
            }
            changed.notify_all();
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..if method.shares_units() { 1 } else { crew.threads.get() } {
            scope.spawn(work);
        }
        work();
    });
    progress.into_inner().expect("no thread panics").failure.map_or(Ok(()), Err)
}

fn run_checked(method: &dyn Method, unit: &Unit, crew: Crew<'_>) -> Result<Outcome, LocalError> {
    let outcome = method.run_together(unit, crew)?;
    method.check(unit, &outcome)?;
    Ok(outcome)
}

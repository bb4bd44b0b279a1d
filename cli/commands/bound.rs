//! `bound`: a proven lower bound in memory.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Instant;

use leapcount_engine::{Crew, bound_settings, dfs_settings};
use leapcount_report::{json, text};
use leapcount_shared::bound::LowerBound;
use leapcount_shared::{Job, MethodSettings, Totals};

use super::engines::JOB_UNIT_BYTES;
use super::in_memory::{Ended, cancel_flag, run_in_memory};
use crate::arguments::Bound;
use crate::failure::{Done, Failure};
use crate::memory;
use crate::output::Output;
use crate::output::progress::Progress;

pub(super) fn bound(arguments: &Bound, output: Output) -> Done {
    let (began, puzzle, threads) = (Instant::now(), arguments.puzzle.puzzle()?, arguments.threads.get());
    let unit_bytes = (memory::for_states(arguments.memory.get()) / threads.get() as u64).min(JOB_UNIT_BYTES);
    let settings = bound_settings(&puzzle, arguments.seed, unit_bytes)
        .map_or_else(|_| dfs_settings(Some(1 << 22)), MethodSettings::Bound);
    let job = Job::new(puzzle, settings);
    let cancel: Arc<AtomicBool> = cancel_flag();
    let (_running, ended) = mpsc::channel::<()>();
    let (flag, time) = (cancel.clone(), arguments.time);
    std::thread::spawn(move || ended.recv_timeout(time).map_err(|_| flag.store(true, Ordering::Relaxed)));
    let mut progress = Progress::new();
    let ended = run_in_memory(&job, Crew::new(threads, &cancel), |standing| {
        progress.show(Some(standing.seconds / time.as_secs_f64()), || text::headline(&standing.totals));
        ControlFlow::Continue(())
    })?;
    drop(progress);
    let is_done = matches!(ended, Ended::Done(_));
    let totals = match ended.standing().totals.clone() {
        Totals::Exact(exact) => Totals::Bound(LowerBound {
            at_least: exact.solutions,
            left_out: Vec::new(),
            is_complete: is_done,
        }),
        totals => totals,
    };
    output.print(
        || json::totals(&totals, job.puzzle()),
        || format!("{}\n{}", job.puzzle(), text::totals(&totals)),
    )?;
    if is_done || began.elapsed() >= time {
        Ok(())
    } else {
        Err(Failure::Interrupted("interrupted; the bound so far holds".into()))
    }
}

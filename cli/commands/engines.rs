//! Chooses between the exact engines.

use leapcount_engine::{Crew, TreeSize, dfs_settings, frontier_settings};
use leapcount_shared::{Job, MethodSettings, Puzzle};

use crate::arguments::{CountMethod, Tuning};
use crate::failure::Done;

/// A job's units do not depend on any machine, so their default size is a constant.
pub(super) const JOB_UNIT_BYTES: u64 = 256 << 20;
/// Rough rates, which only have to tell the engines apart.
const MODEL_STATES_A_SECOND: f64 = 1.5e8;
const SOLUTIONS_A_SECOND: f64 = 5e7;
/// Where no sample finds a solution, a search that ends early is a better bet than this long a sweep.
const LONGEST_BLIND_SWEEP: f64 = 1000.0;

/// The job, and a rough guess at its core-seconds if it is a sweep.
pub(super) fn exact_job(
    puzzle: &Puzzle,
    method: CountMethod,
    tuning: &Tuning,
    unit_bytes: u64,
    crew: Crew<'_>,
) -> Done<(Job, f64)> {
    let dfs = || Ok((Job::new(puzzle.clone(), dfs_settings(tuning.unit_nodes)), 0.0));
    if method == CountMethod::Dfs {
        return dfs();
    }
    let (settings, states) = match frontier_settings(puzzle, tuning.order_seed, unit_bytes, crew) {
        Ok(found) => found,
        Err(reason) => {
            if method == CountMethod::Frontier {
                tracing::info!("using dfs: {reason}");
            }
            return dfs();
        }
    };
    let seconds = states / MODEL_STATES_A_SECOND;
    let search_seconds =
        || TreeSize::of(puzzle).map_or(LONGEST_BLIND_SWEEP, |size| size.0.to_f64() / SOLUTIONS_A_SECOND);
    if method == CountMethod::Auto && seconds > 0.2 && search_seconds() < seconds {
        return dfs();
    }
    Ok((Job::new(puzzle.clone(), MethodSettings::Frontier(settings)), seconds))
}

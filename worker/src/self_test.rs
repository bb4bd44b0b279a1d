//! A machine that miscounts a known board must not work on unknown ones.

use std::sync::atomic::AtomicBool;

use leapcount_engine::{Crew, dfs_settings, frontier_settings, prepare, run_locally};
use leapcount_shared::{Board, Grid, Job, MethodSettings, Moves, Puzzle};

use crate::ending::Refused;

const SOLUTIONS_OF_5X5: u32 = 12_400;

/// Counts 5×5 with each exact engine, and fails unless all are right.
pub fn self_test() -> Result<(), Refused> {
    let grid = Grid::rectangle(5, 5, Moves::default()).expect("5x5 is within the limits");
    let puzzle = Puzzle::new(Board::Grid(grid), Vec::new(), false).expect("there are no clues to be wrong");
    let never = AtomicBool::new(false);
    let crew = Crew::alone(&never);
    let job = |settings: MethodSettings| Job::new(puzzle.clone(), settings);
    let first_sweep = frontier_settings(&puzzle, 1, 1 << 20, crew).ok();
    let jobs = [
        Some(job(dfs_settings(None))),
        first_sweep.map(|(settings, _)| job(MethodSettings::Frontier(settings))),
        Job::choose(&leapcount_methods::frontier::METHOD, &puzzle, &Default::default(), crew).ok(),
    ];
    let count = |job: Option<Job>| {
        let method = prepare(&job?).ok()?;
        Some(run_locally(method.as_ref(), crew, |_, _, _| ()).ok()?.exact()?.solutions.clone())
    };
    if jobs.into_iter().all(|job| count(job) == Some(SOLUTIONS_OF_5X5.into())) {
        return Ok(());
    }
    Err(Refused(
        "this worker miscounted 5x5 in its self-test; test the machine's memory, and build leapcount again"
            .into(),
    ))
}

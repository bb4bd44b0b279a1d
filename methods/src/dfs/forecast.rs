//! How far a DFS job has come, and what the rest will cost. The leaves of its tree are the
//! solutions, so the share done is the solutions found over an estimate of them all.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::{LazyLock, Mutex, PoisonError};

use leapcount_puzzle::Puzzle;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::growing::fewer_units;
use super::settings::{DfsSettings, GROWING_ENGINE, dfs_memory};
use crate::estimate::{estimate_settings, pilot};
use crate::summary::numbers::roughly;
use crate::{
    Crew, Error, JobSettings, MAX_CELLS, Magnitude, Outlook, Plan, Standing, StopCause, run_watched,
};

const GOOD_ENOUGH_ERROR: f64 = 0.04;
/// The pilot stops at this share of a unit, which keeps it to a fraction of a second.
const LARGEST_PILOT: u64 = 16;
/// A search that has found fewer solutions a second than this has met a barren part of its tree.
const LEAST_RATE: f64 = 1e5;
/// A typical rate, which only has to tell a search's time from a sweep's.
const SOLUTIONS_A_SECOND: f64 = 5e7;
/// Where no sample finds a solution, a search may well end early: it is a better bet than a sweep
/// that takes longer than this.
const BLIND_SEARCH_SECONDS: f64 = 1000.0;
const TRIAL_SECONDS: f64 = 3.0;
/// Small units let the trial visit many parts of the tree.
const TRIAL_UNIT_NODES: u64 = 1 << 20;
/// More puzzles than a database has jobs.
const MOST_REMEMBERED: usize = 1024;

/// A quick estimate of a puzzle's solutions.
#[derive(Clone, Copy, Debug)]
pub struct TreeSize(pub Magnitude);

impl TreeSize {
    /// `None` if no sample reaches a solution.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        let settings = estimate_settings(puzzle, None, 0);
        let mut grow = pilot(puzzle, settings).ok()?;
        let trials = std::iter::repeat_with(|| grow(&AtomicBool::new(false)));
        let mut enough = trials.filter(|trial| {
            let is_sharp = !trial.is_heavy_tailed()
                && trial.relative_error().is_some_and(|error| error < GOOD_ENOUGH_ERROR);
            is_sharp || trial.moments.samples >= settings.unit_samples / LARGEST_PILOT
        });
        enough.next()?.mean().map(Self)
    }

    /// Like [`Self::of`], since progress is shown far more often than a size needs estimating.
    pub(super) fn remembered(puzzle: &Puzzle) -> Option<Self> {
        static SIZES: LazyLock<Mutex<HashMap<blake3::Hash, Option<TreeSize>>>> =
            LazyLock::new(Mutex::default);
        let name = blake3::hash(&serde_json::to_vec(puzzle).expect("a puzzle has only string keys"));
        let mut sizes = SIZES.lock().unwrap_or_else(PoisonError::into_inner);
        if sizes.len() > MOST_REMEMBERED {
            sizes.clear();
        }
        *sizes.entry(name).or_insert_with(|| Self::of(puzzle))
    }

    /// For an unfinished job that has found this many solutions in this much time.
    pub fn outlook(self, found: &BigUint, core_seconds: f64) -> Outlook {
        let found = found.to_f64().unwrap_or(f64::MAX);
        let share_done = (Magnitude::from(found) / self.0).to_f64().min(0.99);
        let rate = if core_seconds > 0.0 { (found / core_seconds).max(LEAST_RATE) } else { LEAST_RATE };
        Outlook { share_done, core_seconds_left: self.0 * ((1.0 - share_done) / rate).into() }
    }
}

pub(super) fn rough_core_seconds(puzzle: &Puzzle) -> f64 {
    if puzzle.cell_count() > MAX_CELLS {
        return f64::INFINITY;
    }
    TreeSize::remembered(puzzle).map_or(BLIND_SEARCH_SECONDS, |size| size.0.to_f64() / SOLUTIONS_A_SECOND)
}

/// Searches for a few seconds, and supposes that the rest of the tree goes at that rate.
pub(super) fn plan(puzzle: &Puzzle, settings: &DfsSettings, crew: Crew<'_>) -> Result<Plan, Error> {
    let first_units = settings.prepare(puzzle)?.roots().len() as f64;
    let until_time = |trial: &Standing| {
        if trial.seconds < TRIAL_SECONDS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let (trial, stop) = run_watched(&DfsSettings::new(Some(TRIAL_UNIT_NODES)), puzzle, crew, until_time)?;
    let (seconds_left, basis) = match stop {
        StopCause::Done => (Magnitude::default(), "a trial counted it all".into()),
        StopCause::ByObserver => {
            let (size, found) =
                TreeSize::remembered(puzzle).zip(trial.totals.counted()).ok_or(Error::NoForecast)?;
            let basis =
                format!("about {} solutions, at the rate of a short trial on this machine", roughly(size.0));
            (size.outlook(found, trial.seconds).core_seconds_left, basis)
        }
        StopCause::ByFlag => return Err(Error::Cancelled),
    };
    let core_seconds = seconds_left + trial.seconds.into();
    let units_a_second = trial.work / settings.unit_nodes as f64 / trial.seconds.max(1e-9);
    let units = core_seconds * units_a_second.into() + first_units.into();
    Ok(Plan {
        units: if settings.engine == GROWING_ENGINE { fewer_units(units) } else { units },
        core_seconds,
        memory_bytes: dfs_memory(puzzle, settings) as f64,
        basis,
        ..Plan::default()
    })
}

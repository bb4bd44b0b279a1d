//! How far a DFS job has come, and what the rest will cost. The leaves of its tree are the
//! solutions, so the share done is the solutions found over an estimate of them all.

use std::sync::atomic::AtomicBool;

use crate::Magnitude;
use leapcount_puzzle::Puzzle;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::estimate::{estimate_settings, pilot};

const GOOD_ENOUGH_ERROR: f64 = 0.04;
/// The pilot stops at this share of a unit, which keeps it to a fraction of a second.
const LARGEST_PILOT: u64 = 16;
/// A search that has found fewer solutions a second than this has met a barren part of its tree.
const LEAST_RATE: f64 = 1e5;

/// A quick estimate of a puzzle's solutions.
#[derive(Clone, Copy, Debug)]
pub struct TreeSize(pub Magnitude);

#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub share_done: f64,
    pub core_seconds_left: Magnitude,
}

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

    /// For an unfinished job that has found this many solutions in this much time.
    pub fn outlook(self, found: &BigUint, core_seconds: f64) -> Outlook {
        let found = found.to_f64().unwrap_or(f64::MAX);
        let share_done = (Magnitude::from(found) / self.0).to_f64().min(0.99);
        let rate = if core_seconds > 0.0 { (found / core_seconds).max(LEAST_RATE) } else { LEAST_RATE };
        Outlook { share_done, core_seconds_left: self.0 * ((1.0 - share_done) / rate).into() }
    }
}

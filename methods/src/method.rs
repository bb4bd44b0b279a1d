//! What every counting method provides.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::{Finding, Job, MethodSettings, Outcome, Totals, Unit};
use leapcount_puzzle::Puzzle;

use crate::bound::kernel::Bound;
use crate::dfs::kernel::Dfs;
use crate::estimate::kernel::Estimator;
use crate::frontier::kernel::Frontier;
use crate::{Crew, MAX_CELLS};

/// A job that this program cannot run. The text names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unsupported(pub(crate) String);

impl Unsupported {
    pub fn new(text: String) -> Self {
        Self(text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RunError {
    #[error("the unit was cancelled")]
    Cancelled,
    #[error("the unit does not belong to its job")]
    Malformed,
}

/// Why an outcome cannot be the outcome of its unit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Rejection(pub(crate) String);

/// Outcomes that each look right, but cannot all be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the outcomes contradict each other: {0}")]
pub struct Inconsistent(pub(crate) String);

/// A method, prepared for one job. Every function gives the same result on every machine.
pub trait Method: Send + Sync {
    /// The units that the job begins with.
    fn roots(&self) -> Vec<Unit>;

    /// Gives up within a fraction of a second once `cancel` is set.
    fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError>;

    /// Whether one machine's threads do better on one unit together than on a unit each.
    fn shares_units(&self) -> bool {
        false
    }

    /// Gives the same outcome as [`Self::run`].
    fn run_together(&self, unit: &Unit, crew: Crew<'_>) -> Result<Outcome, RunError> {
        self.run(unit, crew.cancel)
    }

    /// The memory that a unit may need, where that is more than any machine can spare.
    fn needed_bytes(&self) -> u64 {
        0
    }

    /// The forecast share of the job's work that lies in a unit and all that follows from it.
    fn share(&self, _unit: &Unit) -> Option<f64> {
        None
    }

    /// Checks what can be checked without running the unit again.
    fn check(&self, unit: &Unit, outcome: &Outcome) -> Result<(), Rejection>;

    /// The units that follow from a checked outcome.
    fn split(&self, unit: &Unit, finding: &Finding) -> Vec<Unit>;

    fn merger(&self) -> Box<dyn Merger>;

    /// A merger for a part of the outcomes, whose gaps may never be filled.
    fn part_merger(&self) -> Box<dyn Merger> {
        self.merger()
    }
}

/// Adds up a job's outcomes, in any order.
pub trait Merger: Send {
    fn add(&mut self, unit: &Unit, finding: &Finding);

    /// Whether an outcome is so unlike those added that it should be run again.
    fn is_surprising(&self, _finding: &Finding) -> bool {
        false
    }

    fn totals_so_far(&self) -> Totals;

    /// The totals once no unit is left.
    fn final_totals(&self) -> Result<Totals, Inconsistent>;
}

pub fn prepare(job: &Job) -> Result<Arc<dyn Method>, Unsupported> {
    let puzzle = job.puzzle();
    Ok(match job.method() {
        MethodSettings::Dfs(settings) => Arc::new(Dfs::new(countable(puzzle)?, *settings)?),
        MethodSettings::Frontier(settings) => Arc::new(Frontier::new(countable(puzzle)?, settings)?),
        MethodSettings::Bound(settings) => Arc::new(Bound::new(puzzle, *settings)?),
        MethodSettings::Estimate(settings) => Arc::new(Estimator::new(puzzle, *settings)?),
    })
}

fn countable(puzzle: &Puzzle) -> Result<&Puzzle, Unsupported> {
    match puzzle.cell_count() {
        ..=MAX_CELLS => Ok(puzzle),
        cells => Err(Unsupported(format!(
            "this puzzle has {cells} cells, and counting takes at most {MAX_CELLS}; \
             choose a smaller board, or use `leapcount estimate`"
        ))),
    }
}

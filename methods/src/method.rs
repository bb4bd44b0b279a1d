//! How a method makes, runs, checks and adds up the units of one job.

use std::sync::atomic::AtomicBool;

use leapcount_puzzle::Puzzle;

use crate::{Crew, Finding, Inconsistent, Outcome, Rejection, RunError, Summary, Totals, Unit, UnitKey};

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

    /// Whether threads can help with one unit, for a machine whose memory holds fewer units than it
    /// has threads.
    fn can_share_units(&self) -> bool {
        self.shares_units()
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

    /// Whether the waiting unit of the highest rank goes next, and not that of the lowest.
    fn takes_highest_rank_first(&self) -> bool {
        false
    }

    /// Checks what can be checked without running the unit again.
    fn check(&self, unit: &Unit, outcome: &Outcome) -> Result<(), Rejection>;

    /// The units that follow from a checked outcome. Their keys must sort after the unit's own.
    fn split(&self, unit: &Unit, finding: &Finding) -> Vec<Unit>;

    /// Whether the unit with this key may follow from `unit`, at any remove. Of several that may lead
    /// to a key, the one with the greatest key is taken to.
    fn may_lead_to(&self, unit: &Unit, key: &UnitKey) -> bool {
        unit.key < *key
    }

    /// Whether an outcome counts only once those of all lower keys are in.
    fn counts_in_order(&self) -> bool {
        false
    }

    /// A merger with no outcome in it yet.
    fn merger(&self) -> Box<dyn Merger>;

    /// A merger for a part of the outcomes, whose gaps may never be filled.
    fn part_merger(&self) -> Box<dyn Merger> {
        self.merger()
    }
}

/// Adds up a job's outcomes, in any order.
pub trait Merger: Send {
    /// Takes a checked outcome. Each unit comes at most once.
    fn add(&mut self, unit: &Unit, finding: &Finding);

    /// Whether an outcome is so unlike those added that it should be run again.
    fn is_surprising(&self, _finding: &Finding) -> bool {
        false
    }

    /// What the outcomes say about the number of solutions. A method that counts something else
    /// keeps the default, "at least 0", and gives its result in [`Self::summary`].
    fn totals_so_far(&self) -> Totals {
        Totals::unknown()
    }

    /// The totals once no unit is left.
    fn final_totals(&self) -> Result<Totals, Inconsistent> {
        Ok(self.totals_so_far())
    }

    /// What every output shows. `totals` are this merger's own, and are final if `is_done`.
    fn summary(&self, puzzle: &Puzzle, totals: &Totals, _is_done: bool) -> Summary {
        totals.summary(puzzle)
    }
}

//! Engine 2, for long searches: the units of engine 1, with a budget that grows as the job ages.
//!
//! A unit's *generation* is the number of units that it follows from. It decides the budget, so the
//! units still depend on no clock and no machine.
//!
//! | Generations | Budget | What is left of a unit |
//! |---|---|---|
//! | The first few, until there are about 4,096 units | The job's | Is cut in two |
//! | The next 40 | Doubles after every 4 | Stays whole, so that all parts of the tree age together |
//! | All later ones | 1,024 times the job's | Is cut in two, so that the job can end |

use std::sync::atomic::AtomicBool;

use super::kernel::Dfs;
use super::units::{Remainder, with_generation, without_generation};
use crate::{Finding, Inconsistent, Magnitude, Merger, Method, Outcome, Rejection, RunError, Totals, Unit};

const WIDTH: usize = 4096;
const GENERATIONS_OF_A_SIZE: u8 = 4;
const MOST_DOUBLINGS: u8 = 10;
const GROWING_GENERATIONS: u8 = GENERATIONS_OF_A_SIZE * MOST_DOUBLINGS;

pub(super) struct GrowingDfs {
    search: Dfs,
    first_budget: u64,
    first_whole_generation: u8,
}

impl GrowingDfs {
    pub(super) fn new(search: Dfs, first_budget: u64) -> Self {
        let per_trunk = WIDTH / search.roots().len().max(1);
        Self { search, first_budget, first_whole_generation: per_trunk.max(1).ilog2() as u8 }
    }
}

/// About how many units do the work of so many of the first size.
pub(super) fn fewer_units(of_first_size: Magnitude) -> Magnitude {
    let of_a_size = WIDTH as f64 * f64::from(GENERATIONS_OF_A_SIZE);
    let doublings = (of_first_size.to_f64() / of_a_size + 1.0).log2().min(MOST_DOUBLINGS.into());
    of_first_size / doublings.exp2().into() + (of_a_size * (doublings - 1.0).max(0.0)).into()
}

impl Method for GrowingDfs {
    fn roots(&self) -> Vec<Unit> {
        self.search.roots().into_iter().map(|root| with_generation(root, 0)).collect()
    }

    fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError> {
        let (interval, generation) = without_generation(unit).ok_or(RunError::Malformed)?;
        let age = generation.checked_sub(self.first_whole_generation);
        let doublings = (age.unwrap_or(0) / GENERATIONS_OF_A_SIZE).min(MOST_DOUBLINGS);
        let mut outcome = self.search.run_within(&interval, self.first_budget << doublings, cancel)?;
        if age.is_some_and(|age| age < GROWING_GENERATIONS) {
            let rest = Remainder::of(&outcome.finding).expect("the search wrote it");
            outcome.finding.detail =
                Remainder::to_detail(rest.map(|rest| Remainder { cut: None, ..rest }).as_ref());
        }
        Ok(outcome)
    }

    fn check(&self, unit: &Unit, outcome: &Outcome) -> Result<(), Rejection> {
        let (interval, _) =
            without_generation(unit).ok_or_else(|| Rejection::new("the unit is not one of this job's"))?;
        self.search.check(&interval, outcome)
    }

    fn split(&self, unit: &Unit, finding: &Finding) -> Vec<Unit> {
        let (interval, generation) = without_generation(unit).expect("the unit was checked");
        let parts = self.search.split(&interval, finding).into_iter();
        parts.map(|part| with_generation(part, generation.saturating_add(1))).collect()
    }

    fn merger(&self) -> Box<dyn Merger> {
        Box::new(OfIntervals(self.search.merger()))
    }
}

struct OfIntervals(Box<dyn Merger>);

impl Merger for OfIntervals {
    fn add(&mut self, unit: &Unit, finding: &Finding) {
        self.0.add(&without_generation(unit).expect("the unit was checked").0, finding);
    }

    fn totals_so_far(&self) -> Totals {
        self.0.totals_so_far()
    }

    fn final_totals(&self) -> Result<Totals, Inconsistent> {
        self.0.final_totals()
    }
}

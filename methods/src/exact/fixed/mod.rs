//! One more unit for an exact job, which counts the solutions that each symmetry fixes, so that
//! Burnside's lemma gives the classes. The search and the sweep count those themselves for a flat
//! board's few symmetries. This unit is for the many of a board that wraps, and for a method that
//! counts only the solutions.
//!
//! Its counts have at most half the board's cells, and are nearly always short. If one outgrows its
//! limit the unit says so, and the job ends with every total but `canonical`.

mod search;
mod terms;
pub(crate) mod tiling;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use leapcount_puzzle::{Group, Puzzle};
use num_bigint::BigUint;

pub(crate) use self::terms::needs_search;
use self::tiling::fixed_unit;
use super::burnside::GroupOrders;
use crate::plain_sweep::Stopped;
use crate::{
    Crew, Finding, Inconsistent, Merger, Method, Outcome, Rejection, RunError, Totals, Unit, UnitKey,
};

/// The detail of an outcome that has no count.
const GAVE_UP: [u8; 1] = [1];

/// For a method that counts a flat board's classes itself.
pub(crate) fn if_it_wraps(puzzle: &Puzzle, method: Arc<dyn Method>) -> Arc<dyn Method> {
    if puzzle.board().wrap().is_some() { added_to(puzzle, method) } else { method }
}

/// Of the method's own totals, only the solutions are used.
pub(crate) fn added_to(puzzle: &Puzzle, inner: Arc<dyn Method>) -> Arc<dyn Method> {
    let group = Group::of_puzzle(puzzle);
    let orders = GroupOrders::of_whole(puzzle, &group);
    Arc::new(WithFixedUnit { inner, puzzle: puzzle.clone(), group, orders, unit: fixed_unit() })
}

struct WithFixedUnit {
    inner: Arc<dyn Method>,
    puzzle: Puzzle,
    group: Group,
    orders: GroupOrders,
    unit: Unit,
}

impl Method for WithFixedUnit {
    fn roots(&self) -> Vec<Unit> {
        [self.inner.roots(), vec![self.unit.clone()]].concat()
    }

    fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError> {
        self.run_together(unit, Crew::alone(cancel))
    }

    fn shares_units(&self) -> bool {
        self.inner.shares_units()
    }

    fn can_share_units(&self) -> bool {
        self.inner.can_share_units()
    }

    fn run_together(&self, unit: &Unit, crew: Crew<'_>) -> Result<Outcome, RunError> {
        if *unit != self.unit {
            return self.inner.run_together(unit, crew);
        }
        let finding = match terms::fixed_solutions(&self.puzzle, &self.group, crew) {
            Ok(count) => Finding { count, ..Finding::default() },
            Err(Stopped::TooLarge) if !crew.is_cancelled() => {
                Finding { detail: GAVE_UP.into(), ..Finding::default() }
            }
            Err(_) => return Err(RunError::Cancelled),
        };
        Ok(Outcome { finding, samples: Vec::new() })
    }

    fn needed_bytes(&self) -> u64 {
        self.inner.needed_bytes()
    }

    fn share(&self, unit: &Unit) -> Option<f64> {
        if *unit == self.unit { None } else { self.inner.share(unit) }
    }

    fn takes_highest_rank_first(&self) -> bool {
        self.inner.takes_highest_rank_first()
    }

    fn check(&self, unit: &Unit, outcome: &Outcome) -> Result<(), Rejection> {
        let Outcome { finding: Finding { count, work, detail }, samples } = outcome;
        let has_form = detail.is_empty() || *detail == GAVE_UP && count.bits() == 0;
        match *unit == self.unit {
            false => self.inner.check(unit, outcome),
            true if has_form && *work == 0 && samples.is_empty() => Ok(()),
            true => Err(Rejection::new("it is not a count of symmetric solutions")),
        }
    }

    fn split(&self, unit: &Unit, finding: &Finding) -> Vec<Unit> {
        if *unit == self.unit { Vec::new() } else { self.inner.split(unit, finding) }
    }

    fn may_lead_to(&self, unit: &Unit, key: &UnitKey) -> bool {
        *unit != self.unit && *key != self.unit.key && self.inner.may_lead_to(unit, key)
    }

    fn merger(&self) -> Box<dyn Merger> {
        let (inner, key) = (self.inner.merger(), self.unit.key.clone());
        Box::new(ClassMerger { inner, orders: self.orders, key, fixed: None })
    }
}

struct ClassMerger {
    inner: Box<dyn Merger>,
    orders: GroupOrders,
    key: UnitKey,
    fixed: Option<BigUint>,
}

impl Merger for ClassMerger {
    fn add(&mut self, unit: &Unit, finding: &Finding) {
        if unit.key == self.key {
            self.fixed = finding.detail.is_empty().then(|| finding.count.clone());
        } else {
            self.inner.add(unit, finding);
        }
    }

    fn totals_so_far(&self) -> Totals {
        let solutions = self.inner.totals_so_far().counted().cloned().unwrap_or_default();
        Totals::Exact(self.orders.partial_totals(&solutions))
    }

    fn final_totals(&self) -> Result<Totals, Inconsistent> {
        let solutions = self.inner.final_totals()?.counted().cloned().unwrap_or_default();
        // With no solutions, none is fixed.
        let fixed = self.fixed.as_ref().or(Some(&solutions).filter(|solutions| solutions.bits() == 0));
        self.orders.totals(&solutions, fixed).map(Totals::Exact)
    }
}

//! Adds up each rung's slices, and reports the best sum. Slices are disjoint, so a rung's sum is a
//! bound even before all of them are in.

use std::collections::BTreeMap;

use leapcount_puzzle::Cell;

use crate::bound::covered::Covered;
use crate::bound::engine1::units::Task;
use crate::bound::totals::LowerBound;
use crate::frontier::engine1::units::Cut;
use crate::{Finding, Inconsistent, Merger, Totals, Unit};

pub(super) struct BestRung {
    moves: Vec<[Cell; 2]>,
    weight: u32,
    rungs: BTreeMap<u16, (LowerBound, Covered)>,
}

impl BestRung {
    /// Each counted cycle stands for `weight` solutions.
    pub(super) fn new(moves: Vec<[Cell; 2]>, weight: u32) -> Self {
        Self { moves, weight, rungs: BTreeMap::new() }
    }
}

impl Merger for BestRung {
    fn add(&mut self, unit: &Unit, finding: &Finding) {
        let Some(Task::Count(subgraph, slice)) = Task::from_unit(unit) else { return };
        let (bound, covered) = self.rungs.entry(slice.term).or_insert_with(|| {
            let left_out = self.moves.iter().enumerate().filter(|(index, _)| subgraph.leaves_out(*index));
            (
                LowerBound { left_out: left_out.map(|(_, &cells)| cells).collect(), ..LowerBound::default() },
                Covered::default(),
            )
        });
        bound.at_least += &finding.count * self.weight;
        if Cut::of(finding) == Some(None) {
            covered.add_slice(slice.answers.len());
        }
        bound.is_complete = covered.is_whole();
    }

    fn totals_so_far(&self) -> Totals {
        let best = self
            .rungs
            .values()
            .map(|(bound, _)| bound)
            .max_by_key(|bound| (&bound.at_least, bound.is_complete));
        Totals::Bound(best.cloned().unwrap_or_default())
    }

    fn final_totals(&self) -> Result<Totals, Inconsistent> {
        match self.totals_so_far() {
            Totals::Bound(best)
                if best.is_exact() || self.rungs.values().all(|(bound, _)| !bound.is_exact()) =>
            {
                Ok(Totals::Bound(best))
            }
            _ => Err(Inconsistent("a subgraph has more solutions than the whole".into())),
        }
    }
}

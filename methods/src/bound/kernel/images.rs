//! Adds up each rung's terms, and reports the best bound.
//!
//! A subgraph H has an image gH for each of the board's n symmetries, all with equally many
//! solutions. Their union has at least the sum of those, less what each pair of images shares, and
//! gH shares with hH as much as H does with g⁻¹hH. So, summing over every g but the identity:
//!
//! ```text
//! solutions ≥ n·|H| − (n/2)·Σ |H ∩ gH|
//! ```
//!
//! With 8 symmetries, |H| = 1000 and seven overlaps of 10, that is 7,720. It holds as soon as the
//! overlaps are complete, with as much of |H| as is counted.

use std::collections::BTreeMap;

use leapcount_puzzle::{Cell, Puzzle};
use num_bigint::BigUint;
use num_traits::CheckedSub;

use crate::bound::covered::Covered;
use crate::bound::summary::with_images;
use crate::bound::totals::LowerBound;
use crate::bound::units::RungUnit;
use crate::slicing::units::Split;
use crate::{Finding, Inconsistent, Merger, Summary, Totals, Unit};

pub(super) struct BestUnion {
    pub(super) moves: Vec<[Cell; 2]>,
    /// How many solutions each counted cycle stands for.
    pub(super) weight: u32,
    pub(super) images: usize,
    pub(super) rungs: BTreeMap<u16, Rung>,
}

pub(super) struct Rung {
    left_out: Vec<[Cell; 2]>,
    /// For each image: the solutions counted in both it and the subgraph, and whether that is all.
    terms: Vec<(BigUint, Covered)>,
}

impl Rung {
    /// The bound from all the images, where that is known and is higher than the subgraph's own.
    fn union(&self) -> Option<BigUint> {
        let ((own, _), overlaps) = self.terms.split_first()?;
        let shared: Option<BigUint> =
            overlaps.iter().map(|(count, covered)| covered.is_whole().then_some(count)).sum();
        let union = (own * 2u32).checked_sub(&shared?)? * self.terms.len() / 2u32;
        (union > *own).then_some(union)
    }

    fn bound(&self) -> LowerBound {
        let ((own, covered), union) = (&self.terms[0], self.union());
        let is_complete = covered.is_whole() && union.is_none();
        LowerBound {
            at_least: union.unwrap_or_else(|| own.clone()),
            left_out: self.left_out.clone(),
            is_complete,
        }
    }
}

impl BestUnion {
    fn best(&self) -> Option<(LowerBound, &Rung)> {
        let bounds = self.rungs.values().map(|rung| (rung.bound(), rung));
        bounds.max_by(|(a, _), (b, _)| (&a.at_least, a.is_exact()).cmp(&(&b.at_least, b.is_exact())))
    }
}

impl Merger for BestUnion {
    fn add(&mut self, unit: &Unit, finding: &Finding) {
        let Some(RungUnit::Count(rung, subgraph, slice)) = RungUnit::from_unit(unit) else { return };
        let rung = self.rungs.entry(rung).or_insert_with(|| {
            let left_out = self.moves.iter().enumerate().filter(|(index, _)| subgraph.leaves_out(*index));
            Rung {
                left_out: left_out.map(|(_, &cells)| cells).collect(),
                terms: (0..self.images).map(|_| Default::default()).collect(),
            }
        });
        let (count, covered) = &mut rung.terms[usize::from(slice.term)];
        *count += &finding.count * self.weight;
        if let Some(answers) = Split::all_of(finding).and_then(|splits| slice.counted_answers(&splits)) {
            covered.add_slice(answers.len());
        }
    }

    fn totals_so_far(&self) -> Totals {
        Totals::Bound(self.best().map(|(bound, _)| bound).unwrap_or_default())
    }

    fn final_totals(&self) -> Result<Totals, Inconsistent> {
        let is_exact = |rung: &Rung| rung.bound().is_exact();
        if self.rungs.values().any(is_exact) && !self.best().is_some_and(|(best, _)| best.is_exact()) {
            return Err(Inconsistent::new("subgraphs have more solutions than the whole"));
        }
        Ok(self.totals_so_far())
    }

    fn summary(&self, puzzle: &Puzzle, totals: &Totals, _: bool) -> Summary {
        let rung = self.best().map(|(_, rung)| rung);
        let images = if rung.is_some_and(|rung| rung.union().is_some()) { self.images } else { 1 };
        with_images(totals.summary(puzzle), images, rung.map_or(&BigUint::ZERO, |rung| &rung.terms[0].0))
    }
}

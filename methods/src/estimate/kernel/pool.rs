//! Pools batches in their own order, and only up to the first that is missing. Pooling whichever
//! finish first would favour the quick ones, and the rounding would depend on the order.
//!
//! If batches 0, 2 and 3 have come, the estimate is batch 0's. The other two wait, at a few words
//! each, and are pooled when batch 1 comes.
//!
//! An odd batch is run again, and so is likelier to be confirmed. So confirmed batches are pooled
//! only in whole groups, which only a job that confirms every batch will fill.

use std::collections::BTreeMap;

use leapcount_puzzle::Puzzle;

use crate::estimate::certified::DEFAULT_RISK;
use crate::estimate::summary;
use crate::estimate::totals::Estimate;
use crate::estimate::units::{Moments, batch_of};
use crate::{Finding, Inconsistent, Merger, Summary, Totals, Unit};

/// A batch is run again if its mean is this many of its standard errors from the pool's.
const SURPRISE: f64 = 8.0;
const CONFIRMED_GROUP: u64 = 64;

pub(crate) struct Pool {
    estimate: Estimate,
    next_batch: u64,
    /// Of any batch that has come.
    most_draws: u64,
    /// The batches that wait for an earlier one, or for the rest of their group.
    early: BTreeMap<u64, Moments>,
    group: u64,
}

impl Pool {
    pub(crate) fn new(seed: u64) -> Self {
        let estimate = Estimate { seed, moments: Moments::default() };
        Self { estimate, next_batch: 0, most_draws: 0, early: BTreeMap::new(), group: 1 }
    }

    pub(crate) fn of_confirmed(seed: u64) -> Self {
        Self { group: CONFIRMED_GROUP, ..Self::new(seed) }
    }

    pub(crate) fn estimate(&self) -> Estimate {
        self.estimate
    }

    /// A draw is added up within its batch, and then its batch among the others.
    pub(crate) fn longest_sum(&self) -> u64 {
        self.most_draws.saturating_add(self.next_batch).min(self.estimate.moments.draws)
    }
}

impl Merger for Pool {
    fn add(&mut self, unit: &Unit, finding: &Finding) {
        let (batch, moments) = batch_of(unit).zip(Moments::of(finding)).expect("the outcome was checked");
        self.most_draws = self.most_draws.max(moments.draws);
        self.early.insert(batch, moments);
        while (self.next_batch..self.next_batch + self.group).all(|batch| self.early.contains_key(&batch)) {
            for _ in 0..self.group {
                self.estimate.moments.pool(&self.early.remove(&self.next_batch).expect("the group is whole"));
                self.next_batch += 1;
            }
        }
    }

    fn is_surprising(&self, finding: &Finding) -> bool {
        let batch =
            Estimate { moments: Moments::of(finding).expect("the outcome was checked"), ..self.estimate };
        self.estimate.mean().zip(self.estimate.relative_error()).is_some_and(|(mean, error)| {
            let batches = self.estimate.moments.draws as f64 / batch.moments.draws as f64;
            let deviation = (batch.mean().unwrap_or_default() / mean).to_f64() - 1.0;
            deviation.abs() > SURPRISE * error * (batches + 1.0).sqrt()
        })
    }

    fn totals_so_far(&self) -> Totals {
        Totals::Estimate(self.estimate)
    }

    fn summary(&self, puzzle: &Puzzle, _: &Totals, _: bool) -> Summary {
        summary::of_pool(&self.estimate, Some(self.longest_sum()), puzzle, DEFAULT_RISK)
    }

    fn final_totals(&self) -> Result<Totals, Inconsistent> {
        if self.early.is_empty() {
            Ok(self.totals_so_far())
        } else {
            Err(Inconsistent("a batch is missing".into()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::estimate::units::batch_unit;
    use crate::{JobResult, Knowledge};

    /// A month of 1,000 cores, with a mean of 1 and a relative variance of 0.2.
    #[test]
    fn the_certified_end_keeps_rising_in_a_long_campaign() {
        let (mut pool, puzzle, draws) = (Pool::new(1), Puzzle::default(), 50_000_000u64);
        let (sum, squares) = ((draws as f64).into(), (1.2 * draws as f64).into());
        let finding = Moments { samples: draws, draws, sum, squares, largest: 9.0.into() }.to_finding();
        let mut gaps = Vec::new();
        for batch in 0..1_000_000u64 {
            pool.add(&batch_unit(batch), &finding);
            if [999, 9_999, 99_999, 999_999].contains(&batch) {
                let totals = &pool.totals_so_far();
                let summary = &pool.summary(&puzzle, totals, false);
                let known =
                    Knowledge::of(&puzzle, &[JobResult { totals, summary, is_confirmed: true }], 1e-9);
                gaps.push(1.0 - known.certified_at_least.unwrap().to_f64());
            }
        }
        assert!(gaps.is_sorted_by(|a, b| a > b) && (2.4e-5..2.6e-5).contains(&gaps[3]), "{gaps:?}");
    }
}

//! Pools batches in their own order, and only up to the first that is missing. Pooling whichever
//! finish first would favour the quick ones, and the rounding would depend on the order.
//!
//! If batches 0, 2 and 3 have come, the estimate is batch 0's. The other two wait, at a few words
//! each, and are pooled when batch 1 comes.
//!
//! An odd batch is run again, and so is likelier to be confirmed. So confirmed batches are pooled
//! only in whole groups, which only a job that confirms every batch will fill.

use std::collections::BTreeMap;

use crate::estimate::totals::Estimate;
use crate::estimate::units::{Moments, batch_of};
use crate::{Finding, Totals, Unit};

use crate::{Inconsistent, Merger};

/// A batch is run again if its mean is this many of its standard errors from the pool's.
const SURPRISE: f64 = 8.0;
const CONFIRMED_GROUP: u64 = 64;

pub(crate) struct Pool {
    estimate: Estimate,
    next_batch: u64,
    /// The batches that wait for an earlier one, or for the rest of their group.
    early: BTreeMap<u64, Moments>,
    group: u64,
}

impl Pool {
    pub(crate) fn new(seed: u64) -> Self {
        let estimate = Estimate { seed, moments: Moments::default() };
        Self { estimate, next_batch: 0, early: BTreeMap::new(), group: 1 }
    }

    pub(crate) fn of_confirmed(seed: u64) -> Self {
        Self { group: CONFIRMED_GROUP, ..Self::new(seed) }
    }

    pub(crate) fn estimate(&self) -> Estimate {
        self.estimate
    }
}

impl Merger for Pool {
    fn add(&mut self, unit: &Unit, finding: &Finding) {
        let (batch, moments) = batch_of(unit).zip(Moments::of(finding)).expect("the outcome was checked");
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

    fn final_totals(&self) -> Result<Totals, Inconsistent> {
        if self.early.is_empty() {
            Ok(self.totals_so_far())
        } else {
            Err(Inconsistent("a batch is missing".into()))
        }
    }
}

//! Pools batches in their own order, and only up to the first that is missing. Pooling whichever
//! finish first would favour the quick ones, and the rounding would depend on the order.

use std::collections::BTreeMap;

use leapcount_shared::estimate::{Estimate, Moments, batch_of};
use leapcount_shared::{Finding, Totals, Unit};

use crate::{Inconsistent, Merger};

pub(super) struct Pool {
    estimate: Estimate,
    next_batch: u64,
    early: BTreeMap<u64, Moments>,
}

impl Pool {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            estimate: Estimate { seed, moments: Moments::default() },
            next_batch: 0,
            early: BTreeMap::new(),
        }
    }
}

impl Merger for Pool {
    fn add(&mut self, unit: &Unit, finding: &Finding) {
        let (batch, moments) = batch_of(unit).zip(Moments::of(finding)).expect("the outcome was checked");
        self.early.insert(batch, moments);
        while let Some(moments) = self.early.remove(&self.next_batch) {
            self.estimate.moments.pool(&moments);
            self.next_batch += 1;
        }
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

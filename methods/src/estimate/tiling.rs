//! An estimate's units: every batch that is due must be there once, so none can be dropped for
//! its value.

use std::collections::BTreeSet;

use super::batches::Schedule;
use super::units::{Moments, batch_of};
use crate::{Finding, TilingRule, Unit};

pub(crate) struct Batches {
    schedule: Schedule,
    due: BTreeSet<u64>,
    read: fn(&Finding) -> Option<Moments>,
}

impl Batches {
    /// `read` gives a finding's sums.
    pub(crate) fn new(schedule: Schedule, read: fn(&Finding) -> Option<Moments>) -> Self {
        Self { due: schedule.batches_after(None).collect(), schedule, read }
    }
}

impl TilingRule for Batches {
    fn add(&mut self, unit: &Unit, finding: Option<&Finding>) -> Result<(), String> {
        let batch = batch_of(unit).ok_or("is not a batch")?;
        match self.due.pop_first() {
            Some(due) if due == batch => {}
            Some(due) if due < batch => return Err("follows a gap".into()),
            _ => return Err("overlaps the unit before it, or is not due".into()),
        }
        if let Some(finding) = finding {
            if (self.read)(finding)
                .is_none_or(|moments| moments.samples != self.schedule.batch_samples(batch))
            {
                return Err("has the wrong number of samples".into());
            }
            self.due.extend(self.schedule.batches_after(Some(batch)));
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), String> {
        self.due.first().map_or(Ok(()), |batch| Err(format!("batch {batch} is missing")))
    }
}

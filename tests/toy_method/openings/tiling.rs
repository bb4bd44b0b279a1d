//! Every cell must be a start exactly once.

use std::ops::Range;

use leapcount_methods::{Finding, TilingRule, Unit};
use leapcount_shared::Cell;

use super::units::start_of;

pub(super) struct EveryCell {
    pub(super) due: Range<Cell>,
}

impl TilingRule for EveryCell {
    fn add(&mut self, unit: &Unit, _: Option<&Finding>) -> Result<(), String> {
        let is_due = self.due.next().is_some_and(|due| start_of(unit) == Some(due));
        if is_due { Ok(()) } else { Err("is not the next start".into()) }
    }

    fn finish(&mut self) -> Result<(), String> {
        self.due.next().map_or(Ok(()), |start| Err(format!("start {start} is missing")))
    }
}

//! Every range of subsets comes once, in order.

use std::ops::Range;

use leapcount_puzzle::Puzzle;

use super::units::{unit, unit_count};
use crate::{Finding, TilingRule, Unit};

/// The units that are still to come.
pub(super) struct EveryRange(Range<u8>);

impl EveryRange {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        Self(0..unit_count(puzzle))
    }
}

impl TilingRule for EveryRange {
    fn add(&mut self, next: &Unit, _: Option<&Finding>) -> Result<(), String> {
        if self.0.next().map(unit).as_ref() == Some(next) {
            Ok(())
        } else {
            Err("is not the next range".into())
        }
    }

    fn finish(&mut self) -> Result<(), String> {
        if self.0.is_empty() { Ok(()) } else { Err("the last subsets are missing".into()) }
    }
}

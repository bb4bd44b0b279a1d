//! Frontier units: each term is there whole, and each slice that was cut is followed by one part
//! for every answer to the same cut.

use std::ops::Range;

use crate::frontier::engine1::units::{Cut, Slice};
use crate::{Finding, TilingRule, Unit};

pub(crate) struct Slices {
    /// The next is last.
    due: Vec<Slice>,
}

impl Slices {
    pub(crate) fn new(terms: Range<u16>) -> Self {
        Self { due: terms.rev().map(Slice::whole).collect() }
    }
}

impl TilingRule for Slices {
    fn add(&mut self, unit: &Unit, finding: Option<&Finding>) -> Result<(), String> {
        let slice = Slice::from_unit(unit).ok_or("is not a slice")?;
        match self.due.pop() {
            Some(due) if due == slice => {}
            Some(due) if due.to_unit().key < unit.key => return Err("follows a gap".into()),
            _ => return Err("overlaps another unit".into()),
        }
        let Some(finding) = finding else { return Ok(()) };
        if let Some(cut) = Cut::of(finding).ok_or("has a malformed outcome")? {
            if finding.count.bits() > 0 {
                return Err("is both counted and cut".into());
            }
            self.due.extend(slice.parts(cut).into_iter().rev());
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), String> {
        self.due.last().map_or(Ok(()), |slice| Err(format!("slice {} is missing", slice.to_unit().key)))
    }
}

//! A unit is the openings that begin on one cell.

use leapcount_methods::{Unit, UnitKey};
use leapcount_shared::Cell;

pub(super) fn unit_of(start: Cell) -> Unit {
    Unit { key: UnitKey(start.to_be_bytes().into()), rank: 0, body: Vec::new() }
}

pub(super) fn start_of(unit: &Unit) -> Option<Cell> {
    unit.key.0.as_slice().try_into().ok().map(Cell::from_be_bytes)
}

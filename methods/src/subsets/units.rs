//! A unit is a range of the subsets of the *free* cells, which are those without a clue.

use leapcount_puzzle::Puzzle;

use crate::{Unit, UnitKey};

/// Half a path's walks must fit 64 bits, and all the solutions 128.
pub(super) const MOST_CELLS: usize = 24;
/// A unit has every subset of this many of the first free cells, with one subset of the rest.
pub(super) const CELLS_WITHIN_A_UNIT: usize = 18;

/// A closed tour with no clue is begun at its first cell.
pub(super) fn free_cell_count(puzzle: &Puzzle) -> usize {
    puzzle.cell_count() - puzzle.clues().len().max(puzzle.is_closed().into())
}

pub(super) fn unit_count(puzzle: &Puzzle) -> u8 {
    1 << free_cell_count(puzzle).min(MOST_CELLS).saturating_sub(CELLS_WITHIN_A_UNIT)
}

/// `index` is the subset of the later free cells, as bits.
pub(super) fn unit(index: u8) -> Unit {
    Unit { key: UnitKey(vec![index]), rank: 0, body: Vec::new() }
}

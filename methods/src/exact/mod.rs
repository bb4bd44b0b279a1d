//! What the exact methods share: their totals, how symmetry reduces them, and their summary.

pub(crate) mod burnside;
pub(crate) mod fixed;
pub(crate) mod summary;
pub(crate) mod totals;

use leapcount_puzzle::Puzzle;

use crate::{MAX_CELLS, Unsupported, UnsupportedKind};

/// Refuses a puzzle that is too large to search.
pub(crate) fn countable(puzzle: &Puzzle) -> Result<&Puzzle, Unsupported> {
    match puzzle.cell_count() {
        ..=MAX_CELLS => Ok(puzzle),
        cells => Err(Unsupported::new(
            UnsupportedKind::TooLargeToCount,
            format!(
                "this puzzle has {cells} cells, and counting takes at most {MAX_CELLS}, or 10,000 on a narrow \
                 board with no clues in mid-path; choose a smaller board, or estimate the number"
            ),
        )),
    }
}

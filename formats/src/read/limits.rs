//! The limits that several readers share.

use leapcount_puzzle::Grid;

/// A larger file is refused, and so is a workbook that unpacks to more.
pub const MAX_FILE_BYTES: usize = 64 << 20;
/// No row of the largest board has more, with its margins and labels.
pub(super) const MOST_ENTRIES: usize = Grid::MAX_SIDE + 24;
/// Four of the largest boards.
pub(super) const MOST_ENTRIES_IN_ALL: usize = 4 * MOST_ENTRIES * MOST_ENTRIES;

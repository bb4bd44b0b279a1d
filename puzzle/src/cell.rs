//! Cells, and the numbers on them.

use serde::{Deserialize, Serialize};

/// A cell's index: reading order on a grid, name order on a graph.
pub type Cell = u32;

/// Cells in the order of their numbers.
pub type Path = Vec<Cell>;

/// A number that is fixed on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Clue {
    /// From 1.
    pub number: u32,
    /// Where the number must stand.
    pub cell: Cell,
}

impl Clue {
    /// The clue's index in a path.
    pub fn position(self) -> usize {
        self.number as usize - 1
    }
}

//! What every reader of grids is told, and what it finds.

use leapcount_puzzle::{Grid, Moves};

use crate::error::FormatError;
use crate::read::written::Mark;

/// (row, column) from 0. It may be off the board.
pub(super) type Place = (i64, i64);

pub(super) const USUAL_SIZE: (usize, usize) = (10, 10);

/// What is known of the board before the file is read.
#[derive(Clone, Debug)]
pub(crate) struct Expected {
    pub(super) size: Option<(usize, usize)>,
    pub(super) has_holes: bool,
    pub(super) offsets: Vec<Place>,
}

impl Expected {
    /// `moves` are for when no grid is named.
    pub(crate) fn new(named: Option<&Grid>, moves: &Moves) -> Self {
        let offsets = named.map_or(moves, Grid::moves).offsets();
        Self {
            size: named.map(|grid| (grid.rows(), grid.columns())),
            has_holes: named.is_some_and(|grid| grid.cell_count() < grid.rows() * grid.columns()),
            offsets: offsets.into_iter().map(|(down, right)| (down.into(), right.into())).collect(),
        }
    }

    pub(super) fn is_move(&self, from: Place, to: Place) -> bool {
        self.offsets.contains(&(to.0 - from.0, to.1 - from.1))
    }
}

/// Numbers on a grid, as written: they need not keep the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Filling {
    /// Where it begins in its file.
    pub(crate) line: usize,
    /// (rows, columns).
    pub(crate) size: (usize, usize),
    pub(super) numbers: Vec<(u32, Place)>,
    /// Each reading that had to be chosen.
    pub(crate) notes: Vec<String>,
}

impl Filling {
    pub(crate) fn marks(&self, grid: &Grid) -> Result<Vec<Mark>, FormatError> {
        let (rows, columns) = self.size;
        if self.size != (grid.rows(), grid.columns()) {
            return Err(FormatError::on_line(
                self.line,
                format!(
                    "the grid is {rows}x{columns} but the board is {}x{}; make them the same size",
                    grid.rows(),
                    grid.columns()
                ),
            ));
        }
        let mark = |&(number, (row, column)): &(u32, Place)| {
            let cell = usize::try_from(row)
                .ok()
                .zip(usize::try_from(column).ok())
                .and_then(|(row, column)| grid.cell_at(row, column));
            Mark { number, cell: cell.ok_or_else(|| format!("{},{}", row + 1, column + 1)) }
        };
        Ok(self.numbers.iter().map(mark).collect())
    }
}

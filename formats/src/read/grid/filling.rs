//! What every reader of grids is told, and what it finds.

use leapcount_puzzle::{Grid, Moves, Puzzle};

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
    /// The grid, if it wraps, and so has moves that no offset shows.
    wrapped: Option<Puzzle>,
}

impl Expected {
    /// `moves` are for when no grid is named.
    pub(crate) fn new(named: Option<&Grid>, moves: &Moves) -> Self {
        let offsets = named.map_or(moves, Grid::moves).offsets();
        Self {
            size: named.map(|grid| (grid.rows(), grid.columns())),
            has_holes: named.is_some_and(|grid| grid.cell_count() < grid.rows() * grid.columns()),
            offsets: offsets.into_iter().map(|(down, right)| (down.into(), right.into())).collect(),
            wrapped: named.filter(|grid| grid.wrap().is_some()).cloned().map(Puzzle::open),
        }
    }

    pub(super) fn is_move(&self, from: Place, to: Place) -> bool {
        let goes_round = |puzzle: &Puzzle| {
            let cell =
                |(row, column): Place| puzzle.board().cell_named(&format!("{},{}", row + 1, column + 1)).ok();
            cell(from).zip(cell(to)).is_some_and(|(from, to)| puzzle.is_move(from, to))
        };
        self.offsets.contains(&(to.0 - from.0, to.1 - from.1))
            || self.wrapped.as_ref().is_some_and(goes_round)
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
    /// In reading order.
    pub(super) holes: Vec<Place>,
    /// Each reading that had to be chosen.
    pub(crate) notes: Vec<String>,
}

impl Filling {
    /// The named grid, unless the filling shows more of its board than that does.
    pub(crate) fn grid(&self, named: Option<&Grid>, moves: &Moves) -> Result<Grid, FormatError> {
        let (rows, columns) = self.size;
        let fits = |named: &&Grid| self.holes.is_empty() || self.size != (named.rows(), named.columns());
        if let Some(named) = named.filter(fits) {
            return Ok(named.clone());
        }
        let mut shape = vec![vec![true; columns]; rows];
        self.holes.iter().for_each(|&(row, column)| shape[row as usize][column as usize] = false);
        let grid = Grid::shaped(&shape, named.map_or(moves, Grid::moves).clone())?;
        Ok(named.and_then(Grid::wrap).into_iter().try_fold(grid, Grid::wrapped)?)
    }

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

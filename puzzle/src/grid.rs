//! A rectangle or a drawn shape, with leaper moves.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::cell::Cell;
use crate::error::PuzzleError;
use crate::error::PuzzleErrorKind::{BadSize, UnknownCell};
use crate::moves::Moves;
use crate::wrap::Wrap;

/// A board that wraps has a symmetry for each of its places, and all of them must be tried.
const MOST_WRAPPED_PLACES: usize = 10_000;

/// A rectangle, perhaps with holes, and the leaps that are allowed on it.
///
/// ```
/// use leapcount_puzzle::{Grid, Moves};
///
/// // 0 . 1
/// // 2 3 4
/// let grid = Grid::shaped(&[vec![true, false, true], vec![true; 3]], Moves::default())?;
/// assert_eq!((grid.cell_at(0, 1), grid.cell_at(1, 1)), (None, Some(3)));
/// # Ok::<(), leapcount_puzzle::PuzzleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Drawing", into = "Drawing")]
pub struct Grid {
    rows: usize,
    columns: usize,
    /// Each cell's (row, column) from 0, in reading order.
    places: Vec<(u16, u16)>,
    moves: Moves,
    wrap: Option<Wrap>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Drawing {
    /// `#` is a cell and `.` a hole.
    shape: Vec<String>,
    moves: Moves,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    wrap: Option<Wrap>,
}

impl Grid {
    /// The most rows, and the most columns.
    pub const MAX_SIDE: usize = 1000;

    /// A grid with no holes. It fails unless each side is from 1 to [`Self::MAX_SIDE`].
    pub fn rectangle(rows: usize, columns: usize, moves: Moves) -> Result<Self, PuzzleError> {
        Self::new(rows, columns, |_, _| true, moves)
    }

    /// A shape from rows of flags, true for a cell. Short rows end in holes.
    pub fn shaped(shape: &[Vec<bool>], moves: Moves) -> Result<Self, PuzzleError> {
        let columns = shape.iter().map(Vec::len).max().unwrap_or(0);
        Self::new(shape.len(), columns, |row, column| shape[row].get(column) == Some(&true), moves)
    }

    fn new(
        rows: usize,
        columns: usize,
        is_cell: impl Fn(usize, usize) -> bool,
        moves: Moves,
    ) -> Result<Self, PuzzleError> {
        let sides = 1..=Self::MAX_SIDE;
        if !sides.contains(&rows) || !sides.contains(&columns) {
            return Err(PuzzleError::new(
                BadSize,
                format!("a board cannot be {rows}x{columns}; give each side from 1 to {}", Self::MAX_SIDE),
            ));
        }
        let places: Vec<(u16, u16)> = (0..rows)
            .flat_map(|row| (0..columns).map(move |column| (row, column)))
            .filter(|&(row, column)| is_cell(row, column))
            .map(|(row, column)| (row as u16, column as u16))
            .collect();
        if places.is_empty() {
            return Err(PuzzleError::new(BadSize, "the shape has no cells; draw each cell as #"));
        }
        Ok(Self { rows, columns, places, moves, wrap: None })
    }

    /// The same cells with other leaps.
    pub fn with_moves(self, moves: Moves) -> Self {
        Self { moves, ..self }
    }

    /// The same cells with opposite edges joined. It fails beyond 10,000 cells and holes.
    pub fn wrapped(self, wrap: Wrap) -> Result<Self, PuzzleError> {
        if self.rows * self.columns > MOST_WRAPPED_PLACES {
            let text = format!(
                "a {}x{} board is too large to wrap; give one of at most {MOST_WRAPPED_PLACES} cells",
                self.rows, self.columns
            );
            return Err(PuzzleError::new(BadSize, text));
        }
        Ok(Self { wrap: Some(wrap), ..self })
    }

    /// Which of its edges are joined, if any.
    pub fn wrap(&self) -> Option<Wrap> {
        self.wrap
    }

    /// The leaps from one number to the next. They may pass over holes.
    pub fn moves(&self) -> &Moves {
        &self.moves
    }

    /// The height, with any rows that are all holes.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width, with any columns that are all holes.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Holes do not count.
    pub fn cell_count(&self) -> usize {
        self.places.len()
    }

    /// A cell's (row, column), from 0.
    pub fn place(&self, cell: Cell) -> (usize, usize) {
        let (row, column) = self.places[cell as usize];
        (row.into(), column.into())
    }

    /// The cell at (row, column) from 0; `None` in a hole or off the board.
    pub fn cell_at(&self, row: usize, column: usize) -> Option<Cell> {
        if self.is_rectangle() {
            return (row < self.rows && column < self.columns).then(|| (row * self.columns + column) as Cell);
        }
        let place = (u16::try_from(row).ok()?, u16::try_from(column).ok()?);
        self.places.binary_search(&place).ok().map(|index| index as Cell)
    }

    /// The top left and bottom right corners of the least rectangle that holds every cell.
    pub fn bounds(&self) -> ((usize, usize), (usize, usize)) {
        let places = (0..self.cell_count() as Cell).map(|cell| self.place(cell));
        places.fold(((usize::MAX, usize::MAX), (0, 0)), |((top, left), (bottom, right)), (row, column)| {
            ((top.min(row), left.min(column)), (bottom.max(row), right.max(column)))
        })
    }

    fn is_rectangle(&self) -> bool {
        self.places.len() == self.rows * self.columns
    }

    /// Whether its moves stay moves when rows and columns change places.
    pub(crate) fn can_be_transposed(&self) -> bool {
        self.wrap.is_none_or(|wrap| wrap == Wrap::Both && self.rows == self.columns)
    }

    /// A chess square's file and rank, both from 1: `c2` gives (3, 2).
    #[doc(hidden)]
    pub fn square_named(name: &str) -> Option<(usize, usize)> {
        let (file, rank) = name.split_at_checked(1)?;
        let file = file.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase() - b'a' + 1;
        let is_number = rank.bytes().all(|byte| byte.is_ascii_digit());
        Some((file.into(), rank.parse().ok().filter(|&rank| is_number && rank > 0)?))
    }

    pub(crate) fn cell_named(&self, name: &str) -> Result<Cell, PuzzleError> {
        let number = |text: &str, last: usize| {
            if text.trim() == "last" { Some(last) } else { text.trim().parse().ok() }
        };
        let pair = name.split_once(',').and_then(|(a, b)| number(a, self.rows).zip(number(b, self.columns)));
        let (row, column) = match (pair, Self::square_named(name.trim())) {
            (Some(pair), _) => pair,
            (None, Some((file, rank))) if file <= self.columns && rank <= self.rows => {
                (self.rows + 1 - rank, file)
            }
            (None, Some(_)) => {
                let last_file = char::from(b'a' + self.columns.min(26) as u8 - 1);
                let text =
                    format!("{name} is off the board; squares run from a1 to {last_file}{}", self.rows);
                return Err(PuzzleError::new(UnknownCell, text));
            }
            (None, None) => {
                let text = format!(
                    "{name:?} is not a cell; write row,column from 1, such as 1,1, or a chess square, such as a1"
                );
                return Err(PuzzleError::new(UnknownCell, text));
            }
        };
        if !(1..=self.rows).contains(&row) || !(1..=self.columns).contains(&column) {
            return Err(PuzzleError::new(
                UnknownCell,
                format!(
                    "{row},{column} is off the board; rows run from 1 to {} and columns from 1 to {}",
                    self.rows, self.columns
                ),
            ));
        }
        self.cell_at(row - 1, column - 1).ok_or_else(|| {
            let (first_row, first_column) = self.place(0);
            PuzzleError::new(
                UnknownCell,
                format!(
                    "{row},{column} is a hole; choose a cell of the shape, such as {},{}",
                    first_row + 1,
                    first_column + 1
                ),
            )
        })
    }

    pub(crate) fn neighbours(&self) -> Vec<Vec<Cell>> {
        let offsets = self.moves.offsets();
        let [rows_wrap, columns_wrap] = Wrap::axes(self.wrap);
        let step = |from: usize, by: i32, side: usize, wraps: bool| match wraps {
            true => Some((from as i32 + by).rem_euclid(side as i32) as usize),
            false => from.checked_add_signed(by as isize),
        };
        let leap = |(row, column): (usize, usize), &(down, right): &(i32, i32)| {
            self.cell_at(
                step(row, down, self.rows, rows_wrap)?,
                step(column, right, self.columns, columns_wrap)?,
            )
        };
        let neighbours = |cell: Cell| {
            let mut reached: Vec<Cell> =
                offsets.iter().filter_map(|offset| leap(self.place(cell), offset)).collect();
            // Round a small cylinder, two leaps may land on one cell, or on their own.
            if self.wrap.is_some() {
                reached.retain(|&other| other != cell);
                reached.sort_unstable();
                reached.dedup();
            }
            reached
        };
        (0..self.cell_count() as Cell).map(neighbours).collect()
    }

    /// Every leaper's moves are symmetric, so the shape alone decides. Empty margins do not count.
    pub(crate) fn symmetries(&self) -> Vec<Vec<Cell>> {
        let ((top, left), (bottom, right)) = self.bounds();
        let mut distinct = Vec::new();
        for motion in 0..if self.can_be_transposed() { 8 } else { 4 } {
            let image = |cell: Cell| {
                let (row, column) = self.place(cell);
                let down = if motion & 1 == 0 { row - top } else { bottom - row };
                let across = if motion & 2 == 0 { column - left } else { right - column };
                let (down, across) = if motion & 4 == 0 { (down, across) } else { (across, down) };
                self.cell_at(top + down, left + across)
            };
            let permutation: Option<Vec<Cell>> = (0..self.cell_count() as Cell).map(image).collect();
            distinct.extend(permutation.filter(|permutation| !distinct.contains(permutation)));
        }
        distinct
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}", self.rows, self.columns)?;
        if !self.is_rectangle() {
            write!(out, " shape of {} cells", self.cell_count())?;
        }
        if let Some(wrap) = self.wrap {
            write!(out, " {}", wrap.description())?;
        }
        if self.moves == Moves::default() { Ok(()) } else { write!(out, ", moves {}", self.moves) }
    }
}

impl From<Grid> for Drawing {
    fn from(grid: Grid) -> Self {
        let mark = |row, column| if grid.cell_at(row, column).is_some() { '#' } else { '.' };
        let shape = (0..grid.rows).map(|row| (0..grid.columns).map(|column| mark(row, column)).collect());
        Self { shape: shape.collect(), moves: grid.moves.clone(), wrap: grid.wrap }
    }
}

impl TryFrom<Drawing> for Grid {
    type Error = PuzzleError;

    fn try_from(drawing: Drawing) -> Result<Self, PuzzleError> {
        let flags = |row: &String| row.chars().map(|mark| mark == '#').collect();
        let grid = Self::shaped(&drawing.shape.iter().map(flags).collect::<Vec<_>>(), drawing.moves)?;
        drawing.wrap.into_iter().try_fold(grid, Self::wrapped)
    }
}

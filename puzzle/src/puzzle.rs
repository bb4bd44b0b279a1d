//! A board with its clues, and whether the tour is closed.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::cell::{Cell, Clue};
use crate::error::PuzzleError;
use crate::error::PuzzleErrorKind::BadClue;
use crate::grid::Grid;
use crate::moves::Moves;

/// A valid puzzle. Equal puzzles have equal serialisations, however they were described.
///
/// A solution numbers every cell, with each number one move from the one before.
///
/// ```
/// use leapcount_puzzle::Puzzle;
///
/// // 1 . . x .    Cells are indexed from 0 in reading order.
/// // . . . . .    From the 1 in cell 0, the next number can go on any x.
/// // . . x . .
/// // x . . . .
/// let puzzle = Puzzle::rectangle(4, 5)?;
/// assert_eq!(puzzle.neighbours(0), [3, 12, 15]);
/// # Ok::<(), leapcount_puzzle::PuzzleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Description")]
pub struct Puzzle {
    board: Board,
    clues: Vec<Clue>,
    closed: bool,
    #[serde(skip)]
    neighbours: Arc<[Vec<Cell>]>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    board: Board,
    clues: Vec<Clue>,
    closed: bool,
}

impl TryFrom<Description> for Puzzle {
    type Error = PuzzleError;

    fn try_from(description: Description) -> Result<Self, PuzzleError> {
        Self::new(description.board, description.clues, description.closed)
    }
}

impl Puzzle {
    /// A puzzle from all its parts. It fails if a clue does not fit the board or contradicts another.
    pub fn new(board: Board, clues: Vec<Clue>, closed: bool) -> Result<Self, PuzzleError> {
        let clues = sorted_clues(&board, clues)?;
        Ok(Self { clues, ..Self::without_clues(board, closed) })
    }

    /// An open puzzle with the default [`Moves`] and no clues. It fails unless each side is from 1
    /// to [`Grid::MAX_SIDE`].
    pub fn rectangle(rows: usize, columns: usize) -> Result<Self, PuzzleError> {
        Grid::rectangle(rows, columns, Moves::default()).map(Self::open)
    }

    /// A puzzle with no clues, whose path may end anywhere.
    pub fn open(board: impl Into<Board>) -> Self {
        Self::without_clues(board.into(), false)
    }

    /// A puzzle with no clues, whose last number must be one move from 1.
    ///
    /// ```
    /// use leapcount_puzzle::{Grid, Puzzle};
    ///
    /// let tours = Puzzle::closed(Grid::rectangle(6, 6, "knight".parse()?)?);
    /// assert_eq!(tours.to_string(), "6x6, moves knight, closed");
    /// # Ok::<(), leapcount_puzzle::PuzzleError>(())
    /// ```
    pub fn closed(board: impl Into<Board>) -> Self {
        Self::without_clues(board.into(), true)
    }

    fn without_clues(board: Board, closed: bool) -> Self {
        let neighbours = match &board {
            Board::Grid(grid) => grid.neighbours(),
            Board::Graph(graph) => graph.neighbours(),
        };
        Self { board, clues: Vec::new(), closed, neighbours: neighbours.into() }
    }

    /// Adds the clue that 1 is on the named cell: `row,column` from 1, or a vertex's name.
    ///
    /// ```
    /// use leapcount_puzzle::{Puzzle, PuzzleErrorKind};
    ///
    /// let puzzle = Puzzle::rectangle(5, 5)?;
    /// assert_eq!(puzzle.with_start("2,3")?.to_string(), "5x5, 1 at 2,3");
    /// assert_eq!(puzzle.with_start("6,1").unwrap_err().kind(), PuzzleErrorKind::UnknownCell);
    /// # Ok::<(), leapcount_puzzle::PuzzleError>(())
    /// ```
    pub fn with_start(&self, name: &str) -> Result<Self, PuzzleError> {
        let start = Clue { number: 1, cell: self.board.cell_named(name)? };
        self.with_clues([&[start], self.clues()].concat())
    }

    /// The same board with other clues.
    pub fn with_clues(&self, clues: Vec<Clue>) -> Result<Self, PuzzleError> {
        let clues = sorted_clues(&self.board, clues)?;
        Ok(Self {
            board: self.board.clone(),
            clues,
            closed: self.closed,
            neighbours: self.neighbours.clone(),
        })
    }

    /// The same puzzle on a board with other holes. Each clue keeps its place.
    #[doc(hidden)]
    pub fn on(&self, board: Board) -> Result<Self, PuzzleError> {
        if board == self.board {
            return Ok(self.clone());
        }
        let moved = |&Clue { number, cell }: &Clue| {
            Ok(Clue { number, cell: board.cell_named(&self.board.cell_name(cell))? })
        };
        let clues = self.clues.iter().map(moved).collect::<Result<_, PuzzleError>>()?;
        Self::new(board, clues, self.closed)
    }

    /// The cells, with their names and places.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// In order of their numbers.
    pub fn clues(&self) -> &[Clue] {
        &self.clues
    }

    /// Whether the last number must be one move from 1.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// This is also the last number of a solution.
    pub fn cell_count(&self) -> usize {
        self.neighbours.len()
    }

    /// Every cell, in increasing order.
    pub fn cells(&self) -> std::ops::Range<Cell> {
        0..self.cell_count() as Cell
    }

    /// The cells one move away, in increasing order.
    pub fn neighbours(&self, cell: Cell) -> &[Cell] {
        &self.neighbours[cell as usize]
    }

    /// Each move once, lower cell first, in order.
    pub fn moves(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.cells().flat_map(|a| self.neighbours(a).iter().filter(move |&&b| a < b).map(move |&b| [a, b]))
    }

    /// Whether consecutive numbers may stand on these cells, in either order.
    pub fn is_move(&self, from: Cell, to: Cell) -> bool {
        self.neighbours(from).binary_search(&to).is_ok()
    }
}

/// The 10×10 puzzle.
impl Default for Puzzle {
    fn default() -> Self {
        Self::rectangle(10, 10).expect("10x10 is within the limits")
    }
}

/// A short description for people, such as `6x6, moves knight, closed`.
impl fmt::Display for Puzzle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.board {
            Board::Grid(grid) => write!(out, "{grid}")?,
            Board::Graph(graph) => write!(out, "{graph}")?,
        }
        if self.clues.len() > 2 {
            write!(out, ", {} clues", self.clues.len())?;
        } else {
            for clue in &self.clues {
                write!(out, ", {} at {}", clue.number, self.board.cell_name(clue.cell))?;
            }
        }
        if self.closed { write!(out, ", closed") } else { Ok(()) }
    }
}

fn sorted_clues(board: &Board, mut clues: Vec<Clue>) -> Result<Vec<Clue>, PuzzleError> {
    clues.sort_unstable();
    clues.dedup();
    let cells = board.cell_count();
    let mut number_on = vec![None; cells];
    let mut previous: Option<Clue> = None;
    for &clue in &clues {
        let Clue { number, cell } = clue;
        let Some(slot) = number_on.get_mut(cell as usize) else {
            return Err(PuzzleError::new(
                BadClue,
                format!("clue {number} is off the board; put it on a cell"),
            ));
        };
        let here = || board.cell_name(cell);
        if !(1..=cells).contains(&(number as usize)) {
            return Err(PuzzleError::new(
                BadClue,
                format!("clue {number} at {} is out of range; this board takes 1 to {cells}", here()),
            ));
        }
        if let Some(other) = slot.replace(number) {
            return Err(PuzzleError::new(
                BadClue,
                format!("cell {} is given both {other} and {number}; keep one", here()),
            ));
        }
        if let Some(twin) = previous.replace(clue).filter(|previous| previous.number == number) {
            let there = board.cell_name(twin.cell);
            return Err(PuzzleError::new(
                BadClue,
                format!("{number} is placed at both {there} and {}; keep one", here()),
            ));
        }
    }
    Ok(clues)
}

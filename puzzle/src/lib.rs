//! A puzzle: cells, the moves between them, clues, and whether the tour is closed.

mod graph;
mod grid;
mod moves;
mod presets;
mod solution;
mod symmetry;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use graph::Graph;
pub use grid::Grid;
pub use moves::Moves;
pub use presets::{PRESET_NAMES, preset};
pub use solution::{Flaw, Path, SolutionId};
pub use symmetry::{Renumbering, Symmetries, Symmetry};

/// A cell's index: reading order on a grid, name order on a graph.
pub type Cell = u32;

/// Why a puzzle cannot be built. The text names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PuzzleError(pub(crate) String);

/// The cells and the moves between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Board {
    Grid(Grid),
    Graph(Graph),
}

impl Board {
    pub fn cell_count(&self) -> usize {
        match self {
            Self::Grid(grid) => grid.cell_count(),
            Self::Graph(graph) => graph.names().len(),
        }
    }

    /// `row,column` from 1, or the vertex's name.
    pub fn cell_name(&self, cell: Cell) -> String {
        match self {
            Self::Grid(grid) => {
                let (row, column) = grid.place(cell);
                format!("{},{}", row + 1, column + 1)
            }
            Self::Graph(graph) => graph.names()[cell as usize].clone(),
        }
    }

    /// The inverse of [`Self::cell_name`].
    pub fn cell_named(&self, name: &str) -> Result<Cell, PuzzleError> {
        match self {
            Self::Grid(grid) => grid.cell_named(name),
            Self::Graph(graph) => graph.cell_named(name),
        }
    }

    /// Where each cell is drawn, as (x, y) in widths of a cell. A graph with no drawing is a circle.
    pub fn centres(&self) -> Vec<(f64, f64)> {
        let cells = 0..self.cell_count() as Cell;
        let (count, turn) = (self.cell_count() as f64, std::f64::consts::TAU);
        let radius = (1.5 * count / turn).max(1.2);
        let on_circle = |cell| {
            let (sine, cosine) = libm::sincos(turn * f64::from(cell) / count);
            (0.5 + radius * (1.0 + sine), 0.5 + radius * (1.0 - cosine))
        };
        match self {
            Self::Grid(grid) => cells
                .map(|cell| grid.place(cell))
                .map(|(row, column)| (column as f64 + 0.5, row as f64 + 0.5))
                .collect(),
            Self::Graph(graph) => {
                presets::preset_centres(graph).unwrap_or_else(|| cells.map(on_circle).collect())
            }
        }
    }

    /// The rotations and mirrors that map the board onto itself, as distinct permutations of
    /// the cells. The identity is first.
    pub fn symmetries(&self) -> Vec<Vec<Cell>> {
        match self {
            Self::Grid(grid) => grid.symmetries(),
            Self::Graph(graph) => graph.symmetries(),
        }
    }
}

/// A number that is fixed on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Clue {
    /// From 1.
    pub number: u32,
    pub cell: Cell,
}

impl Clue {
    /// The clue's index in a path.
    pub fn position(self) -> usize {
        self.number as usize - 1
    }
}

/// A valid puzzle. Equal puzzles have equal serialisations, however they were described.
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
    pub fn new(board: Board, clues: Vec<Clue>, closed: bool) -> Result<Self, PuzzleError> {
        let clues = sorted_clues(&board, clues)?;
        let neighbours = match &board {
            Board::Grid(grid) => grid.neighbours(),
            Board::Graph(graph) => graph.neighbours(),
        };
        Ok(Self { board, clues, closed, neighbours: neighbours.into() })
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

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// In order of their numbers.
    pub fn clues(&self) -> &[Clue] {
        &self.clues
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn cell_count(&self) -> usize {
        self.neighbours.len()
    }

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

    pub fn is_move(&self, from: Cell, to: Cell) -> bool {
        self.neighbours(from).binary_search(&to).is_ok()
    }
}

/// The 10×10 puzzle.
impl Default for Puzzle {
    fn default() -> Self {
        let grid = Grid::rectangle(10, 10, Moves::default()).expect("10x10 is within the limits");
        Self::new(Board::Grid(grid), Vec::new(), false).expect("there are no clues to be wrong")
    }
}

/// A short description for people, such as `6x6, knight, closed`.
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
            return Err(PuzzleError(format!("clue {number} is off the board; put it on a cell")));
        };
        let here = || board.cell_name(cell);
        if !(1..=cells).contains(&(number as usize)) {
            return Err(PuzzleError(format!(
                "clue {number} at {} is out of range; this board takes 1 to {cells}",
                here()
            )));
        }
        if let Some(other) = slot.replace(number) {
            return Err(PuzzleError(format!("cell {} is given both {other} and {number}; keep one", here())));
        }
        if let Some(twin) = previous.replace(clue).filter(|previous| previous.number == number) {
            let there = board.cell_name(twin.cell);
            return Err(PuzzleError(format!("{number} is placed at both {there} and {}; keep one", here())));
        }
    }
    Ok(clues)
}

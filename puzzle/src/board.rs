//! A board of either kind.

use serde::{Deserialize, Serialize};

use crate::cell::Cell;
use crate::connected_numbers;
use crate::error::PuzzleError;
use crate::graph::Graph;
use crate::grid::Grid;
use crate::wrap::Wrap;

/// The cells and the moves between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Board {
    /// Cells in rows and columns, joined by leaps.
    Grid(Grid),
    /// Named vertices, joined by edges.
    Graph(Graph),
}

impl Board {
    /// Holes do not count.
    pub fn cell_count(&self) -> usize {
        match self {
            Self::Grid(grid) => grid.cell_count(),
            Self::Graph(graph) => graph.names().len(),
        }
    }

    /// Which of its edges are joined, if it is a cylinder or a torus.
    pub fn wrap(&self) -> Option<Wrap> {
        if let Self::Grid(grid) = self { grid.wrap() } else { None }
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

    /// The inverse of [`Self::cell_name`]. It also takes `last` for a row or column, and chess squares,
    /// with `a1` at the bottom left.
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
                connected_numbers::centres(graph).unwrap_or_else(|| cells.map(on_circle).collect())
            }
        }
    }

    /// The rotations and mirrors that map the board onto itself, as distinct permutations of
    /// the cells. The identity is first. A board that wraps can also slide, which is left out here.
    pub fn symmetries(&self) -> Vec<Vec<Cell>> {
        match self {
            Self::Grid(grid) => grid.symmetries(),
            Self::Graph(graph) => graph.symmetries(),
        }
    }
}

impl From<Grid> for Board {
    fn from(grid: Grid) -> Self {
        Self::Grid(grid)
    }
}

impl From<Graph> for Board {
    fn from(graph: Graph) -> Self {
        Self::Graph(graph)
    }
}

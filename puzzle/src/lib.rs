//! A puzzle: cells, the moves between them, clues, and whether the tour is closed.
//!
//! [`Puzzle::rectangle`] makes the usual one. For any other, give a [`Grid`], a [`Graph`] or a
//! [`preset`] to [`Puzzle::open`] or [`Puzzle::closed`].

#![warn(missing_docs)]

mod board;
mod cell;
mod connected_numbers;
mod error;
mod graph;
mod grid;
mod group;
mod motions;
mod moves;
mod presets;
mod puzzle;
mod solution;
mod symmetry;
mod wrap;

pub use board::Board;
pub use cell::{Cell, Clue, Path};
pub use error::{PuzzleError, PuzzleErrorKind};
pub use graph::Graph;
pub use grid::Grid;
#[doc(hidden)]
pub use group::Group;
pub use moves::Moves;
pub use presets::{PRESET_NAMES, preset};
pub use puzzle::Puzzle;
pub use solution::{Flaw, SolutionId};
pub use symmetry::{Renumbering, Symmetries, Symmetry};
pub use wrap::Wrap;

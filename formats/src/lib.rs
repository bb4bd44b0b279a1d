//! The files that describe puzzles and games, and the text and pictures that show them.
//!
//! A file becomes a [`Document`], whatever its encoding or kind. Its grids are then read in stages:
//! `rows` takes each line apart, `blocks` gathers rows, `tables` evens them, and
//! `layout` or `lists` places the numbers.

mod blocks;
mod columns;
mod directions;
mod filling;
mod games;
mod graph;
mod layout;
mod lists;
mod named;
mod picture;
mod rows;
mod shape;
mod tables;
mod text;
mod workbook;
mod write;

use filling::{Expected, Filling};
pub use games::{Mark, Written, read_games};
pub use graph::read_graph;
pub use picture::{Picture, escape_markup};
pub use shape::read_shape;
pub use text::{Document, MAX_FILE_BYTES};
pub use write::{write_cells, write_csv, write_markdown, write_path};

/// Why a file cannot be read. The text names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FormatError(String);

impl FormatError {
    fn on_line(line: usize, message: impl std::fmt::Display) -> Self {
        Self(format!("line {line}: {message}"))
    }

    fn too_large() -> Self {
        Self(format!(
            "it is too large; a board has at most {} rows and columns",
            leapcount_puzzle::Grid::MAX_SIDE
        ))
    }
}

impl From<leapcount_puzzle::PuzzleError> for FormatError {
    fn from(error: leapcount_puzzle::PuzzleError) -> Self {
        Self(error.to_string())
    }
}

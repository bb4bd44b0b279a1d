//! The files that describe puzzles, and the text that shows solutions.

mod clues;
mod graph;
mod shape;
mod text;
mod write;

pub use clues::{ClueGrid, read_clues};
pub use graph::read_graph;
pub use shape::read_shape;
pub use text::{MAX_FILE_BYTES, decode_text};
pub use write::{write_cells, write_path};

/// Why a file cannot be read. The text names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct FormatError(String);

impl FormatError {
    fn on_line(line: usize, message: impl std::fmt::Display) -> Self {
        Self(format!("line {line}: {message}"))
    }
}

impl From<crate::PuzzleError> for FormatError {
    fn from(error: crate::PuzzleError) -> Self {
        Self(error.0)
    }
}

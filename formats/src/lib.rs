//! The files that describe puzzles and games, and the text and pictures that show them.
//!
//! A file becomes a [`Document`], whatever its encoding or kind. Then [`read_games`] finds the
//! numbers in it, [`read_shape`] the drawing of a board, or a [`GraphReader`] a graph. What
//! [`write_path`], [`write_csv`] and [`write_markdown`] write can be read back.

#![warn(missing_docs)]

mod error;
mod read;
mod write;

pub use error::{FormatError, FormatErrorKind};
pub use read::{
    Document, GraphFormat, GraphReader, MAX_FILE_BYTES, Mark, ReadGraph, Written, read_games, read_graph,
    read_shape,
};
#[doc(hidden)]
pub use read::{GraphStream, StreamedGraph, read_shape_with_notes};
pub use write::{Picture, escape_markup, write_cells, write_csv, write_markdown, write_path};

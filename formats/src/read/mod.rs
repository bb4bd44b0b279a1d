//! From bytes to boards and games.

mod document;
mod entry;
mod games;
mod graph;
mod grid;
mod limits;
mod lines;
mod named;
mod notes;
mod shape;
mod workbook;
mod written;

pub use document::Document;
pub use games::read_games;
pub use graph::{GraphFormat, GraphReader, GraphStream, ReadGraph, StreamedGraph, read_graph};
pub use limits::MAX_FILE_BYTES;
pub use shape::{read_shape, read_shape_with_notes};
pub use written::{Mark, Written};

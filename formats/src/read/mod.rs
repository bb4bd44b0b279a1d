//! From bytes to boards and games.

mod document;
mod entry;
mod games;
mod graph;
mod grid;
mod limits;
mod lines;
mod named;
mod shape;
mod workbook;
mod written;

pub use document::Document;
pub use games::read_games;
pub use graph::read_graph;
pub use limits::MAX_FILE_BYTES;
pub use shape::read_shape;
pub use written::{Mark, Written};

//! From boards and paths to text and pictures.

mod picture;
mod text;

pub use picture::{Picture, escape_markup};
pub use text::{write_cells, write_csv, write_markdown, write_path};

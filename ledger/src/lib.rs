//! What makes a job's total checkable: the root hash over its outcomes, and the proof that its
//! units tile the search. This crate shares no code with the splitters that it checks.

mod root;
mod tiling;

pub use root::{RootBuilder, RootIndex};
pub use tiling::{Tiling, TilingError};

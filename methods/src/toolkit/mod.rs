//! Small tools that the kernels and the solver share. They are no part of the public interface.

mod cell_set;
mod colours;
mod end_clues;
mod random;

pub use self::cell_set::CellSet;
pub use self::colours::colours;
pub(crate) use self::end_clues::EndClues;
pub use self::random::Random;

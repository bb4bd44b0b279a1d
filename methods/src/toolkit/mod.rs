//! Small tools that the kernels and the solver share. They are no part of the public interface,
//! and can be read in any order.
//!
//! | Read | For |
//! |---|---|
//! | `cell_set.rs` | Sets of cells, as bits |
//! | `colours.rs` | Whether every move changes colour |
//! | `end_clues.rs` | Whether a set of moves is enough to tell a solution |
//! | `heap.rs` | Returning freed memory to the system |
//! | `random.rs` | Random numbers that never change between releases |

mod cell_set;
mod colours;
mod end_clues;
mod heap;
mod panics;
mod random;

pub use self::cell_set::CellSet;
pub use self::colours::colours;
pub(crate) use self::end_clues::EndClues;
pub(crate) use self::heap::LEAST_SPARE_BYTES;
pub use self::heap::give_back_free_memory;
pub use self::panics::panic_message;
pub use self::random::Random;

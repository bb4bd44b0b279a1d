//! Counts, estimates, bounds and solves puzzles.

mod compat;
pub mod naive;

pub use compat::*;
pub use leapcount_game::{Answer, Ending, Limit, for_each_solution, obstacle, solve};

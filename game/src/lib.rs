//! For players: a solver, and the rules of the game.
//!
//! [`solve()`] finds a solution or proves that there is none. [`play`] checks games, advises on
//! moves and makes clue puzzles.

#![warn(missing_docs)]

pub mod play;
mod solve;

pub use solve::{Answer, Ending, Limit, for_each_solution, obstacle, solve};

//! For players: a solver, and the rules of the game.

pub mod play;
mod solve;

pub use solve::{Answer, Ending, Limit, for_each_solution, obstacle, solve};

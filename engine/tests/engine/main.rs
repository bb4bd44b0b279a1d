//! The methods against the naive counter, on seeded random puzzles.

mod bound;
mod dfs;
mod estimate;
mod frontier;
mod golden;
mod library;
mod players;
mod puzzles;

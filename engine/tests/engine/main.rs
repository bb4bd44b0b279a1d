//! The methods against the naive counter, on seeded random puzzles.

mod bound;
mod dfs;
mod estimate;
mod frontier;
mod players;
mod puzzles;

//! The methods against the naive counter, on seeded random puzzles.

mod dfs;
mod estimate;
mod puzzles;

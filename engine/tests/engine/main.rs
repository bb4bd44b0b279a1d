//! The methods against the naive counter, on seeded random puzzles.

mod bound;
mod bound_engine1;
mod certified;
mod covers;
mod dfs;
mod draws;
mod estimate;
mod frontier;
mod frontier_engine1;
mod golden;
mod library;
mod players;
mod puzzles;
mod subsets;
mod wrapped;

//! The counting methods. Each splits a job into units, runs a unit, checks an outcome cheaply,
//! and merges outcomes; [`Method`] is all that the rest of the product knows of them.
//! For players there are also a solver and [`game`].

mod backlog;
mod burnside;
mod cell_set;
mod colours;
mod crew;
mod dfs;
mod end_clues;
mod estimate;
mod forecast;
mod frontier;
pub mod game;
mod local;
mod method;
pub mod naive;
mod random;
mod solve;

pub use backlog::Backlog;
pub use crew::Crew;
pub use dfs::{dfs_memory, dfs_settings};
pub use estimate::{estimate_settings, pilot};
pub use forecast::{Outlook, TreeSize};
pub use frontier::{SweepForecast, bound_settings, forecast_sweep, frontier_settings};
pub use local::{LocalError, run_locally, run_units};
pub use method::{Inconsistent, Merger, Method, Rejection, RunError, Unsupported, prepare};
pub use solve::{Answer, Ending, Limit, for_each_solution, obstacle, solve};

/// The most cells that a puzzle may have to be counted.
pub const MAX_CELLS: usize = 256;

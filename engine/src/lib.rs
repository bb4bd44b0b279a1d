//! The counting methods. Each splits a job into units, runs a unit, checks an outcome cheaply,
//! and merges outcomes; [`Method`] is all that the rest of the product knows of them.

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
mod local;
mod method;
pub mod naive;
mod random;

pub use backlog::Backlog;
pub use crew::Crew;
pub use dfs::{dfs_memory, dfs_settings};
pub use estimate::{estimate_settings, pilot};
pub use forecast::{Outlook, TreeSize};
pub use frontier::{SweepForecast, bound_settings, forecast_sweep, frontier_settings};
pub use local::{LocalError, run_locally};
pub use method::{Inconsistent, Merger, Method, Rejection, RunError, Unsupported, prepare};

/// The most cells that a puzzle may have to be counted.
pub const MAX_CELLS: usize = 256;

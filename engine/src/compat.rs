//! Released paths of items that live in the crates below this one.

pub use leapcount_game::play as game;
pub use leapcount_methods::bound::bound_settings;
pub use leapcount_methods::dfs::{Outlook, TreeSize, dfs_memory, dfs_settings};
pub use leapcount_methods::estimate::{estimate_settings, pilot};
pub use leapcount_methods::frontier::{SweepForecast, forecast_sweep, frontier_settings};
pub use leapcount_methods::{
    Backlog, Crew, Inconsistent, LocalError, MAX_CELLS, Merger, Method, Rejection, RunError, Unsupported,
    prepare, run_locally, run_units,
};

//! Released paths of items that live in the crates below this one.

pub use leapcount_game::play as game;
pub use leapcount_methods::bound::bound_settings;
use leapcount_methods::dfs::DfsSettings;
pub use leapcount_methods::dfs::{TreeSize, dfs_memory};
pub use leapcount_methods::estimate::{estimate_settings, pilot};
pub use leapcount_methods::frontier::{SweepForecast, forecast_sweep, frontier_settings};
pub use leapcount_methods::{
    Backlog, Crew, Inconsistent, LocalError, MAX_CELLS, Merger, Method, Outlook, Rejection, RunError,
    prepare, run_locally, run_units,
};
use leapcount_shared::MethodSettings;

/// The settings of a new DFS job.
pub fn dfs_settings(unit_nodes: Option<u64>) -> MethodSettings {
    MethodSettings::Dfs(DfsSettings::new(unit_nodes))
}

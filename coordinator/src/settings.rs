//! What a coordinator is told when it starts.

use std::time::Duration;

/// How a coordinator treats its workers and its disk. None of it is stored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// How long a silent worker keeps its units.
    pub lease_time: Duration,
    /// No work is handed out while the database's disk has fewer bytes free than this.
    pub min_free_bytes: u64,
    /// The share of outcomes that are run again, in jobs without replicas.
    pub spot_check_rate: f64,
}

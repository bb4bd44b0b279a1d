//! The settings of a lower bound.

use serde::{Deserialize, Serialize};

/// What decides the subgraphs of a bound, and their slices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BoundSettings {
    /// Names the way of choosing subgraphs, and the frontier engine that counts them.
    pub engine: u32,
    /// Another seed leaves out other moves.
    pub seed: u64,
    /// A slice whose states would take more than this is cut again.
    pub unit_bytes: u64,
}

//! The settings of a sweep.

use serde::{Deserialize, Serialize};

/// What decides the slices of a sweep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrontierSettings {
    /// Names the terms, and the rule for cutting slices.
    pub engine: u32,
    /// A slice whose states would take more than this is cut again.
    pub unit_bytes: u64,
    /// One order of vertices for each term.
    pub orders: Vec<Vec<u16>>,
}

//! The settings of a count of covers.

use serde::{Deserialize, Serialize};

/// What decides the units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CoversSettings {
    pub(super) engine: u32,
    pub(super) unit_bytes: u64,
    /// Of the whole network's vertices.
    pub(super) order: Vec<u16>,
    /// In place of the usual size of a unit, so that a small board can have many.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) unit_nanoseconds: Option<u64>,
}

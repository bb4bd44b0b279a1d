//! The settings and flags of a sweep.

use serde::{Deserialize, Serialize};

use crate::Flag;
use crate::flags::whole_number;

/// The seed of the search for an order of cells.
pub(super) const ORDER_SEED: Flag =
    Flag::new("order-seed", "S", "Another seed gives a sweep another order of cells", whole_number)
        .with_default("1");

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

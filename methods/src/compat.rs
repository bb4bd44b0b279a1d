//! The closed list of methods that programs written for release 0.1 match on. It cannot grow, so
//! it is only a view of a job's [`JobSettings`](crate::JobSettings).

use serde::{Deserialize, Serialize};

use crate::bound::BoundSettings;
use crate::dfs::DfsSettings;
use crate::estimate::EstimateSettings;
use crate::frontier::FrontierSettings;

/// The settings of one of the first four methods.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MethodSettings {
    /// An exact count by depth-first search.
    Dfs(DfsSettings),
    /// An unbiased estimate.
    Estimate(EstimateSettings),
    /// An exact count by a sweep.
    Frontier(FrontierSettings),
    /// A proven lower bound.
    Bound(BoundSettings),
}

impl MethodSettings {
    /// Stands for any later method. No engine has the number 0, so nothing runs by these settings,
    /// and a lower bound of 0 is true of every puzzle.
    pub(crate) const LATER: Self = Self::Bound(BoundSettings { engine: 0, seed: 0, unit_bytes: 0 });

    /// The method's name.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Dfs(_) => "dfs",
            Self::Estimate(_) => "estimate",
            Self::Frontier(_) => "frontier",
            Self::Bound(_) => "bound",
        }
    }
}

//! What a summary carries for the answer, and shows no one.

use serde::{Deserialize, Serialize};

use crate::estimate::units::Moments;

/// What a job's summary says of the solutions beyond its [`crate::Totals`], which cannot grow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Evidence {
    /// The size, in decimal, of the set of numbered covers, which holds every solution.
    pub(crate) at_most: Option<String>,
    /// Draws whose mean is the number of those that are not solutions.
    pub(crate) non_solutions: Option<Moments>,
    /// Draws whose mean is `at_most`.
    pub(crate) covers: Option<Moments>,
    /// The most additions that any draw of the job went through, which bounds their rounding.
    pub(crate) longest_sum: Option<u64>,
}

impl Evidence {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

//! What a job's outcomes add up to.

use num_bigint::BigUint;

use crate::bound::LowerBound;
use crate::estimate::Estimate;

#[derive(Clone, Debug, PartialEq)]
pub enum Totals {
    Exact(ExactTotals),
    Estimate(Estimate),
    Bound(LowerBound),
}

impl Totals {
    pub fn exact(&self) -> Option<&ExactTotals> {
        if let Self::Exact(exact) = self { Some(exact) } else { None }
    }

    pub fn estimate(&self) -> Option<Estimate> {
        if let Self::Estimate(estimate) = self { Some(*estimate) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExactTotals {
    /// The solutions in finished units and their symmetric images.
    pub solutions: BigUint,
    /// `None` until the job is done, like `canonical`.
    pub up_to_symmetry: Option<BigUint>,
    pub canonical: Option<BigUint>,
    pub canonical_at_least: BigUint,
    /// Distinct edge sets, for a closed puzzle that is done.
    pub cycles: Option<BigUint>,
}

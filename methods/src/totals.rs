//! What a job's outcomes add up to.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::Magnitude;
use crate::bound::units::LowerBound;
use crate::estimate::units::Estimate;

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

    /// The solutions that were counted, so far or in all. An estimate counts none.
    pub fn counted(&self) -> Option<&BigUint> {
        match self {
            Self::Exact(exact) => Some(&exact.solutions),
            Self::Bound(bound) => Some(&bound.at_least),
            Self::Estimate(_) => None,
        }
    }

    /// The count or the estimate, rounded. `None` for an estimate that has found nothing.
    pub fn rough(&self) -> Option<Magnitude> {
        self.counted()
            .and_then(BigUint::to_f64)
            .map(|count| count.min(f64::MAX).into())
            .or_else(|| self.estimate()?.mean())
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

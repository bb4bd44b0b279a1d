//! What a job's outcomes say about the number of solutions.

use leapcount_puzzle::Puzzle;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::bound::totals::LowerBound;
use crate::estimate::totals::Estimate;
use crate::{ExactTotals, Magnitude, Summary};

/// The three kinds of knowledge about the number of solutions. They are what jobs of different
/// methods can be compared by; all else that a method finds is in its [`Summary`].
#[derive(Clone, Debug, PartialEq)]
pub enum Totals {
    /// A count, finished or not.
    Exact(ExactTotals),
    /// An estimate from random samples.
    Estimate(Estimate),
    /// A proven lower bound.
    Bound(LowerBound),
}

impl Totals {
    /// "At least 0", for a job that says nothing about the solutions.
    pub fn unknown() -> Self {
        Self::Bound(LowerBound::default())
    }

    /// These totals in words and as fields.
    pub fn summary(&self, puzzle: &Puzzle) -> Summary {
        match self {
            Self::Exact(exact) => crate::exact::summary::of(exact, puzzle),
            Self::Estimate(estimate) => crate::estimate::summary::of(estimate, puzzle),
            Self::Bound(bound) => crate::bound::summary::of(bound, puzzle),
        }
    }

    /// The count, if these are one.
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

    /// The number of solutions, if all are counted.
    pub fn total(&self) -> Option<&BigUint> {
        match self {
            Self::Exact(ExactTotals { solutions, up_to_symmetry: Some(_), .. }) => Some(solutions),
            Self::Bound(bound) if bound.is_exact() => Some(&bound.at_least),
            _ => None,
        }
    }

    /// The count or the estimate, rounded. `None` for an estimate that has found nothing.
    pub fn rough(&self) -> Option<Magnitude> {
        self.counted()
            .and_then(BigUint::to_f64)
            .map(|count| count.min(f64::MAX).into())
            .or_else(|| self.estimate()?.mean())
    }

    /// The estimate, if these are one.
    pub fn estimate(&self) -> Option<Estimate> {
        if let Self::Estimate(estimate) = self { Some(*estimate) } else { None }
    }
}

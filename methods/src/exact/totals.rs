//! The totals of an exact count.

use num_bigint::BigUint;

/// A count of solutions, and of their classes under symmetry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExactTotals {
    /// The solutions in finished units and their symmetric images.
    pub solutions: BigUint,
    /// Their classes under turning and mirroring. `None` until the job is done.
    pub up_to_symmetry: Option<BigUint>,
    /// Their classes under turning, mirroring and renumbering. `None` until the job is done, and on
    /// a wide board that wraps, if its symmetric solutions are too costly to count.
    pub canonical: Option<BigUint>,
    /// The fewest such classes that the solutions so far can have.
    pub canonical_at_least: BigUint,
    /// Distinct edge sets, for a closed puzzle that is done.
    pub cycles: Option<BigUint>,
}

//! The totals of a lower bound.

use leapcount_puzzle::Cell;
use num_bigint::BigUint;

/// The most solutions that any one subgraph is known to have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LowerBound {
    /// That many solutions certainly exist.
    pub at_least: BigUint,
    /// The moves that those solutions avoid.
    pub left_out: Vec<[Cell; 2]>,
    /// Whether all of that subgraph's slices are counted, so that `at_least` is its exact count.
    pub is_complete: bool,
}

impl LowerBound {
    /// Whether the whole board was counted, so that the bound is the number of solutions.
    pub fn is_exact(&self) -> bool {
        self.is_complete && self.left_out.is_empty()
    }
}

//! The totals of a lower bound.

use leapcount_puzzle::Cell;
use num_bigint::BigUint;

/// The most solutions that any one subgraph, with its symmetric images, is known to have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LowerBound {
    /// That many solutions certainly exist.
    pub at_least: BigUint,
    /// The moves that the subgraph lacks.
    pub left_out: Vec<[Cell; 2]>,
    /// Whether `at_least` is that subgraph's exact count: all its slices are counted, and no
    /// images of it are added.
    pub is_complete: bool,
}

impl LowerBound {
    /// Whether the whole board was counted, so that the bound is the number of solutions.
    pub fn is_exact(&self) -> bool {
        self.is_complete && self.left_out.is_empty()
    }
}

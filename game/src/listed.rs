//! What a list of solutions gives its caller, however they are found.

use std::ops::ControlFlow;

use leapcount_puzzle::Path;

use crate::play::Longest;

/// Takes one solution. It breaks if it wants no more.
pub type Show<'a> = &'a mut dyn FnMut(Path) -> ControlFlow<()>;

/// How a list ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Listed {
    Solved {
        shown: u64,
        is_all: bool,
    },
    /// `distance` estimates how far the draws are from uniform. It is `None` if they are exact.
    Drawn {
        shown: u64,
        is_enough: bool,
        distance: Option<f64>,
    },
    OutOfTime {
        shown: u64,
    },
    /// With no obstacle, a complete search is the proof.
    Impossible {
        obstacle: Option<String>,
        longest: Option<Longest>,
    },
}

//! Counts, estimates, bounds and solves leaping puzzles, which are Hamiltonian paths.
//!
//! Build a [`Puzzle`], and ask in one call. The choice of engine and the checks are those of the
//! `leapcount` command.
//!
//! ```
//! use leapcount_engine::{Puzzle, count};
//!
//! let puzzle = Puzzle::rectangle(5, 5)?;
//! assert_eq!(count(&puzzle)?.solutions().to_string(), "12400");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Function | Result |
//! |---|---|
//! | [`count`] | The exact number of solutions |
//! | [`estimate`] | An unbiased estimate with its error, for boards too large to count |
//! | [`bound`] | A proven lower bound |
//! | [`certify`] | An interval that holds the number, but with a stated risk |
//! | [`solve`] | One solution, or the proof that there is none |
//!
//! [`Options`] sets the threads, memory, time, seed or method, and can cancel and watch the work.
//! The other items run a job unit by unit, as a worker does.

#![warn(missing_docs)]

mod bounding;
mod by_ends;
mod certifying;
mod choice;
mod compat;
mod counting;
mod estimating;
#[doc(hidden)]
pub mod memory;
pub mod naive;
mod options;

pub use bounding::{Bound, bound};
#[doc(hidden)]
pub use by_ends::check_pairs;
#[doc(hidden)]
pub use certifying::finished_covers;
pub use certifying::{Certificate, Covers, certify};
#[doc(hidden)]
pub use choice::AUTO;
pub use compat::*;
pub use counting::{Count, count};
pub use estimating::{Estimation, estimate};
pub use leapcount_game::{Answer, Ending, Limit, for_each_solution, obstacle, solve};
pub use leapcount_methods::{Error, Job, Magnitude, Plan, Summary, Unsupported, UnsupportedKind};
pub use leapcount_shared::{
    Board, Cell, Clue, Graph, Grid, Moves, Path, Puzzle, PuzzleError, PuzzleErrorKind, Wrap, preset,
};
pub use num_bigint::BigUint;
pub use options::{Options, Progress};

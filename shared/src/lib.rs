//! The vocabulary of leapcount: puzzles, symmetries, solutions, jobs, units and outcomes.
//!
//! Nothing here searches, stores or talks to a network, and graphs may have any size.

pub mod bound;
pub mod dfs;
mod encoding;
pub mod estimate;
mod exchange;
pub mod formats;
pub mod frontier;
mod history;
mod job;
mod magnitude;
mod puzzle;
mod solution;
mod status;
mod symmetry;
mod totals;
mod unit;

pub use exchange::{
    Bundle, BundledUnit, Checkout, Heartbeat, Lease, Orders, Report, Session, Submission, UnitName, Verdict,
};
pub use history::{Attempt, Author, History, Quarantine};
pub use job::{Job, JobError, JobId, JobState, MethodSettings};
pub use magnitude::Magnitude;
pub use puzzle::{Board, Cell, Clue, Graph, Grid, Moves, PRESET_NAMES, Puzzle, PuzzleError, preset};
pub use solution::{Flaw, Path, SolutionId};
pub use status::{JobStatus, OwnerStatus, Sample, Status, WorkerStatus};
pub use symmetry::{Renumbering, Symmetries, Symmetry};
pub use totals::{ExactTotals, Totals};
pub use unit::{Finding, Outcome, Receipt, Unit, UnitKey};

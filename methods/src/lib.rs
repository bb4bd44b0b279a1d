//! The counting methods, and the jobs, units and outcomes that they work on.

pub mod bound;
pub mod dfs;
mod encoding;
pub mod estimate;
mod exact;
pub mod frontier;
mod job;
mod magnitude;
mod method;
mod run;
pub mod summary;
mod tiling;
#[doc(hidden)]
pub mod toolkit;
mod totals;
mod unit;

pub use job::{Job, JobError, JobId, JobState, MethodSettings};
pub use magnitude::Magnitude;
pub use method::{Inconsistent, Merger, Method, Rejection, RunError, Unsupported, prepare};
pub use run::{Backlog, Crew, LocalError, run_locally, run_units};
pub use tiling::{Tiling, TilingError};
pub use totals::{ExactTotals, Totals};
pub use unit::{Finding, Outcome, Receipt, Unit, UnitKey};

/// The most cells that a puzzle may have to be counted.
pub const MAX_CELLS: usize = 256;

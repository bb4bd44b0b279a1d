//! What makes a job's total checkable: the root hash over its outcomes, the proof that its units
//! tile the search, and a file from which a stranger can check both.

#![warn(missing_docs)]

mod compat;
mod lines;
mod local;
mod reader;
mod recompute;
mod root;
mod tally;
mod verify;
mod writer;

pub use compat::{Verified, verify};
pub use leapcount_methods::{Tiling, TilingError};
pub use lines::Entry;
#[doc(hidden)]
pub use local::LocalLedger;
pub use reader::LedgerError;
pub use recompute::Recompute;
pub use root::{RootBuilder, RootIndex};
pub use tally::Tally;
pub use verify::{Seen, ValidLedger, verify_ledger};
pub use writer::LedgerWriter;

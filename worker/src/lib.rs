//! A worker: it keeps one lease request open, runs what it is given, and reports until heard.
//! A machine with no network runs bundles instead.

#![warn(missing_docs)]

mod bundle_files;
mod bundle_return;
mod deal;
mod ending;
mod folders;
mod idleness;
mod lease_loop;
mod offline;
mod outcome_file;
mod panics;
mod priority;
mod retry;
mod runner;
mod self_test;
mod settings;
mod spool;
mod threads;

pub use bundle_files::{BundleError, decode_bundle, encode_bundle, read_outcomes};
pub use bundle_return::{ReturnError, Returned, return_outcomes};
pub use deal::deal_bundle;
pub use ending::{Ending, Refused};
#[doc(hidden)]
pub use folders::{create_private_folder, user_folder};
pub use lease_loop::work;
pub use offline::{BundleRun, run_bundle};
pub use outcome_file::OutcomeFile;
pub use priority::lower_thread_priority;
pub use self_test::self_test;
pub use settings::{WorkerSettings, host_name};
pub use spool::Spool;

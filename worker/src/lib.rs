//! A worker: it keeps one lease request open, runs what it is given, and reports until heard.

mod bundle_files;
mod lease_loop;
mod offline;
mod priority;
mod retry;
mod runner;
mod self_test;
mod spool;

use std::num::NonZeroUsize;
use std::time::Duration;

use leapcount_shared::Author;

pub use bundle_files::{BundleError, decode_bundle, encode_bundle, read_outcomes};
pub use lease_loop::work;
pub use offline::{BundleRun, run_bundle};
pub use priority::lower_thread_priority;
pub use self_test::self_test;
pub use spool::Spool;

pub struct WorkerSettings {
    pub author: Author,
    pub threads: NonZeroUsize,
    /// The bytes that its units may use together.
    pub memory: u64,
    /// Its units run only when the machine has nothing else to do.
    pub is_idle_priority: bool,
    pub exit_when_done: bool,
    /// It leaves after this long with nothing to compute.
    pub idle_timeout: Option<Duration>,
    pub spool: Option<Spool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    AllDone,
    Stopped,
    /// The idle timeout passed, while the coordinator had nothing to hand out.
    NoWork,
    /// The idle timeout passed, while the coordinator could not be reached.
    NoCoordinator,
}

/// The coordinator and this worker cannot work together, and trying again will not help.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refused(String);

//! A worker: it keeps one lease request open, runs what it is given, and reports until heard.

mod lease_loop;
mod retry;
mod runner;
mod self_test;
mod spool;

use std::num::NonZeroUsize;

pub use lease_loop::work;
pub use spool::Spool;

pub struct WorkerSettings {
    pub name: String,
    pub threads: NonZeroUsize,
    /// The bytes that its units may use together.
    pub memory: u64,
    pub exit_when_done: bool,
    pub spool: Option<Spool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    AllDone,
    Stopped,
}

/// The coordinator and this worker cannot work together, and trying again will not help.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refused(String);

//! What a worker is told when it starts.

use std::num::NonZeroUsize;
use std::time::Duration;

use leapcount_shared::Author;

use crate::spool::Spool;

/// What a worker offers, and when it leaves.
#[derive(Clone)]
pub struct WorkerSettings {
    /// Its owner and its name. A token's owner goes before this one.
    pub author: Author,
    /// How many units it runs at once.
    pub threads: NonZeroUsize,
    /// The bytes that its units may use together.
    pub memory: u64,
    /// Its units run only when the machine has nothing else to do.
    pub is_idle_priority: bool,
    /// It leaves once every job is done or cancelled.
    pub exit_when_done: bool,
    /// It leaves after this long with nothing to compute.
    pub idle_timeout: Option<Duration>,
    /// Where outcomes wait during an outage. Without one, they wait in memory.
    pub spool: Option<Spool>,
}

/// This machine's name, or `worker` if that is not fit to be a worker's name.
pub fn host_name() -> String {
    let name = gethostname::gethostname().to_string_lossy().into_owned();
    if Author::check_name(&name).is_ok() { name } else { "worker".into() }
}

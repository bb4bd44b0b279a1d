//! When a search must give up, and how it ended.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use leapcount_methods::with_stop_flag;

/// A deadline, and a flag by which another thread can end a search early.
#[derive(Clone, Copy, Debug)]
pub struct Limit<'a> {
    deadline: Instant,
    cancel: &'a AtomicBool,
}

impl<'a> Limit<'a> {
    /// The `time` runs from this call, and not from the start of a search.
    pub fn new(time: Duration, cancel: &'a AtomicBool) -> Self {
        Self { deadline: Instant::now() + time, cancel }
    }

    /// Whether the time is up or the flag is set.
    pub fn is_reached(self) -> bool {
        self.cancel.load(Ordering::Relaxed) || Instant::now() >= self.deadline
    }

    /// An equal part of the time that is left, for the next of this many tasks.
    pub fn part(self, tasks: usize) -> Self {
        Self::new(self.deadline.saturating_duration_since(Instant::now()) / tasks.max(1) as u32, self.cancel)
    }

    pub(crate) fn cancel(self) -> &'a AtomicBool {
        self.cancel
    }

    /// For work that knows no deadline: its flag is set soon after the limit is reached.
    pub(crate) fn as_flag<T>(self, work: impl FnOnce(&AtomicBool) -> T) -> T {
        with_stop_flag(|| self.is_reached(), work)
    }
}

/// A minute from now, and never cancelled.
impl Default for Limit<'static> {
    fn default() -> Self {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self::new(Duration::from_secs(60), &NEVER)
    }
}

/// Why a list of solutions ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Every solution was shown.
    Exhausted,
    /// The caller wanted no more.
    Stopped,
    /// The limit was reached, so there may be more.
    OutOfTime,
}

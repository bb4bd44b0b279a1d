//! When a search must give up.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub struct Limit<'a> {
    deadline: Instant,
    cancel: &'a AtomicBool,
}

impl<'a> Limit<'a> {
    pub fn new(time: Duration, cancel: &'a AtomicBool) -> Self {
        Self { deadline: Instant::now() + time, cancel }
    }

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
}

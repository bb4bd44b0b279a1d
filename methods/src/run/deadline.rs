//! Turns a condition, such as a deadline, into the flag that kernels poll.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Gives the work a flag of its own, which is set soon after `must_stop` holds.
pub fn with_stop_flag<T>(must_stop: impl Fn() -> bool + Sync, work: impl FnOnce(&AtomicBool) -> T) -> T {
    let (flag, must_stop) = (&AtomicBool::new(must_stop()), &must_stop);
    std::thread::scope(|scope| {
        // The watcher ends when this sender is dropped, even by a panic.
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                flag.fetch_or(must_stop(), Ordering::Relaxed);
            }
        });
        work(flag)
    })
}

//! The threads that work on one task.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// The threads that a task may use, and the flag that cancels it. No result depends on the number of threads.
#[derive(Clone, Copy)]
pub struct Crew<'a> {
    /// How many threads may work at once.
    pub threads: NonZeroUsize,
    /// Once it is set, the work ends as soon as it can.
    pub cancel: &'a AtomicBool,
    /// Hears what share of the task is done, from a method that can tell.
    pub on_progress: &'a (dyn Fn(f64) + Sync),
}

impl<'a> Crew<'a> {
    /// A crew that reports no progress.
    pub fn new(threads: NonZeroUsize, cancel: &'a AtomicBool) -> Self {
        Self { threads, cancel, on_progress: &|_| () }
    }

    /// The calling thread and no other.
    pub fn alone(cancel: &'a AtomicBool) -> Self {
        Self::new(NonZeroUsize::MIN, cancel)
    }

    /// Whether the flag is set.
    pub fn is_cancelled(self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// The results are in the order of the items. Items are skipped once the work is cancelled.
    pub fn map<Item: Send, T: Send>(self, items: Vec<Item>, work: impl Fn(Item) -> T + Sync) -> Vec<T> {
        let mut results: Vec<Option<T>> = items.iter().map(|_| None).collect();
        let helpers = self.threads.get().min(items.len()).saturating_sub(1);
        let queue = Mutex::new(items.into_iter().zip(&mut results));
        let next = || queue.lock().expect("no thread panics").next().filter(|_| !self.is_cancelled());
        let drain = || std::iter::from_fn(next).for_each(|(item, result)| *result = Some(work(item)));
        std::thread::scope(|scope| {
            for _ in 0..helpers {
                scope.spawn(drain);
            }
            drain();
        });
        drop(queue);
        results.into_iter().flatten().collect()
    }
}

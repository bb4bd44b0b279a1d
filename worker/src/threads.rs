//! Shares a worker's threads among the units that it holds.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use leapcount_engine::Method;
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};

/// How long a unit that has one thread waits for more. Most units of one thread end within it.
const GATHER_TIME: Duration = Duration::from_secs(3);

pub(crate) struct Threads {
    count: usize,
    free: Arc<Semaphore>,
    /// Units take their threads one unit at a time, in the order of their arrival.
    queue: Mutex<()>,
}

/// The threads of one unit. Dropping it frees them.
pub(crate) struct TakenThreads(OwnedSemaphorePermit);

impl TakenThreads {
    pub(crate) fn count(&self) -> NonZeroUsize {
        NonZeroUsize::new(self.0.num_permits()).expect("a unit waits for its first thread")
    }
}

impl Threads {
    pub(crate) fn new(count: NonZeroUsize) -> Self {
        Self { count: count.get(), free: Arc::new(Semaphore::new(count.get())), queue: Mutex::default() }
    }

    pub(crate) fn are_all_free(&self) -> bool {
        self.free.available_permits() == self.count
    }

    /// If the memory holds fewer units than there are threads, the threads share them.
    pub(crate) fn wanted_by(&self, method: &dyn Method, memory: u64) -> usize {
        let units_at_once = (memory / method.needed_bytes().max(1)).max(1);
        // Only a divisor leaves no thread idle.
        let fills_all = |&threads: &usize| {
            self.count.is_multiple_of(threads) && (self.count / threads) as u64 <= units_at_once
        };
        (1..=self.count).find(fills_all).filter(|_| method.can_share_units()).unwrap_or(1)
    }

    /// Takes fewer than `wanted` if long units of another job hold the rest. To wait for those would
    /// leave threads idle.
    pub(crate) async fn take(&self, wanted: usize) -> TakenThreads {
        let next_free =
            || async { self.free.clone().acquire_owned().await.expect("the semaphore is never closed") };
        let _turn = self.queue.lock().await;
        let mut taken = next_free().await;
        let gather = async {
            while taken.num_permits() < wanted {
                taken.merge(next_free().await);
            }
        };
        let _perhaps_fewer = tokio::time::timeout(GATHER_TIME, gather).await;
        TakenThreads(taken)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use leapcount_engine::{Crew, dfs_settings, prepare};
    use leapcount_shared::{Job, Puzzle};
    use tokio::time::{sleep, timeout};

    use super::*;

    fn threads(count: usize) -> Threads {
        Threads::new(NonZeroUsize::new(count).unwrap())
    }

    #[test]
    fn threads_share_the_sweeps_that_fit_in_memory() {
        let never = AtomicBool::new(false);
        let job = Job::choose(
            &leapcount_methods::frontier::METHOD,
            &Puzzle::default(),
            &Default::default(),
            Crew::alone(&never),
        );
        let sweep = prepare(&job.unwrap()).unwrap();
        let wanted = |units: u64| threads(8).wanted_by(sweep.as_ref(), units * sweep.needed_bytes());
        assert_eq!([1, 2, 3, 5, 8, 100].map(wanted), [8, 4, 4, 2, 1, 1]);
        let search = prepare(&Job::new(Puzzle::default(), dfs_settings(None))).unwrap();
        assert_eq!(threads(8).wanted_by(search.as_ref(), 1), 1);
    }

    #[tokio::test(start_paused = true)]
    async fn a_unit_for_all_threads_runs_beside_a_long_one() {
        let threads = threads(4);
        let long = threads.take(1).await;
        let large = timeout(2 * GATHER_TIME, threads.take(4)).await.expect("three threads stand idle");
        assert_eq!(large.count().get(), 3);
        drop(long);
        assert!(!threads.are_all_free());
        drop(large);
        assert!(threads.are_all_free());
    }

    #[tokio::test(start_paused = true)]
    async fn a_unit_gets_the_threads_of_a_short_one_before_later_units_do() {
        let threads = threads(4);
        let short = threads.take(1).await;
        let end_short = async {
            sleep(GATHER_TIME / 2).await;
            drop(short);
        };
        let later = timeout(2 * GATHER_TIME, threads.take(1));
        let (large, later, ()) = tokio::join!(threads.take(4), later, end_short);
        assert_eq!(large.count().get(), 4);
        assert!(later.is_err());
    }
}

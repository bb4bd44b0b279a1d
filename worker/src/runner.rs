//! Takes one lease from its arrival to its verdict.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use leapcount_engine::{Crew, Method, RunError, prepare};
use leapcount_methods::toolkit::give_back_free_memory;
use leapcount_methods::{with_core_time, with_threads_at_hand};
use leapcount_proto::Client;
use leapcount_shared::{Author, Job, Lease, Outcome, Report, Session, Unit, UnitName, Verdict};
use tokio::sync::{Mutex, oneshot, watch};
use tokio::task::spawn_blocking;

use crate::ending::{Halt, Refused};
use crate::panics::catch_panic;
use crate::priority::lower_thread_priority;
use crate::retry::Retry;
use crate::settings::WorkerSettings;
use crate::spool::Spool;
use crate::threads::Threads;

const MAX_CACHED_JOBS: usize = 64;
/// An outcome that is not acknowledged in this time goes to the spool.
const SPOOL_AFTER: Duration = Duration::from_millis(250);

struct PreparedJob {
    job: Job,
    method: Arc<dyn Method>,
}

pub(crate) fn report(
    job: &Job,
    unit: &Unit,
    outcome: Outcome,
    took: Duration,
    session: Session,
    author: Author,
) -> Report {
    let name = UnitName { job_hash: *job.hash().as_bytes(), key: unit.key.clone() };
    Report { session, author, name, checksum: outcome.receipt().checksum(job, unit), outcome, took }
}

pub(crate) struct Runner {
    client: Client,
    pub(crate) retry: Retry,
    session: Session,
    author: Author,
    is_idle_priority: bool,
    threads: Threads,
    memory: u64,
    last_busy: watch::Sender<Instant>,
    pub(crate) has_finished_a_unit: AtomicBool,
    spool: Option<Spool>,
    jobs: Mutex<HashMap<[u8; 32], Arc<PreparedJob>>>,
}

impl Runner {
    pub(crate) fn new(client: Client, session: Session, settings: WorkerSettings) -> Self {
        let WorkerSettings { author, threads, memory, is_idle_priority, spool, .. } = settings;
        Self {
            client,
            retry: Retry::default(),
            session,
            author,
            is_idle_priority,
            threads: Threads::new(threads),
            memory,
            last_busy: watch::Sender::new(Instant::now()),
            has_finished_a_unit: AtomicBool::new(false),
            spool,
            jobs: Mutex::default(),
        }
    }

    /// How long no thread has computed.
    pub(crate) fn idle_time(&self) -> Duration {
        if self.threads.are_all_free() { self.last_busy.borrow().elapsed() } else { Duration::ZERO }
    }

    /// A job that is being prepared keeps its memory, since the worker is about to compute.
    pub(crate) fn free_memory(&self) {
        if let Ok(mut jobs) = self.jobs.try_lock() {
            jobs.clear();
        }
        give_back_free_memory();
    }

    pub(crate) async fn serve(
        &self,
        Lease { name, body }: Lease,
        cancel: Arc<AtomicBool>,
    ) -> Result<(), Halt> {
        let prepared = self.prepared(name.job_hash).await?;
        let wanted = self.threads.wanted_by(prepared.method.as_ref(), self.memory);
        let taken = self.threads.take(wanted).await;
        let (is_idle_priority, last_busy) = (self.is_idle_priority, self.last_busy.clone());
        let (session, author, (finish, finished)) = (self.session, self.author.clone(), oneshot::channel());
        // A thread of its own, because a lowered priority cannot be raised again.
        let compute = move || {
            if is_idle_priority {
                lower_thread_priority();
            }
            let unit = Unit { key: name.key, rank: 0, body };
            let PreparedJob { job, method } = &*prepared;
            let run = || {
                let (outcome, took) =
                    with_core_time(|| method.run_together(&unit, Crew::new(wanted, &cancel)));
                Ok(report(job, &unit, outcome?, took, session, author))
            };
            let at_hand = taken.clone();
            let report = with_threads_at_hand(move || at_hand.count(), || catch_panic(run));
            last_busy.send_replace(Instant::now());
            drop(taken);
            let _no_longer_wanted = finish.send(report);
        };
        std::thread::Builder::new()
            .spawn(compute)
            .map_err(|error| Refused(format!("cannot start a thread ({error}); give fewer --threads")))?;
        match finished.await.expect("the thread catches its panics")? {
            Ok(report) => {
                self.has_finished_a_unit.store(true, Ordering::Relaxed);
                Ok(self.send_or_spool(report).await?)
            }
            Err(RunError::Cancelled) => Ok(()),
            Err(error) => Err(Refused(format!("{error}; run the same leapcount version everywhere")).into()),
        }
    }

    /// Sends what an earlier worker left in the spool.
    pub(crate) async fn drain_spool(&self) -> Result<(), Refused> {
        let Some(spool) = &self.spool else { return Ok(()) };
        for report in spool.waiting() {
            self.send(&report).await?;
            spool.forget(&report);
        }
        Ok(())
    }

    async fn send_or_spool(&self, report: Report) -> Result<(), Refused> {
        let mut sending = std::pin::pin!(self.send(&report));
        let Some(spool) = self.spool.clone() else { return sending.await };
        if let Ok(sent) = tokio::time::timeout(SPOOL_AFTER, &mut sending).await {
            return sent;
        }
        let (keeper, kept) = (spool.clone(), report.clone());
        spawn_blocking(move || keeper.keep(&kept)).await.expect("spooling does not panic");
        sending.await.inspect(|()| spool.forget(&report))
    }

    async fn send(&self, report: &Report) -> Result<(), Refused> {
        if let Verdict::Rejected(reason) =
            self.retry.until_answered(|| self.client.report(report.clone()), |_| ()).await?
        {
            tracing::warn!("the outcome of unit {} was rejected: {reason}", report.name.key);
        }
        Ok(())
    }

    async fn prepared(&self, job_hash: [u8; 32]) -> Result<Arc<PreparedJob>, Refused> {
        let mut jobs = self.jobs.lock().await;
        if let Some(prepared) = jobs.get(&job_hash) {
            return Ok(prepared.clone());
        }
        let job = self.retry.until_answered(|| self.client.job(job_hash), |_| ()).await?;
        if !self.author.is_coordinator() {
            tracing::info!("working on {} by {}", job.puzzle(), job.method_name());
        }
        let prepare =
            move || catch_panic(|| prepare(&job).map(|method| Arc::new(PreparedJob { job, method })));
        let prepared = spawn_blocking(prepare).await.expect("the task catches its panics")?;
        let prepared = prepared.map_err(|error| Refused(error.to_string()))?;
        if jobs.len() == MAX_CACHED_JOBS {
            jobs.clear();
        }
        jobs.insert(job_hash, prepared.clone());
        Ok(prepared)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::num::NonZeroUsize;
    use std::thread;

    use leapcount_engine::{Merger, Rejection, dfs_settings};
    use leapcount_shared::{Finding, Puzzle, UnitKey};

    use super::*;

    /// A method whose units are for all threads, and do the given work.
    struct Doing(fn(Crew<'_>));

    impl Method for Doing {
        fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError> {
            self.run_together(unit, Crew::alone(cancel))
        }

        fn run_together(&self, _: &Unit, crew: Crew<'_>) -> Result<Outcome, RunError> {
            self.0(crew);
            // So that nothing is sent.
            Err(RunError::Cancelled)
        }

        fn can_share_units(&self) -> bool {
            true
        }

        fn roots(&self) -> Vec<Unit> {
            unreachable!("a worker only runs units")
        }

        fn check(&self, _: &Unit, _: &Outcome) -> Result<(), Rejection> {
            unreachable!("a worker only runs units")
        }

        fn split(&self, _: &Unit, _: &Finding) -> Vec<Unit> {
            unreachable!("a worker only runs units")
        }

        fn merger(&self) -> Box<dyn Merger> {
            unreachable!("a worker only runs units")
        }
    }

    fn runner(threads: usize) -> Runner {
        let settings = WorkerSettings {
            author: Author::default(),
            threads: NonZeroUsize::new(threads).unwrap(),
            memory: 0,
            is_idle_priority: false,
            exit_when_done: false,
            idle_timeout: None,
            spool: None,
        };
        Runner::new(Client::in_process(Default::default()), 1, settings)
    }

    async fn serve(runner: &Runner, method: Doing) -> Result<(), Halt> {
        let job = Job::new(Puzzle::default(), dfs_settings(None));
        let name = UnitName { job_hash: *job.hash().as_bytes(), key: UnitKey::default() };
        runner.jobs.lock().await.insert(name.job_hash, PreparedJob { job, method: Arc::new(method) }.into());
        runner.serve(Lease { name, body: Vec::new() }, Arc::default()).await
    }

    #[tokio::test]
    async fn a_panic_in_a_unit_is_an_error_that_gives_its_message() {
        let crashing = Doing(|_| panic!("index {} is out of range", u8::MAX));
        let error = serve(&runner(1), crashing).await.unwrap_err();
        assert!(
            error.to_string().starts_with("a computation crashed (index 255 is out of range)"),
            "{error}"
        );
    }

    #[tokio::test]
    async fn a_unit_for_all_threads_leaves_alone_the_one_that_another_holds() {
        let runner = runner(2);
        let _other_unit = runner.threads.take(NonZeroUsize::MIN).await;
        let counting_its_threads = Doing(|crew| {
            let threads = crew.map(vec![(); 20], |()| {
                thread::sleep(Duration::from_millis(2));
                thread::current().id()
            });
            assert_eq!((crew.threads.get(), HashSet::<_>::from_iter(threads).len()), (2, 1));
        });
        serve(&runner, counting_its_threads).await.unwrap();
    }
}

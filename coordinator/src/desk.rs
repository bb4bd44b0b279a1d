//! The one thread that owns the books. It takes requests in groups, commits each group, and only
//! then answers, so nothing that was acknowledged can be lost.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Seek};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use leapcount_engine::prepare;
use leapcount_shared::{
    Heartbeat, JobId, JobState, Orders, Report, Sample, Session, Status, Submission, Verdict,
};
use tokio::sync::{oneshot, watch};

use crate::books::Books;
use crate::scheduler::{Now, Refusal};
use crate::store::StoreError;
use crate::transfer::TransferError;

const TICK: Duration = Duration::from_millis(100);
const LARGEST_GROUP: usize = 512;
const LONGEST_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// How long a silent worker keeps its units.
    pub lease_time: Duration,
    /// No work is handed out while the database's disk has fewer bytes free than this.
    pub min_free_bytes: u64,
}

/// Runs once the request's group is committed.
type Answer = Box<dyn FnOnce(&mut Desk) -> Result<(), StoreError> + Send>;

enum Request {
    Call(Box<dyn FnOnce(&mut Desk) -> Answer + Send>),
    Stop,
}

/// A lease request that waits for something to say.
struct Waiting {
    reply: oneshot::Sender<Result<Orders, Refusal>>,
    until: Now,
}

struct Desk {
    books: Books,
    settings: Settings,
    began: Instant,
    waiting: BTreeMap<Session, Waiting>,
    phase: watch::Sender<Phase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Working,
    AllOver,
    AllTold,
}

impl Desk {
    fn now(&self) -> Now {
        self.began.elapsed()
    }

    fn run(mut self, requests: &Receiver<Request>) -> Result<Status, StoreError> {
        let mut next_tick = Now::ZERO;
        loop {
            let first = match requests.recv_timeout(TICK) {
                Ok(request) => Some(request),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => Some(Request::Stop),
            };
            let (mut answers, mut stopping) = (Vec::new(), false);
            for request in first.into_iter().chain(requests.try_iter()).take(LARGEST_GROUP) {
                match request {
                    Request::Call(call) => answers.push(call(&mut self)),
                    Request::Stop => stopping = true,
                }
            }
            self.books.commit()?;
            answers.into_iter().try_for_each(|answer| answer(&mut self))?;
            if stopping {
                return self.books.status_at(self.now());
            }
            if self.now() >= next_tick {
                next_tick = self.now() + TICK;
                self.tick();
            }
            self.answer_waiting();
            let scheduler = &self.books.scheduler;
            let phase = match scheduler.all_over() {
                false => Phase::Working,
                true if scheduler.owes_farewell() => Phase::AllOver,
                true => Phase::AllTold,
            };
            self.phase.send_replace(phase);
        }
    }

    fn tick(&mut self) {
        let now = self.now();
        for (session, _) in self.waiting.extract_if(.., |_, waiting| waiting.reply.is_closed()) {
            self.books.scheduler.lose_contact(session, now);
        }
        for name in self.books.scheduler.expire(now) {
            tracing::warn!("worker {name:?} went silent; its units go to others");
        }
        let least = self.settings.min_free_bytes;
        let is_low = fs4::available_space(self.books.path()).is_ok_and(|free| free < least);
        let hold = is_low.then(|| {
            format!(
                "paused: the disk of {:?} has under {} MiB free; work resumes when you free some space, \
                 or start again with a lower --min-free",
                self.books.path(),
                least >> 20
            )
        });
        match (std::mem::replace(&mut self.books.scheduler.hold, hold.clone()), hold) {
            (None, Some(hold)) => tracing::warn!("{hold}"),
            (Some(_), None) => tracing::info!("the disk has space again; work resumes"),
            _ => {}
        }
    }

    fn answer_waiting(&mut self) {
        let now = self.now();
        for (session, waiting) in std::mem::take(&mut self.waiting) {
            let orders = if waiting.reply.is_closed() {
                Orders::default()
            } else {
                self.books.scheduler.orders(session)
            };
            if orders == Orders::default() && now < waiting.until {
                self.waiting.insert(session, waiting);
            } else if waiting.reply.send(Ok(orders)).is_err() {
                self.books.scheduler.lose_contact(session, now);
            }
        }
    }
}

/// A running coordinator.
pub struct Coordinator {
    handle: Handle,
    thread: JoinHandle<Result<Status, StoreError>>,
}

impl Coordinator {
    /// Opens or makes the database. `address` is where readers of the database should ask instead.
    pub fn start(path: &Path, address: &str, settings: Settings) -> Result<Self, StoreError> {
        let books = Books::open(path, settings.lease_time)?;
        books.publish_address(address)?;
        let (requests, inbox) = mpsc::channel();
        let (phase, phases) = watch::channel(Phase::Working);
        let desk = Desk { books, settings, began: Instant::now(), waiting: BTreeMap::new(), phase };
        Ok(Self { handle: Handle { requests, phases }, thread: std::thread::spawn(move || desk.run(&inbox)) })
    }

    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Closes the database. Returns the last status, or the storage error that ended the work.
    pub fn stop(self) -> Result<Status, StoreError> {
        let _already_stopped = self.handle.requests.send(Request::Stop);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

/// Sends requests to a coordinator. Each returns `None` if the coordinator has stopped.
#[derive(Clone)]
pub struct Handle {
    requests: Sender<Request>,
    phases: watch::Receiver<Phase>,
}

impl Handle {
    /// Runs `act` within a group, and `answer` after the group's commit.
    async fn call<Acted: Send + 'static, T: Send + 'static>(
        &self,
        act: impl FnOnce(&mut Desk) -> Acted + Send + 'static,
        answer: impl FnOnce(&mut Desk, Acted) -> Result<T, StoreError> + Send + 'static,
    ) -> Option<T> {
        let (reply, replied) = oneshot::channel();
        let call = move |desk: &mut Desk| -> Answer {
            let acted = act(desk);
            Box::new(move |desk| answer(desk, acted).map(|value| drop(reply.send(value))))
        };
        self.requests.send(Request::Call(Box::new(call))).ok()?;
        replied.await.ok()
    }

    async fn act<T: Send + 'static>(&self, act: impl FnOnce(&mut Desk) -> T + Send + 'static) -> Option<T> {
        self.call(act, |_, acted| Ok(acted)).await
    }

    pub(crate) async fn lease(&self, heartbeat: Heartbeat) -> Option<Result<Orders, Refusal>> {
        let (reply, replied) = oneshot::channel();
        let hear = move |desk: &mut Desk| {
            let (session, now) = (heartbeat.session, desk.now());
            let wait = if heartbeat.leaving {
                Duration::ZERO
            } else {
                LONGEST_WAIT.min(desk.settings.lease_time / 3)
            };
            desk.books.scheduler.hear(heartbeat, now)?;
            desk.waiting.insert(session, Waiting { reply, until: now + wait });
            Ok(())
        };
        match self.act(hear).await? {
            Ok(()) => replied.await.ok(),
            Err(refusal) => Some(Err(refusal)),
        }
    }

    pub(crate) async fn report(&self, report: Report) -> Option<Verdict> {
        self.act(|desk| {
            let (key, now) = (report.name.key.clone(), desk.now());
            let verdict = desk.books.scheduler.report(report, now);
            if let Verdict::Rejected(reason) = &verdict {
                tracing::warn!("rejected an outcome of unit {key}: {reason}");
            }
            verdict
        })
        .await
    }

    pub(crate) async fn job_text(&self, hash: [u8; 32]) -> Option<Option<String>> {
        self.act(move |desk| Some(desk.books.scheduler.job_with_hash(&hash)?.job.text().to_owned())).await
    }

    /// The job's id, and whether it is new.
    pub async fn submit(&self, submission: Submission) -> Option<Result<(JobId, bool), Refusal>> {
        let job = submission.job.clone();
        match tokio::task::spawn_blocking(move || prepare(&job)).await.ok()? {
            Ok(method) => self.act(|desk| desk.books.scheduler.submit(submission, method)).await,
            Err(unsupported) => Some(Err(Refusal(unsupported.to_string()))),
        }
    }

    pub(crate) async fn control(&self, id: JobId, state: JobState) -> Option<Result<(), Refusal>> {
        self.act(move |desk| desk.books.scheduler.control(id, state)).await
    }

    pub async fn status(&self) -> Option<Status> {
        self.call(|_| (), |desk, ()| desk.books.status_at(desk.now())).await
    }

    pub async fn samples(
        &self,
        id: JobId,
        offset: usize,
        limit: usize,
    ) -> Option<Result<Vec<Sample>, Refusal>> {
        self.act(move |desk| desk.books.samples(id, offset, limit)).await
    }

    /// The ledger as of one moment, in a nameless file on the database's disk.
    pub(crate) async fn export(&self, only: Option<JobId>) -> Option<Result<File, TransferError>> {
        let export = move |books: &mut Books| {
            let mut file = tempfile::tempfile_in(books.path())?;
            books.export(only, BufWriter::new(&file))?;
            file.rewind()?;
            Ok(file)
        };
        self.call(|_| (), move |desk, ()| Ok(export(&mut desk.books))).await
    }

    /// Waits until every job is done or cancelled.
    pub async fn all_over(&self) -> Option<()> {
        self.reach(Phase::AllOver).await
    }

    /// Waits until the workers that asked to hear of that have heard it.
    pub async fn all_told(&self) -> Option<()> {
        self.reach(Phase::AllTold).await
    }

    async fn reach(&self, phase: Phase) -> Option<()> {
        // The round trip makes sure that the phase reflects every earlier request.
        self.act(|_| ()).await?;
        self.phases.clone().wait_for(|&now| now >= phase).await.ok().map(drop)
    }
}

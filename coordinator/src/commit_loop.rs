//! The one thread that owns the books. It takes requests in groups, commits each group, and only
//! then answers, so nothing that was acknowledged can be lost.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use leapcount_shared::{Heartbeat, Orders, Session, Status};
use tokio::sync::{oneshot, watch};

use crate::Handle;
use crate::books::Books;
use crate::scheduler::{Dismissal, Now};
use crate::store::StoreError;

const TICK: Duration = Duration::from_millis(100);
const MOMENT_INTERVAL: Duration = Duration::from_secs(1);
const LARGEST_GROUP: usize = 512;
const LONGEST_WAIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// How long a silent worker keeps its units.
    pub lease_time: Duration,
    /// No work is handed out while the database's disk has fewer bytes free than this.
    pub min_free_bytes: u64,
    /// The share of outcomes that are run again, in jobs without replicas.
    pub spot_check_rate: f64,
}

/// Runs once the request's group is committed.
pub(crate) type Answer = Box<dyn FnOnce(&mut Desk) -> Result<(), StoreError> + Send>;

pub(crate) enum Request {
    Call(Box<dyn FnOnce(&mut Desk) -> Answer + Send>),
    Stop,
}

/// A lease request that waits for something to say.
struct Waiting {
    reply: oneshot::Sender<Orders>,
    until: Now,
}

pub(crate) struct Desk {
    pub(crate) books: Books,
    settings: Settings,
    began: Instant,
    waiting: BTreeMap<Session, Waiting>,
    phase: watch::Sender<Phase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Working,
    AllOver,
    AllTold,
}

impl Desk {
    pub(crate) fn now(&self) -> Now {
        self.began.elapsed()
    }

    /// The orders are sent as soon as there are any, and after a few seconds anyway.
    pub(crate) fn hear(
        &mut self,
        heartbeat: Heartbeat,
        reply: oneshot::Sender<Orders>,
    ) -> Result<(), Dismissal> {
        let (session, now) = (heartbeat.session, self.now());
        let wait =
            if heartbeat.leaving { Duration::ZERO } else { LONGEST_WAIT.min(self.settings.lease_time / 3) };
        self.books.scheduler.hear(heartbeat, now)?;
        self.waiting.insert(session, Waiting { reply, until: now + wait });
        Ok(())
    }

    fn run(mut self, requests: &Receiver<Request>) -> Result<Status, StoreError> {
        let (mut next_tick, mut next_moment) = (Now::ZERO, Now::ZERO);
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
            if stopping || self.now() >= next_moment {
                next_moment = self.now() + MOMENT_INTERVAL;
                self.books.record_moments();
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
                self.books.scheduler.orders(session, now)
            };
            if orders == Orders::default() && now < waiting.until {
                self.waiting.insert(session, waiting);
            } else if waiting.reply.send(orders).is_err() {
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
        let books = Books::open(path, settings)?;
        books.publish_address(address)?;
        let (requests, inbox) = mpsc::channel();
        let (phase, phases) = watch::channel(Phase::Working);
        let desk = Desk { books, settings, began: Instant::now(), waiting: BTreeMap::new(), phase };
        Ok(Self {
            handle: Handle::new(requests, phases),
            thread: std::thread::spawn(move || desk.run(&inbox)),
        })
    }

    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Closes the database. Returns the last status, or the storage error that ended the work.
    pub fn stop(self) -> Result<Status, StoreError> {
        self.handle.stop();
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

//! The one thread that owns the books. It takes requests in groups, commits each group, and only
//! then answers, so nothing that was acknowledged can be lost.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use leapcount_proto::Engines;
use leapcount_shared::{Heartbeat, Orders, Overview, Session};
use tokio::sync::{oneshot, watch};

use crate::books::Books;
use crate::clock::Now;
use crate::scheduler::Dismissal;
use crate::settings::Settings;
use crate::store::StoreError;

const TICK: Duration = Duration::from_millis(100);
const MOMENT_INTERVAL: Duration = Duration::from_secs(1);
const LARGEST_GROUP: usize = 512;
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// Runs once the request's group is committed.
pub(crate) type AfterCommit = Box<dyn FnOnce(&mut CommitLoop) -> Result<(), StoreError> + Send>;

pub(crate) enum Request {
    /// Runs within a group, before its commit.
    Call(Box<dyn FnOnce(&mut CommitLoop) -> AfterCommit + Send>),
    Stop,
}

/// A lease request that waits for something to say.
struct Waiting {
    reply: oneshot::Sender<Orders>,
    until: Now,
}

pub(crate) struct CommitLoop {
    pub(crate) books: Books,
    settings: Settings,
    began: Instant,
    waiting: BTreeMap<Session, Waiting>,
    phase: watch::Sender<Phase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Working,
    /// Every job is done or cancelled.
    AllOver,
    /// And no worker waits to hear that.
    AllTold,
}

impl CommitLoop {
    pub(crate) fn new(books: Books, settings: Settings, phase: watch::Sender<Phase>) -> Self {
        Self { books, settings, began: Instant::now(), waiting: BTreeMap::new(), phase }
    }

    pub(crate) fn now(&self) -> Now {
        self.began.elapsed()
    }

    /// The orders are sent as soon as there are any, and after a few seconds anyway.
    pub(crate) fn hear(
        &mut self,
        heartbeat: Heartbeat,
        engines: Engines,
        reply: oneshot::Sender<Orders>,
    ) -> Result<(), Dismissal> {
        let (session, now) = (heartbeat.session, self.now());
        let wait =
            if heartbeat.leaving { Duration::ZERO } else { LONGEST_WAIT.min(self.settings.lease_time / 3) };
        self.books.scheduler.hear(heartbeat, engines, now)?;
        self.waiting.insert(session, Waiting { reply, until: now + wait });
        Ok(())
    }

    pub(crate) fn run(mut self, requests: &Receiver<Request>) -> Result<Overview, StoreError> {
        let (mut next_tick, mut next_moment) = (Now::ZERO, Now::ZERO);
        loop {
            let first =
                match requests.recv_timeout(if self.books.has_repairs() { Duration::ZERO } else { TICK }) {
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
                return self.books.overview_at(self.now());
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

    /// Takes back the units of absent workers, and watches the disk.
    fn tick(&mut self) {
        let now = self.now();
        for (session, _) in self.waiting.extract_if(.., |_, waiting| waiting.reply.is_closed()) {
            self.books.scheduler.lose_contact(session, now);
        }
        for name in self.books.scheduler.expire(now) {
            tracing::warn!("worker {name:?} went silent; its units go to others");
        }
        let path = self.books.path().to_owned();
        self.books.growth.measure(&path, now);
        let least = self.settings.min_free_bytes;
        let is_low = fs4::available_space(&path).is_ok_and(|free| free < least);
        let hold = is_low.then(|| {
            format!(
                "paused: the disk of {path:?} has under {} MiB free; work resumes when you free some space, \
                 or start again with a lower --min-free",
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

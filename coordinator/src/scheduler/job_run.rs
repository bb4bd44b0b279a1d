//! One job: its pending units, its running totals, and its share of the workers.

use std::collections::{BTreeMap, HashSet};
use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use leapcount_engine::Method;
use leapcount_ledger::Tally;
use leapcount_shared::{
    Attempt, Author, History, Job, JobId, JobState, JobStatus, Submission, Unit, UnitKey,
};

use super::gallery::Gallery;
use super::pending::{Need, Pending, Wish};
use super::recent::Recent;
use super::roster::{Roster, Worker};
use super::{Change, Now};

/// A unit is overdue after this many times the job's longest so far.
const PATIENCE: u32 = 4;

/// Why a job's stored units must be read again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Concern {
    /// Some may be the work of a worker in quarantine.
    Quarantine,
    /// They contradict each other, so some unconfirmed outcome is wrong.
    Contradiction,
}

pub(crate) struct JobRun {
    pub(crate) id: JobId,
    pub(crate) job: Arc<Job>,
    pub(crate) gallery: Gallery,
    /// Why a job cannot go on.
    pub(super) trouble: Option<String>,
    /// Each owner's outcomes, and the time that they took.
    pub(super) credit: BTreeMap<String, (u64, Duration)>,
    /// A hash of each author, to tell that a quarantine leaves the job as it is.
    authors: HashSet<u64>,
    pub(super) concern: Option<Concern>,
    pub(super) method: Arc<dyn Method>,
    pub(super) weight: u32,
    pub(super) replicas: u32,
    /// What the operator asked for. Being done follows from the units, and is not stored.
    pub(super) asked: JobState,
    pub(super) pending: Pending,
    pub(crate) tally: Tally,
    share_done: Option<f64>,
    pub(super) usage: Usage,
}

/// What is known of a job's use of the workers since the coordinator started.
#[derive(Default)]
pub(super) struct Usage {
    /// Thread-seconds divided by the job's weight. The job with the least goes next.
    pub(super) served: f64,
    pub(super) thread_seconds: Recent,
    pub(super) longest: Duration,
}

impl JobRun {
    /// A job with no units yet.
    pub(crate) fn new(id: JobId, submission: Submission, asked: JobState, method: Arc<dyn Method>) -> Self {
        let Submission { job, weight, max_samples, replicas } = submission;
        Self {
            id,
            gallery: Gallery::new(job.puzzle(), max_samples),
            job: Arc::new(job),
            trouble: None,
            credit: BTreeMap::new(),
            authors: HashSet::new(),
            concern: None,
            tally: Tally::new(method.as_ref()),
            method,
            weight,
            replicas,
            asked,
            pending: Pending::default(),
            share_done: None,
            usage: Usage::default(),
        }
    }

    pub(super) fn submission(&self) -> Submission {
        let Self { weight, replicas, .. } = *self;
        Submission { job: (*self.job).clone(), weight, max_samples: self.gallery.capacity(), replicas }
    }

    pub(crate) fn state(&self) -> JobState {
        match self.asked {
            _ if self.tally.is_finished() => JobState::Done,
            JobState::Running if self.trouble.is_some() => JobState::Paused,
            asked => asked,
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.state() == JobState::Running
    }

    pub(super) fn set_state(&mut self, state: JobState, changes: &mut Vec<Change>) {
        self.asked = state;
        changes.push(Change::Job { id: self.id, submission: self.submission(), state });
        if state != JobState::Running {
            self.pending.release_all();
        }
    }

    pub(super) fn add_fresh(&mut self, units: Vec<Unit>, changes: &mut Vec<Change>) {
        for history in units.into_iter().map(History::from) {
            changes.push(Change::Unit { id: self.id, history: history.clone() });
            self.pending.push(history);
        }
    }

    /// Adds a unit's first outcome to the totals.
    pub(super) fn count(&mut self, history: &History) {
        self.tally.add(history);
        if let Some((share, finding)) = self.method.share(&history.unit).zip(history.finding()) {
            let is_leaf = self.method.split(&history.unit, finding).is_empty();
            *self.share_done.get_or_insert(0.0) += if is_leaf { share } else { 0.0 };
        }
    }

    pub(super) fn give_credit(&mut self, Attempt { author, took, .. }: &Attempt) {
        self.authors.insert(self.authors.hasher().hash_one(author));
        let (units, time) = self.credit.entry(author.owner.clone()).or_default();
        (*units, *time) = (*units + 1, time.saturating_add(*took));
    }

    pub(super) fn may_have_work_of(&self, author: &Author) -> bool {
        self.authors.contains(&self.authors.hasher().hash_one(author))
    }

    /// Finishes the job if no unit is left.
    pub(super) fn settle(&mut self) {
        if !self.pending.is_empty() {
            return;
        }
        match self.tally.finish() {
            Ok(()) => {}
            Err(_) if !self.tally.is_all_confirmed() => {
                self.concern = self.concern.or(Some(Concern::Contradiction))
            }
            Err(error) => self.give_up(&error),
        }
    }

    pub(super) fn give_up(&mut self, cause: &dyn std::fmt::Display) {
        self.trouble = Some(format!(
            "job {} has no total, because {cause}; test this machine's memory, cancel the job and submit it again",
            self.id
        ));
    }

    /// The service that the job has had, counting leased units at the job's mean time.
    pub(super) fn service(&self, floor: f64) -> f64 {
        let promised = self.pending.leased() as f64 * self.tally.mean_seconds();
        self.usage.served.max(floor) + promised / f64::from(self.weight)
    }

    /// The unit that this worker would get. Copies come first, so that a wrong outcome is found early.
    pub(super) fn next_for(&self, worker: &Worker, roster: &Roster) -> Option<&UnitKey> {
        let (author, hash, bytes) = (&worker.heartbeat.author, self.job.hash(), self.method.needed_bytes());
        let is_new = |key: &UnitKey| {
            !worker.heartbeat.held.iter().any(|name| name.key == *key && name.job_hash == *hash.as_bytes())
        };
        let may_serve = |Wish { need, owners }: &Wish, is_neglected: bool| match need {
            _ if owners.contains(&author.owner) => false,
            Need::Ruling => author.is_coordinator(),
            // A bundle may take days, and a wrong outcome should be found now.
            Need::Check if worker.is_offline() => !roster.referee_fits(bytes),
            _ if !worker.is_referee() => true,
            Need::Check => is_neglected || !roster.has_owner_besides(owners, bytes),
            Need::Replica => false,
        };
        let fresh = || self.pending.next_fresh(is_new).filter(|_| !worker.is_referee());
        self.pending.next_copy(may_serve, is_new).or_else(fresh)
    }

    /// The unit, if it is worth this owner's time now.
    pub(super) fn wanted(&self, key: &UnitKey, owner: &str) -> Option<&Unit> {
        self.pending.open_to(key, owner).filter(|_| self.is_running())
    }

    pub(super) fn tick(&mut self, now: Now, lease_time: Duration, has_workers: bool) {
        let longest = self.usage.longest;
        self.pending.reclaim_overdue(
            now,
            lease_time.max(PATIENCE * longest),
            !longest.is_zero(),
            has_workers,
        );
        self.pending.note_neglect(now, lease_time);
    }

    fn waiting_for(&self, roster: &Roster) -> Option<String> {
        let bytes = self.method.needed_bytes();
        let referee_fits = roster.referee_fits(bytes);
        let is_stuck = |(wish, _, is_neglected): &(&Wish, usize, bool)| match wish.need {
            Need::Ruling => !referee_fits,
            Need::Check => !referee_fits && (*is_neglected || !roster.has_owner_besides(&wish.owners, bytes)),
            Need::Replica => !roster.has_owner_besides(&wish.owners, bytes),
        };
        let (Wish { need, owners }, ..) =
            self.pending.wishes().filter(is_stuck).max_by_key(|(_, units, _)| *units)?;
        let others = format!("a worker of an owner other than {}", owners.join(" and "));
        Some(match need {
            Need::Ruling => "a coordinator with more --memory, to settle a dispute".into(),
            Need::Check => format!("{others}, or a coordinator with more --memory, to check an outcome"),
            Need::Replica => format!(
                "{others}, since {} owners must agree; give one another token, or on loopback another --owner",
                self.replicas
            ),
        })
    }

    pub(super) fn status(&self, root: blake3::Hash, roster: &Roster, now: Now) -> JobStatus {
        let pending = &self.pending;
        JobStatus {
            weight: self.weight,
            replicas: self.replicas,
            units_unsettled: (pending.waiting_copies() + pending.leased_copies()) as u64,
            units_leased: pending.leased() as u64,
            units_waiting: pending.waiting_fresh() as u64,
            waiting_for: self.waiting_for(roster).filter(|_| self.is_running()),
            cores: if self.is_running() { self.usage.thread_seconds.per_second(now) } else { 0.0 },
            share_done: self.share_done,
            samples_kept: self.gallery.samples().len() as u64,
            ..self.tally.status(self.id, self.job.clone(), self.state(), root)
        }
    }
}

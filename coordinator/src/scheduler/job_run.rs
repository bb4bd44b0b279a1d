//! One job's unfinished units and running totals.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use leapcount_engine::{Backlog, Merger, Method};
use leapcount_shared::{
    Attempt, Job, JobId, JobState, JobStatus, Report, Sample, Session, Submission, Totals, Unit, UnitKey,
    Verdict,
};

use super::gallery::Gallery;
use super::share::Share;
use super::{Change, Now};

/// A worker's word on its time is believed up to this.
const LONGEST_UNIT: Duration = Duration::from_secs(7 * 24 * 3600);

/// A unit is overdue after this many times the job's longest so far.
const PATIENCE: u32 = 4;

struct Leased {
    unit: Unit,
    holder: Session,
    /// Since when the job has had nothing else to hand out.
    last_since: Option<Now>,
}

pub(crate) struct JobRun {
    pub(crate) id: JobId,
    pub(crate) job: Arc<Job>,
    pub(crate) gallery: Gallery,
    /// Why a job with no units left is not done.
    pub(crate) trouble: Option<String>,
    pub(super) share: Share,
    method: Arc<dyn Method>,
    weight: u32,
    max_samples: u32,
    /// What the operator asked for. Being done follows from the units, and is not stored.
    asked: JobState,
    backlog: Backlog,
    leased: BTreeMap<UnitKey, Leased>,
    merger: Box<dyn Merger>,
    final_totals: Option<Totals>,
    units_done: u64,
    share_done: Option<f64>,
    work: u128,
    took: Duration,
    longest: Duration,
}

impl JobRun {
    /// A job with no units yet.
    pub(crate) fn new(id: JobId, submission: Submission, asked: JobState, method: Arc<dyn Method>) -> Self {
        let Submission { job, weight, max_samples } = submission;
        Self {
            id,
            gallery: Gallery::new(job.puzzle(), max_samples),
            job: Arc::new(job),
            trouble: None,
            share: Share::default(),
            merger: method.merger(),
            method,
            weight,
            max_samples,
            asked,
            backlog: Backlog::default(),
            leased: BTreeMap::new(),
            final_totals: None,
            units_done: 0,
            share_done: None,
            work: 0,
            took: Duration::ZERO,
            longest: Duration::ZERO,
        }
    }

    pub(super) fn begin(
        id: JobId,
        submission: Submission,
        method: Arc<dyn Method>,
        changes: &mut Vec<Change>,
    ) -> Self {
        let mut run = Self::new(id, submission, JobState::Running, method);
        run.set_state(JobState::Running, changes);
        run.add_waiting(run.method.roots(), changes);
        run
    }

    /// Takes back a stored unit.
    pub(crate) fn restore(&mut self, unit: Unit, attempt: Option<&Attempt>) {
        match attempt {
            Some(attempt) => self.merge(&unit, attempt),
            None => self.backlog.push(unit),
        }
    }

    /// Finishes the job if no unit is left.
    pub(crate) fn settle(&mut self) {
        if self.backlog.is_empty() && self.leased.is_empty() {
            match self.merger.final_totals() {
                Ok(totals) => self.final_totals = Some(totals),
                Err(error) => {
                    self.trouble = Some(format!(
                        "job {} has no total, because {error}; cancel it and submit it again",
                        self.id
                    ));
                }
            }
        }
    }

    pub(crate) fn state(&self) -> JobState {
        match self.asked {
            _ if self.final_totals.is_some() => JobState::Done,
            JobState::Running if self.trouble.is_some() => JobState::Paused,
            asked => asked,
        }
    }

    pub(super) fn set_state(&mut self, state: JobState, changes: &mut Vec<Change>) {
        self.asked = state;
        let submission =
            Submission { job: (*self.job).clone(), weight: self.weight, max_samples: self.max_samples };
        changes.push(Change::Job { id: self.id, submission, state });
        if state != JobState::Running {
            self.backlog.extend(std::mem::take(&mut self.leased).into_values().map(|leased| leased.unit));
        }
    }

    pub(super) fn needed_bytes(&self) -> u64 {
        self.method.needed_bytes()
    }

    pub(super) fn waiting(&self) -> usize {
        self.backlog.len()
    }

    /// The service that the job has had, counting leased units at the job's mean time.
    pub(super) fn service(&self, floor: f64) -> f64 {
        let mean_seconds = (self.took.as_secs_f64() + 1.0) / (self.units_done + 1) as f64;
        self.share.served().max(floor) + self.leased.len() as f64 * mean_seconds / f64::from(self.weight)
    }

    pub(super) fn lease(&mut self, holder: Session) -> Option<UnitKey> {
        let unit = self.backlog.pop()?;
        let key = unit.key.clone();
        self.leased.insert(key.clone(), Leased { unit, holder, last_since: None });
        Some(key)
    }

    pub(super) fn adopt(&mut self, key: &UnitKey, holder: Session) -> bool {
        let unit = (self.state() == JobState::Running).then(|| self.backlog.remove(key)).flatten();
        unit.map(|unit| self.leased.insert(key.clone(), Leased { unit, holder, last_since: None })).is_some()
    }

    pub(super) fn keeps_lease(&self, key: &UnitKey, session: Session) -> bool {
        self.leased.get(key).is_some_and(|leased| leased.holder == session)
    }

    pub(super) fn release(&mut self, key: &UnitKey, session: Session) {
        if self.keeps_lease(key, session) {
            self.backlog.extend(self.leased.remove(key).map(|leased| leased.unit));
        }
    }

    /// Offers the job's last units to others if their holders are slow. The holders may go on.
    pub(super) fn reclaim_overdue(&mut self, now: Now, least_wait: Duration) {
        if self.backlog.is_empty() {
            let wait = least_wait.max(PATIENCE * self.longest);
            let overdue =
                self.leased.extract_if(.., |_, leased| now >= *leased.last_since.get_or_insert(now) + wait);
            self.backlog.extend(overdue.map(|(_, leased)| leased.unit));
        }
    }

    /// The unit that would be leased next.
    pub(super) fn next_key(&self) -> Option<&UnitKey> {
        self.backlog.peek()
    }

    /// The unit, if it is worth running now.
    pub(super) fn wanted(&self, key: &UnitKey) -> Option<&Unit> {
        self.unfinished(key).filter(|_| self.state() == JobState::Running)
    }

    fn unfinished(&self, key: &UnitKey) -> Option<&Unit> {
        self.leased.get(key).map(|leased| &leased.unit).or_else(|| self.backlog.get(key))
    }

    pub(super) fn accept(
        &mut self,
        report: Report,
        worker: &str,
        now: Now,
        changes: &mut Vec<Change>,
    ) -> Verdict {
        let Report { session, name, outcome, checksum, took } = report;
        let Some(unit) = self.unfinished(&name.key).filter(|_| !self.state().is_over()).cloned() else {
            return Verdict::NotNeeded;
        };
        let receipt = outcome.receipt();
        let checked = if receipt.checksum(&self.job, &unit) == checksum {
            self.method.check(&unit, &outcome).map_err(|rejection| rejection.to_string())
        } else {
            Err("its checksum does not match".into())
        };
        if let Err(reason) = checked {
            self.release(&name.key, session);
            return Verdict::Rejected(reason);
        }
        self.leased.remove(&unit.key);
        self.backlog.remove(&unit.key);
        let attempt = Attempt { receipt, checksum, worker: worker.into(), took: took.min(LONGEST_UNIT) };
        self.merge(&unit, &attempt);
        self.share.charge(attempt.took, self.weight, now);
        for path in outcome.samples {
            let entries = self.gallery.offer(Sample { unit: unit.key.clone(), path });
            changes.extend(entries.into_iter().map(|(class, sample)| Change::Sample {
                id: self.id,
                class,
                sample,
            }));
        }
        self.add_waiting(self.method.split(&unit, &outcome.finding), changes);
        changes.push(Change::Unit { id: self.id, unit, attempt: Some(attempt) });
        Verdict::Accepted
    }

    fn merge(&mut self, unit: &Unit, attempt: &Attempt) {
        self.merger.add(unit, &attempt.receipt.finding);
        if let Some(share) = self.method.share(unit) {
            let is_leaf = self.method.split(unit, &attempt.receipt.finding).is_empty();
            *self.share_done.get_or_insert(0.0) += if is_leaf { share } else { 0.0 };
        }
        self.units_done += 1;
        self.work += u128::from(attempt.receipt.finding.work);
        self.took += attempt.took;
        self.longest = self.longest.max(attempt.took);
    }

    fn add_waiting(&mut self, units: Vec<Unit>, changes: &mut Vec<Change>) {
        changes.extend(units.iter().map(|unit| Change::Unit {
            id: self.id,
            unit: unit.clone(),
            attempt: None,
        }));
        self.backlog.extend(units);
        self.settle();
    }

    pub(crate) fn status(&self, root: blake3::Hash, now: Now) -> JobStatus {
        JobStatus {
            id: self.id,
            job: self.job.clone(),
            state: self.state(),
            weight: self.weight,
            units_done: self.units_done,
            units_leased: self.leased.len() as u64,
            units_waiting: self.backlog.len() as u64,
            root,
            totals: self.final_totals.clone().unwrap_or_else(|| self.merger.totals_so_far()),
            work: self.work,
            core_seconds: self.took.as_secs_f64(),
            cores: if self.state() == JobState::Running { self.share.cores(now) } else { 0.0 },
            share_done: self.share_done,
            samples_kept: self.gallery.samples().len() as u64,
        }
    }
}

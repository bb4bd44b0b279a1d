//! Builds a job's state from its stored units, and withdraws on the way what cannot be trusted.
//!
//! It runs at start-up, after a quarantine and at a job's end, so a crash in between changes nothing. It
//! relies on keys sorting in tree order: a unit comes before all that was split from it.

use std::collections::HashSet;
use std::sync::Arc;

use leapcount_shared::{Attempt, History, Job, JobId, Sample, Unit, UnitKey};

use super::job_run::{JobRun, RebuildReason};
use super::quarantines::Quarantines;
use super::repairs::{Repairs, Step};
use crate::change::Change;

/// How many outcomes are checked at once while a job's total is impossible.
const SUSPECTS_AT_ONCE: usize = 4096;

pub(crate) struct Rebuild {
    run: JobRun,
    quarantines: Quarantines,
    /// How many more unconfirmed outcomes to mark for a check.
    suspects_left: usize,
    /// Units not yet seen that were split from a withdrawn outcome.
    orphans: HashSet<UnitKey>,
    /// Units whose counted outcome was withdrawn.
    overturned: HashSet<UnitKey>,
    steps: Vec<Step>,
}

impl Rebuild {
    /// Takes the settings of `run`, and none of its units.
    pub(crate) fn of(run: &JobRun, quarantines: &Quarantines) -> Self {
        Self {
            run: JobRun::new(run.id, run.submission(), run.asked, run.method.clone()),
            quarantines: quarantines.clone(),
            suspects_left: if run.rebuild_reason == Some(RebuildReason::Contradiction) {
                SUSPECTS_AT_ONCE
            } else {
                0
            },
            orphans: HashSet::new(),
            overturned: HashSet::new(),
            steps: Vec::new(),
        }
    }

    pub(crate) fn job(&self) -> (JobId, Arc<Job>) {
        (self.run.id, self.run.job.clone())
    }

    /// Takes each unit in key order. Returns the checksum of the outcome that counts from now on.
    pub(crate) fn add(&mut self, mut history: History) -> Option<blake3::Hash> {
        if self.orphans.remove(&history.unit.key) {
            if history.counted().is_some() {
                let withdrawn = self.overturn(&history);
                self.steps.push(Step { withdrawn, history: history.unit.into(), added: Vec::new() });
            }
            return None;
        }
        let mut step = self.strike_attempts(&mut history);
        if self.suspects_left > 0 && history.counted().is_some() && !history.is_confirmed() {
            self.suspects_left -= 1;
            history.is_spot_check = true;
            step.get_or_insert_default();
        }
        if let Some((withdrawn, added)) = step {
            added.iter().for_each(|unit| self.run.pending.push(unit.clone().into()));
            self.steps.push(Step { withdrawn, history: history.clone(), added });
        }
        self.run.count_stored(&history);
        history.attempts.iter().for_each(|attempt| self.run.give_credit(attempt));
        let checksum = history.counted().map(|attempt| attempt.checksum);
        if !history.is_settled(self.run.replicas) {
            self.run.pending.push(history);
        }
        checksum
    }

    /// Drops the losers of a dispute, and what only workers in quarantine found. If it drops any,
    /// it returns the parts that go with them, and those that take their place.
    fn strike_attempts(&mut self, history: &mut History) -> Option<(Vec<UnitKey>, Vec<Unit>)> {
        let winner = history.is_disputed().then(|| history.winner(self.run.replicas)).flatten();
        let stands = |attempt: &&Attempt| {
            let backs = |other: &Attempt| {
                other.checksum == attempt.checksum && !self.quarantines.contains(&other.author)
            };
            winner.is_none_or(|winner| winner == attempt.checksum) && history.attempts.iter().any(backs)
        };
        if history.attempts.iter().all(|attempt| stands(&attempt)) {
            return None;
        }
        let kept: Vec<Attempt> = history.attempts.iter().filter(stands).cloned().collect();
        let mut parts = Default::default();
        if kept.first().map(|attempt| attempt.checksum) != Some(history.attempts[0].checksum) {
            let withdrawn = self.overturn(history);
            let split = |attempt: &Attempt| self.run.method.split(&history.unit, &attempt.receipt.finding);
            parts = (withdrawn, kept.first().map(split).unwrap_or_default());
        }
        history.is_spot_check &= !kept.is_empty();
        history.attempts = kept;
        Some(parts)
    }

    /// Returns the keys of the units that were split from its counted outcome.
    fn overturn(&mut self, history: &History) -> Vec<UnitKey> {
        let parts =
            history.finding().into_iter().flat_map(|finding| self.run.method.split(&history.unit, finding));
        let keys: Vec<UnitKey> = parts.map(|part| part.key).collect();
        self.orphans.extend(keys.iter().cloned());
        self.overturned.insert(history.unit.key.clone());
        keys
    }

    /// Returns the job, and what makes the store agree with it.
    pub(crate) fn finish(mut self, samples: Vec<Sample>) -> (JobRun, Repairs) {
        let (id, mut dropped_samples) = (self.run.id, Vec::new());
        for sample in samples {
            if self.overturned.contains(&sample.unit) {
                let class = self.run.samples.class_of(&sample.path);
                dropped_samples.push(Change::Sample { id, class, sample: None });
            } else {
                self.run.samples.offer(sample);
            }
        }
        self.run.settle();
        (self.run, Repairs { id, dropped_samples, steps: self.steps })
    }
}

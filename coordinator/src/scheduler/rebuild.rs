//! Builds a job's state from its stored units, and withdraws on the way what cannot be trusted.
//!
//! It runs at start-up and after a quarantine, so a crash between the two changes nothing. It
//! relies on keys sorting in tree order: a unit comes before all that was split from it.

use std::collections::HashSet;

use leapcount_shared::{Attempt, History, Sample, Unit, UnitKey};

use super::job_run::{JobRun, RebuildReason};
use super::quarantines::Quarantines;
use crate::change::Change;

/// How many outcomes are checked at once while a job's total is impossible.
const SUSPECTS_AT_ONCE: usize = 4096;

pub(crate) struct Rebuild<'a> {
    run: JobRun,
    quarantines: &'a Quarantines,
    /// How many more unconfirmed outcomes to mark for a check.
    suspects_left: usize,
    /// Units not yet seen that were split from a withdrawn outcome.
    orphans: HashSet<UnitKey>,
    /// Units whose counted outcome was withdrawn.
    overturned: HashSet<UnitKey>,
    /// Units split from the outcomes that count in their place.
    replacements: Vec<Unit>,
    changes: Vec<Change>,
}

impl<'a> Rebuild<'a> {
    /// Takes the settings of `run`, and none of its units.
    pub(crate) fn of(run: &JobRun, quarantines: &'a Quarantines) -> Self {
        Self {
            run: JobRun::new(run.id, run.submission(), run.asked, run.method.clone()),
            quarantines,
            suspects_left: if run.rebuild_reason == Some(RebuildReason::Contradiction) {
                SUSPECTS_AT_ONCE
            } else {
                0
            },
            orphans: HashSet::new(),
            overturned: HashSet::new(),
            replacements: Vec::new(),
            changes: Vec::new(),
        }
    }

    /// Takes each unit in key order. Returns the checksum of the outcome that counts from now on.
    pub(crate) fn add(&mut self, mut history: History) -> Option<blake3::Hash> {
        let id = self.run.id;
        if self.orphans.remove(&history.unit.key) {
            self.overturn(&history);
            self.changes.push(Change::Withdrawn { id, key: history.unit.key });
            return None;
        }
        let mut is_changed = self.strike_attempts(&mut history);
        if self.suspects_left > 0 && history.counted().is_some() && !history.is_confirmed() {
            self.suspects_left -= 1;
            (history.is_spot_check, is_changed) = (true, true);
        }
        if is_changed {
            self.changes.push(Change::Unit { id, history: history.clone() });
        }
        self.run.count_stored(&history);
        history.attempts.iter().for_each(|attempt| self.run.give_credit(attempt));
        let checksum = history.counted().map(|attempt| attempt.checksum);
        if !history.is_settled(self.run.replicas) {
            self.run.pending.push(history);
        }
        checksum
    }

    /// Drops the losers of a dispute, and what only workers in quarantine found. Returns whether
    /// it dropped any.
    fn strike_attempts(&mut self, history: &mut History) -> bool {
        let winner = history.is_disputed().then(|| history.winner(self.run.replicas)).flatten();
        let stands = |attempt: &&Attempt| {
            let backs = |other: &Attempt| {
                other.checksum == attempt.checksum && !self.quarantines.contains(&other.author)
            };
            winner.is_none_or(|winner| winner == attempt.checksum) && history.attempts.iter().any(backs)
        };
        if history.attempts.iter().all(|attempt| stands(&attempt)) {
            return false;
        }
        let kept: Vec<Attempt> = history.attempts.iter().filter(stands).cloned().collect();
        if kept.first().map(|attempt| attempt.checksum) != Some(history.attempts[0].checksum) {
            self.overturn(history);
            let split = |attempt: &Attempt| self.run.method.split(&history.unit, &attempt.receipt.finding);
            self.replacements.extend(kept.first().map(split).unwrap_or_default());
        }
        history.is_spot_check &= !kept.is_empty();
        history.attempts = kept;
        true
    }

    fn overturn(&mut self, history: &History) {
        if let Some(finding) = history.finding() {
            self.orphans
                .extend(self.run.method.split(&history.unit, finding).into_iter().map(|unit| unit.key));
            self.overturned.insert(history.unit.key.clone());
        }
    }

    /// Returns the job, and the changes that make the store agree with it.
    pub(crate) fn finish(mut self, samples: Vec<Sample>) -> (JobRun, Vec<Change>) {
        for sample in samples {
            if self.overturned.contains(&sample.unit) {
                let class = self.run.samples.class_of(&sample.path);
                self.changes.push(Change::Sample { id: self.run.id, class, sample: None });
            } else {
                self.run.samples.offer(sample);
            }
        }
        self.run.add_fresh(self.replacements, &mut self.changes);
        self.run.settle();
        (self.run, self.changes)
    }
}

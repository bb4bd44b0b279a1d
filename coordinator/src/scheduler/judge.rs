//! What a reported outcome changes: it is checked, counted or compared, and may convict a worker.

use std::time::Duration;

use leapcount_shared::{Attempt, Author, History, Quarantine, Report, Sample, Verdict};

use super::job_run::JobRun;
use super::roster::Roster;
use super::trust::Trust;
use super::{Change, Now};

/// A worker's word on its time is believed up to this.
const LONGEST_UNIT: Duration = Duration::from_secs(7 * 24 * 3600);
/// No spot check is drawn while those that wait would take one thread this long, so that a job
/// does not end far ahead of its checks.
const MOST_CHECK_SECONDS: f64 = 60.0;
const WAITING_CHECKS: (f64, f64) = (4.0, 64.0);

pub(super) struct Judge<'a> {
    pub(super) run: &'a mut JobRun,
    pub(super) trust: &'a mut Trust,
    pub(super) roster: &'a Roster,
    pub(super) changes: &'a mut Vec<Change>,
    pub(super) now: Now,
}

impl Judge<'_> {
    /// Also returns the workers that the report shows to be wrong.
    pub(super) fn hear(mut self, report: Report) -> (Verdict, Vec<Quarantine>) {
        let Report { session, author, name, outcome, checksum, took } = report;
        let (run, key) = (&mut *self.run, &name.key);
        let Some(unit) = run.pending.open_to(key, &author.owner).filter(|_| !run.state().is_over()) else {
            return (Verdict::NotNeeded, Vec::new());
        };
        let receipt = outcome.receipt();
        // This proves nothing against the worker: its unit may have been withdrawn and cut anew.
        if receipt.checksum(&run.job, unit) != checksum {
            if run.pending.is_leased_to(key, session) {
                run.pending.release(key);
            }
            return (Verdict::Rejected("its checksum does not match".into()), Vec::new());
        }
        if let Err(rejection) = run.method.check(unit, &outcome) {
            let reason = format!("its outcome of unit {key} of job {} is impossible: {rejection}", run.id);
            let verdict = Verdict::Rejected(rejection.to_string());
            if author.is_coordinator() {
                run.give_up(&format_args!("this machine miscounts ({reason})"));
                return (verdict, Vec::new());
            }
            return (verdict, vec![Quarantine { author, reason }]);
        }
        let (mut history, leased_since) = run.pending.remove(key).expect("the unit is open");
        let attempt = Attempt { receipt, checksum, author, took: took.min(LONGEST_UNIT) };
        self.charge(&attempt, leased_since);
        let was_confirmed = history.is_confirmed();
        history.attempts.push(attempt);
        if history.attempts.len() == 1 {
            self.count_first(&mut history, outcome.samples);
        } else if !was_confirmed {
            self.run.tally.add_if_confirmed(&history);
        }
        let losers = self.losers(&history);
        self.changes.push(Change::Unit { id: self.run.id, history: history.clone() });
        // A disputed unit stays pending until the review that follows its losers' quarantine.
        if !history.is_settled(self.run.replicas) {
            self.run.pending.push(history);
        }
        self.run.settle();
        (Verdict::Accepted, losers)
    }

    fn charge(&mut self, attempt: &Attempt, leased_since: Option<Now>) {
        self.run.give_credit(attempt);
        let (usage, seconds) = (&mut self.run.usage, attempt.took.as_secs_f64());
        // A worker's word alone must not make others wait longer, nor starve the job.
        let watched = leased_since.map_or(Duration::ZERO, |since| self.now.saturating_sub(since));
        usage.longest = usage.longest.max(attempt.took.min(watched));
        usage.served += seconds.min(usage.longest.as_secs_f64().max(1.0)) / f64::from(self.run.weight);
        usage.thread_seconds.add(seconds, self.now);
    }

    fn count_first(&mut self, history: &mut History, samples: Vec<Vec<u32>>) {
        let Attempt { receipt, author, .. } = &history.attempts[0];
        let is_surprising = self.run.tally.is_surprising(&receipt.finding);
        history.is_spot_check =
            self.can_check(author) && (is_surprising || self.has_room() && self.trust.draw(author));
        let (id, run) = (self.run.id, &mut *self.run);
        run.count(history);
        for path in samples {
            let entries = run.gallery.offer(Sample { unit: history.unit.key.clone(), path });
            self.changes.extend(entries.into_iter().map(|(class, sample)| Change::Sample {
                id,
                class,
                sample,
            }));
        }
        run.add_fresh(run.method.split(&history.unit, &receipt.finding), self.changes);
    }

    fn can_check(&self, author: &Author) -> bool {
        let is_possible = self.roster.referee_fits(self.run.method.needed_bytes())
            || self
                .roster
                .has_owner_besides(std::slice::from_ref(&author.owner), self.run.method.needed_bytes());
        is_possible && self.trust.checks_spots() && self.run.replicas == 1 && !author.is_coordinator()
    }

    fn has_room(&self) -> bool {
        let most =
            (MOST_CHECK_SECONDS / self.run.tally.mean_seconds()).clamp(WAITING_CHECKS.0, WAITING_CHECKS.1);
        self.run.pending.waiting_copies() < most as usize
    }

    fn losers(&self, history: &History) -> Vec<Quarantine> {
        let Some(winner) = history.winner(self.run.replicas) else { return Vec::new() };
        let convict = |attempt: &Attempt| Quarantine {
            author: attempt.author.clone(),
            reason: format!(
                "others found another outcome of unit {} of job {}",
                history.unit.key, self.run.id
            ),
        };
        history.attempts.iter().filter(|attempt| attempt.checksum != winner).map(convict).collect()
    }
}

//! A job's running sums. The coordinator and the verifier both keep theirs here.

use std::sync::Arc;
use std::time::Duration;

use leapcount_methods::{Inconsistent, Merger, Method};
use leapcount_shared::{Finding, History, Job, JobId, JobOverview, JobState, JobStatus, Totals};

/// The sums of all outcomes that count, and of the confirmed ones alone.
pub struct Tally {
    computed: Box<dyn Merger>,
    confirmed: Box<dyn Merger>,
    final_totals: Option<Totals>,
    units_done: u64,
    units_confirmed: u64,
    work: u128,
    took: Duration,
}

impl Tally {
    /// The sums of no outcomes.
    pub fn new(method: &dyn Method) -> Self {
        Self {
            computed: method.merger(),
            confirmed: method.part_merger(),
            final_totals: None,
            units_done: 0,
            units_confirmed: 0,
            work: 0,
            took: Duration::ZERO,
        }
    }

    /// Adds the outcome that counts, if there is one.
    pub fn add(&mut self, history: &History) {
        let Some(attempt) = history.counted() else { return };
        self.computed.add(&history.unit, &attempt.receipt.finding);
        self.units_done += 1;
        self.work += u128::from(attempt.receipt.finding.work);
        self.took = self.took.saturating_add(attempt.took);
        self.add_if_confirmed(history);
    }

    /// For a unit that was not confirmed when it was last seen.
    pub fn add_if_confirmed(&mut self, history: &History) {
        if let Some(finding) = history.finding().filter(|_| history.is_confirmed()) {
            self.confirmed.add(&history.unit, finding);
            self.units_confirmed += 1;
        }
    }

    /// For when no unit is left.
    pub fn finish(&mut self) -> Result<(), Inconsistent> {
        self.final_totals = Some(self.computed.final_totals()?);
        Ok(())
    }

    /// Undoes [`Self::finish`].
    #[doc(hidden)]
    pub fn reopen(&mut self) {
        self.final_totals = None;
    }

    /// How many outcomes were added.
    pub fn units_done(&self) -> u64 {
        self.units_done
    }

    /// Whether [`Self::finish`] succeeded.
    pub fn is_finished(&self) -> bool {
        self.final_totals.is_some()
    }

    /// Whether it is finished, with the exact number of solutions.
    pub fn has_total(&self) -> bool {
        self.final_totals.as_ref().is_some_and(|totals| totals.total().is_some())
    }

    /// Whether every outcome that was added is confirmed.
    pub fn is_all_confirmed(&self) -> bool {
        self.units_confirmed == self.units_done
    }

    /// Whether a finding is so unlike those added that it should be run again.
    pub fn is_surprising(&self, finding: &Finding) -> bool {
        self.computed.is_surprising(finding)
    }

    /// A unit's mean time; one second until there are units.
    pub fn mean_seconds(&self) -> f64 {
        (self.took.as_secs_f64() + 1.0) / (self.units_done + 1) as f64
    }

    /// Adds the method's summaries to a status that began as [`Self::status`].
    pub fn overview(&self, status: JobStatus) -> JobOverview {
        let puzzle = status.job.puzzle();
        let summary = self.computed.summary(puzzle, &status.totals, self.is_finished());
        let confirmed = if self.is_all_confirmed() {
            summary.clone()
        } else {
            self.confirmed.summary(puzzle, &status.confirmed, false)
        };
        JobOverview::new(status, summary, confirmed)
    }

    /// The fields that the sums do not decide are those of a job at rest, for the caller to replace.
    pub fn status(&self, id: JobId, job: Arc<Job>, state: JobState, root: blake3::Hash) -> JobStatus {
        let totals = self.final_totals.clone().unwrap_or_else(|| self.computed.totals_so_far());
        JobStatus {
            id,
            job,
            state,
            root,
            confirmed: if self.is_all_confirmed() { totals.clone() } else { self.confirmed.totals_so_far() },
            totals,
            units_done: self.units_done,
            units_confirmed: self.units_confirmed,
            work: self.work,
            core_seconds: self.took.as_secs_f64(),
            weight: 1,
            replicas: 1,
            units_unsettled: 0,
            units_leased: 0,
            units_waiting: 0,
            waiting_for: None,
            cores: 0.0,
            samples_kept: 0,
            share_done: None,
        }
    }
}

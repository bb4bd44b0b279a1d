//! A coordinator's jobs and workers, with each job's result as its method tells it.

use leapcount_methods::{Confirmation, Outlook, Summary};

use crate::{JobStatus, OwnerStatus, Quarantine, Status, WorkerStatus};

/// Like a [`Status`], but it can show a job of any method, and it may grow.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overview {
    /// In the order of their ids.
    pub jobs: Vec<JobOverview>,
    /// The connected workers.
    pub workers: Vec<WorkerStatus>,
    /// Everyone whose outcomes the jobs keep.
    pub owners: Vec<OwnerStatus>,
    /// The workers that gave wrong outcomes.
    pub quarantined: Vec<Quarantine>,
    /// Why no work is being handed out, if something stops it.
    pub hold: Option<String>,
}

/// One job's state and its result.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JobOverview {
    /// Its state, units and effort.
    pub status: JobStatus,
    /// What its finished units give.
    pub summary: Summary,
    /// What its confirmed units give alone.
    pub confirmed: Summary,
}

impl Overview {
    /// Jobs with no coordinator around them, such as a ledger's.
    pub fn of_jobs(jobs: Vec<JobOverview>) -> Self {
        Self { jobs, ..Self::default() }
    }

    /// Whether no job will ever run again.
    pub fn all_over(&self) -> bool {
        self.jobs.iter().all(|job| job.status.state.is_over())
    }

    /// The share done of the least advanced job, if every unfinished job has one.
    pub fn least_share(&self) -> Option<f64> {
        let unfinished = self.jobs.iter().filter(|job| !job.status.state.is_over());
        let shares: Option<Vec<f64>> = unfinished.map(|job| Some(job.outlook()?.share_done)).collect();
        shares?.into_iter().reduce(f64::min)
    }
}

impl JobOverview {
    /// Takes the summaries that the job's mergers give, and adds how much is confirmed.
    pub fn new(status: JobStatus, summary: Summary, confirmed: Summary) -> Self {
        let confirmation = Confirmation::new(
            (&status.totals, status.units_done),
            (&status.confirmed, status.units_confirmed),
        );
        Self { summary: status.job.settings().with_confirmation(summary, &confirmation), status, confirmed }
    }

    /// How much is left. `None` for a job that is over or has no end, or where too little is known.
    /// The first call for a puzzle may take a fraction of a second.
    pub fn outlook(&self) -> Option<Outlook> {
        let JobStatus { job, state, totals, share_done, core_seconds, .. } = &self.status;
        (!state.is_over()).then(|| job.outlook(totals, *share_done, *core_seconds))?
    }

    /// For a method that finds solutions one by one.
    pub fn solutions_per_core_second(&self) -> Option<f64> {
        let JobStatus { job, totals, core_seconds, .. } = &self.status;
        job.settings()
            .solutions_listed(totals)
            .filter(|_| *core_seconds > 0.0)
            .map(|listed| listed / core_seconds)
    }
}

/// Summarises the job's totals, which is all that the first four methods have.
impl From<JobStatus> for JobOverview {
    fn from(status: JobStatus) -> Self {
        let [summary, confirmed] =
            [&status.totals, &status.confirmed].map(|totals| totals.summary(status.job.puzzle()));
        Self::new(status, summary, confirmed)
    }
}

impl From<Status> for Overview {
    fn from(Status { jobs, workers, owners, quarantined, hold }: Status) -> Self {
        Self { jobs: jobs.into_iter().map(JobOverview::from).collect(), workers, owners, quarantined, hold }
    }
}

impl From<Overview> for Status {
    fn from(Overview { jobs, workers, owners, quarantined, hold }: Overview) -> Self {
        Self { jobs: jobs.into_iter().map(|job| job.status).collect(), workers, owners, quarantined, hold }
    }
}

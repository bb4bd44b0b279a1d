//! What a coordinator says about its jobs and workers.

use std::sync::Arc;

use crate::{Author, Job, JobId, JobState, Path, Quarantine, Totals, UnitKey};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    pub jobs: Vec<JobStatus>,
    pub workers: Vec<WorkerStatus>,
    pub owners: Vec<OwnerStatus>,
    pub quarantined: Vec<Quarantine>,
    /// Why no work is being handed out, if something stops it.
    pub hold: Option<String>,
}

impl Status {
    pub fn all_over(&self) -> bool {
        self.jobs.iter().all(|job| job.state.is_over())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct JobStatus {
    pub id: JobId,
    pub job: Arc<Job>,
    pub state: JobState,
    pub weight: u32,
    pub replicas: u32,
    pub units_done: u64,
    /// Finished units that two owners, or the coordinator itself, computed.
    pub units_confirmed: u64,
    /// Finished units that need a further copy.
    pub units_unsettled: u64,
    pub units_leased: u64,
    /// Units that exist and wait for a worker. More are made as these finish.
    pub units_waiting: u64,
    pub root: blake3::Hash,
    pub totals: Totals,
    /// What the confirmed units give alone.
    pub confirmed: Totals,
    /// Set while no worker at hand can make the copies that the job needs.
    pub waiting_for: Option<String>,
    /// The sum of the outcomes' work.
    pub work: u128,
    /// The time that workers' threads spent on finished units.
    pub core_seconds: f64,
    /// How many threads the job has lately kept busy.
    pub cores: f64,
    pub samples_kept: u64,
    /// A forecast, from a method that can tell.
    pub share_done: Option<f64>,
}

impl JobStatus {
    /// For a bound: whether confirmed outcomes alone reach it.
    pub fn is_proven(&self) -> Option<bool> {
        match (&self.totals, &self.confirmed) {
            (Totals::Bound(computed), Totals::Bound(confirmed)) => {
                Some(confirmed.at_least >= computed.at_least)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct WorkerStatus {
    pub author: Author,
    pub threads: u32,
    pub units_leased: u64,
    /// Since this coordinator first heard from it.
    pub units_done: u64,
    pub units_per_minute: f64,
    pub seconds_since_seen: f64,
}

/// An owner's part in the outcomes that the jobs keep.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnerStatus {
    pub name: String,
    pub units_done: u64,
    pub core_seconds: f64,
}

/// A solution that a job keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub unit: UnitKey,
    pub path: Path,
}

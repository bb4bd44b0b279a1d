//! What a coordinator says about its jobs and workers.

use std::sync::Arc;

use crate::{Job, JobId, JobState, Path, Totals, UnitKey};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    pub jobs: Vec<JobStatus>,
    pub workers: Vec<WorkerStatus>,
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
    pub units_done: u64,
    pub units_leased: u64,
    /// Units that exist and wait for a worker. More are made as these finish.
    pub units_waiting: u64,
    pub root: blake3::Hash,
    pub totals: Totals,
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

#[derive(Clone, Debug, PartialEq)]
pub struct WorkerStatus {
    pub name: String,
    pub threads: u32,
    pub units_leased: u64,
    /// Since this coordinator first heard from it.
    pub units_done: u64,
    pub seconds_since_seen: f64,
}

/// A solution that a job keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub unit: UnitKey,
    pub path: Path,
}

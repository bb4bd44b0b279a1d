//! What a coordinator says about its jobs and workers.

use std::sync::Arc;

use crate::{Author, Job, JobId, JobState, Path, Quarantine, Totals, UnitKey};

/// A coordinator's jobs and workers. [`Overview`](crate::Overview) also has each job's summary.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// In the order of their ids.
    pub jobs: Vec<JobStatus>,
    /// The connected workers.
    pub workers: Vec<WorkerStatus>,
    /// Everyone whose outcomes the jobs keep.
    pub owners: Vec<OwnerStatus>,
    /// The workers that gave wrong outcomes.
    pub quarantined: Vec<Quarantine>,
    /// Why no work is being handed out, if something stops it.
    pub hold: Option<String>,
}

impl Status {
    /// Whether no job will ever run again.
    pub fn all_over(&self) -> bool {
        self.jobs.iter().all(|job| job.state.is_over())
    }
}

/// One job's state, units and effort.
#[derive(Clone, Debug, PartialEq)]
pub struct JobStatus {
    /// Its number in its database.
    pub id: JobId,
    /// What it counts, and how.
    pub job: Arc<Job>,
    /// Whether it is being worked on.
    pub state: JobState,
    /// Its share of the workers' time, against the other jobs' weights.
    pub weight: u32,
    /// How many owners must agree on each outcome.
    pub replicas: u32,
    /// Units that have an outcome.
    pub units_done: u64,
    /// Finished units that two owners, or the coordinator itself, computed.
    pub units_confirmed: u64,
    /// Finished units that need a further copy.
    pub units_unsettled: u64,
    /// Units that workers or bundles hold.
    pub units_leased: u64,
    /// Units that exist and wait for a worker. More are made as these finish.
    pub units_waiting: u64,
    /// The hash over all outcomes that count.
    pub root: blake3::Hash,
    /// What the finished units say about the number of solutions.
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
    /// How many solutions it keeps.
    pub samples_kept: u64,
    /// A forecast, from a method that can tell.
    pub share_done: Option<f64>,
}

impl JobStatus {
    /// False for a job whose method counts something else, and leaves its totals at "at least 0".
    pub fn speaks_of_solutions(&self) -> bool {
        !self.job.has_later_settings() || self.totals != Totals::unknown()
    }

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

/// One connected worker.
#[derive(Clone, Debug, PartialEq)]
pub struct WorkerStatus {
    /// Its name and its owner.
    pub author: Author,
    /// The threads that it offers.
    pub threads: u32,
    /// The units that it holds.
    pub units_leased: u64,
    /// Since this coordinator first heard from it.
    pub units_done: u64,
    /// Its recent pace.
    pub units_per_minute: f64,
    /// The time since it last asked for work.
    pub seconds_since_seen: f64,
}

/// An owner's part in the outcomes that the jobs keep.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OwnerStatus {
    /// The owner's name.
    pub name: String,
    /// Its outcomes, copies included.
    pub units_done: u64,
    /// The time that they took.
    pub core_seconds: f64,
}

/// A solution that a job keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    /// The unit that found it.
    pub unit: UnitKey,
    /// Its cells, in the order of their numbers.
    pub path: Path,
}

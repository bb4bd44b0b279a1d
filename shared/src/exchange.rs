//! What workers and the coordinator tell each other.

use std::time::Duration;

use crate::{Author, Job, JobId, Outcome, Unit, UnitKey};

/// Names one worker process.
pub type Session = u64;

/// Names a unit in any database.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitName {
    pub job_hash: [u8; 32],
    pub key: UnitKey,
}

/// All that a worker says about itself, each time it asks for work.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Heartbeat {
    pub session: Session,
    pub author: Author,
    pub threads: u32,
    /// The bytes that its units may use together.
    pub memory: u64,
    pub held: Vec<UnitName>,
    pub exit_when_done: bool,
    pub leaving: bool,
}

impl Heartbeat {
    pub const MAX_THREADS: u32 = 4096;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lease {
    pub name: UnitName,
    pub body: Vec<u8>,
}

/// How a worker's holdings should change.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Orders {
    pub leases: Vec<Lease>,
    pub cancel: Vec<UnitName>,
    pub all_done: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub session: Session,
    pub author: Author,
    pub name: UnitName,
    pub outcome: Outcome,
    pub checksum: blake3::Hash,
    pub took: Duration,
}

impl Report {
    /// The session of an outcome that was computed offline.
    pub const FROM_BUNDLE: Session = 0;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    NotNeeded,
    Rejected(String),
}

/// Asks for units to run with no network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    /// The first running job, if `None`.
    pub job: Option<JobId>,
    pub owner: String,
    pub units: u32,
    /// How long they are kept from others.
    pub hold: Duration,
}

impl Checkout {
    pub const MAX_UNITS: u32 = 20_000;
    pub const LONGEST_HOLD: Duration = Duration::from_secs(30 * 24 * 3600);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bundle {
    pub job: Job,
    pub owner: String,
    pub units: Vec<BundledUnit>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BundledUnit {
    pub unit: Unit,
    /// It has an outcome already, so others have what was split from it.
    pub is_copy: bool,
}

/// A job, and the settings that do not change its units.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Submission {
    pub job: Job,
    /// Jobs share the workers' time in proportion to this.
    pub weight: u32,
    pub max_samples: u32,
    /// How many owners must agree on each outcome.
    pub replicas: u32,
}

impl Submission {
    pub const MAX_WEIGHT: u32 = 1_000_000;
    pub const MAX_SAMPLES: u32 = 100_000;
    pub const MAX_REPLICAS: u32 = 5;

    pub fn check(&self) -> Result<(), String> {
        if (1..=Self::MAX_WEIGHT).contains(&self.weight)
            && self.max_samples <= Self::MAX_SAMPLES
            && (1..=Self::MAX_REPLICAS).contains(&self.replicas)
        {
            return Ok(());
        }
        Err(format!(
            "give a weight of 1 to {} and 1 to {} replicas, and keep at most {} samples",
            Self::MAX_WEIGHT,
            Self::MAX_REPLICAS,
            Self::MAX_SAMPLES
        ))
    }
}

//! Units and outcomes as every method has them. Only the method reads `body` and `detail`.

use std::fmt;
use std::sync::LazyLock;

use num_bigint::BigUint;

use crate::Job;
use leapcount_puzzle::{Cell, Path};

/// Names a unit within its job. Keys sort in tree order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitKey(pub Vec<u8>);

impl fmt::Display for UnitKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(out, "{byte:02x}"))
    }
}

/// One deterministic piece of a job.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    pub key: UnitKey,
    /// Advice to the scheduler: low ranks open up more work, high ranks finish it.
    pub rank: u64,
    pub body: Vec<u8>,
}

/// What running a unit established.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Finding {
    pub count: BigUint,
    /// Effort in the method's own steps, never in time, so that it too can be reproduced.
    pub work: u64,
    pub detail: Vec<u8>,
}

impl Finding {
    /// Reads a decimal count. The limit is above 256!, and keeps the reading quick.
    pub fn parse_count(text: &str) -> Option<BigUint> {
        (text.len() <= 1000 && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
    }
}

/// What running a unit gives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub finding: Finding,
    /// Solutions from inside the unit.
    pub samples: Vec<Path>,
}

impl Outcome {
    pub fn receipt(&self) -> Receipt {
        let sample_hashes = self.samples.iter().map(|sample| Receipt::hash_sample(sample)).collect();
        Receipt { finding: self.finding.clone(), sample_hashes }
    }
}

/// An outcome with its samples reduced to hashes. It is what is kept of every unit: the checksum
/// can still be verified when the samples themselves are past the job's cap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    pub finding: Finding,
    pub sample_hashes: Vec<blake3::Hash>,
}

impl Receipt {
    pub fn hash_sample(sample: &[Cell]) -> blake3::Hash {
        let bytes: Vec<u8> = sample.iter().flat_map(|cell| cell.to_le_bytes()).collect();
        blake3::derive_key("leapcount sample 1", &bytes).into()
    }

    /// Binds the outcome to its job and unit. docs/protocol.md lists the hashed bytes.
    pub fn checksum(&self, job: &Job, unit: &Unit) -> blake3::Hash {
        let Finding { count, work, detail } = &self.finding;
        static HASHER: LazyLock<blake3::Hasher> =
            LazyLock::new(|| blake3::Hasher::new_derive_key("leapcount outcome 1"));
        let mut hasher = HASHER.clone();
        let job_hash = job.hash();
        let fields: [&[u8]; 6] =
            [job_hash.as_bytes(), &unit.key.0, &unit.body, &count.to_bytes_le(), &work.to_le_bytes(), detail];
        let samples = self.sample_hashes.iter().map(|hash| hash.as_bytes().as_slice());
        for field in fields.into_iter().chain(samples) {
            hasher.update(&(field.len() as u64).to_le_bytes()).update(field);
        }
        hasher.finalize()
    }
}

//! What is kept of an outcome, and its checksum.

use std::sync::LazyLock;

use leapcount_puzzle::Cell;

use crate::{Finding, Job, Outcome, Unit};

impl Outcome {
    /// The outcome as it is kept.
    pub fn receipt(&self) -> Receipt {
        let sample_hashes = self.samples.iter().map(|sample| Receipt::hash_sample(sample)).collect();
        Receipt { finding: self.finding.clone(), sample_hashes }
    }
}

/// An outcome with its samples reduced to hashes. It is what is kept of every unit: the checksum
/// can still be verified when the samples themselves are past the job's cap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Receipt {
    /// What the unit established.
    pub finding: Finding,
    /// One for each of the outcome's samples.
    pub sample_hashes: Vec<blake3::Hash>,
}

impl Receipt {
    /// The hash that stands for a solution in a receipt.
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

//! Whole numbers of any size, each exactly as likely as the others.

use num_bigint::BigUint;

/// The same seed gives the same numbers everywhere.
pub struct RandomRanks(blake3::OutputReader);

impl RandomRanks {
    /// The stream is BLAKE3's, since a generator with 64 bits of state could not reach every solution.
    pub fn new(seed: u64) -> Self {
        Self(blake3::Hasher::new_derive_key("leapcount ranks 1").update(&seed.to_le_bytes()).finalize_xof())
    }

    /// From 0 to under `bound`, which is not 0.
    pub fn below(&mut self, bound: &BigUint) -> BigUint {
        let mut bytes = vec![0; bound.bits().div_ceil(8) as usize];
        loop {
            self.0.fill(&mut bytes);
            let number = BigUint::from_bytes_le(&bytes) >> (8 * bytes.len() as u64 - bound.bits());
            if number < *bound {
                return number;
            }
        }
    }
}

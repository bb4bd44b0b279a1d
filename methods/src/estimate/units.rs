//! The units of an estimate: numbered batches of seeded samples.

use serde::{Deserialize, Serialize};

use crate::encoding::{decode, encode};
use crate::{Finding, Magnitude, Unit, UnitKey};

/// The unit of the batch with this number.
pub fn batch_unit(batch: u64) -> Unit {
    Unit { key: UnitKey(batch.to_be_bytes().into()), rank: batch, body: Vec::new() }
}

/// A batch's number, or `None` if the unit is not a batch.
pub fn batch_of(unit: &Unit) -> Option<u64> {
    batch_in_key(&unit.key).filter(|_| unit.body.is_empty())
}

pub(super) fn batch_in_key(key: &UnitKey) -> Option<u64> {
    key.0.as_slice().try_into().ok().map(u64::from_be_bytes)
}

/// Sums over independent *draws*, each an unbiased estimate made from one or more samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    /// How many solutions were attempted.
    pub samples: u64,
    /// How many draws those made.
    pub draws: u64,
    /// The sum of the draws.
    pub sum: Magnitude,
    /// The sum of their squares.
    pub squares: Magnitude,
    /// The largest of them.
    pub largest: Magnitude,
}

impl Moments {
    /// Adds one draw that was made from this many samples.
    pub fn add_draw(&mut self, value: Magnitude, samples: u64) {
        self.pool(&Self { samples, draws: 1, sum: value, squares: value * value, largest: value });
    }

    /// Adds the draws of another batch.
    pub fn pool(&mut self, other: &Self) {
        self.samples = self.samples.strict_add(other.samples);
        self.draws = self.draws.strict_add(other.draws);
        self.sum = self.sum + other.sum;
        self.squares = self.squares + other.squares;
        if other.largest > self.largest {
            self.largest = other.largest;
        }
    }

    /// The sums as a batch's finding.
    pub fn to_finding(self) -> Finding {
        Finding { count: self.draws.into(), work: self.samples, detail: encode(&self) }
    }

    /// `None` if the finding is not a batch's sums.
    pub fn of(finding: &Finding) -> Option<Self> {
        let moments: Self = decode(&finding.detail)?;
        let is_valid = [moments.sum, moments.squares, moments.largest].iter().all(|value| value.is_valid());
        (is_valid && moments.draws <= moments.samples && moments.to_finding() == *finding).then_some(moments)
    }
}

//! The units of an estimate: numbered batches of seeded samples.

use serde::{Deserialize, Serialize};

use crate::encoding::{decode, encode};
use crate::{Finding, Magnitude, Unit, UnitKey};

/// A sampler's name stands for its exact bits. A changed sampler gets a new name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SamplerName {
    #[serde(rename = "beliefs-1")]
    Beliefs,
    #[serde(rename = "walk-1")]
    Walk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EstimateSettings {
    pub sampler: SamplerName,
    pub seed: u64,
    pub unit_samples: u64,
    /// `None` for a job that never ends.
    pub samples: Option<u64>,
}

impl EstimateSettings {
    const FIRST_BATCHES: u64 = 64;
    /// The number of unfinished batches doubles until it passes this.
    const WIDEST: u64 = 4096;

    /// Zero past the job's end.
    pub fn batch_samples(&self, batch: u64) -> u64 {
        let left = self.samples.unwrap_or(u64::MAX).saturating_sub(batch.saturating_mul(self.unit_samples));
        left.min(self.unit_samples)
    }

    /// The batches that are made when one finishes, or, after `None`, when the job begins. Every
    /// batch follows exactly one other or the beginning.
    pub fn batches_after(&self, finished: Option<u64>) -> impl Iterator<Item = u64> {
        let (first, count) = match finished {
            None => (0, Self::FIRST_BATCHES),
            Some(batch @ ..Self::WIDEST) => (2 * batch + Self::FIRST_BATCHES, 2),
            Some(batch) => (batch.saturating_add(Self::WIDEST + Self::FIRST_BATCHES), 1),
        };
        (first..first.saturating_add(count)).filter(|&batch| self.batch_samples(batch) > 0)
    }
}

pub fn batch_unit(batch: u64) -> Unit {
    Unit { key: UnitKey(batch.to_be_bytes().into()), rank: batch, body: Vec::new() }
}

pub fn batch_of(unit: &Unit) -> Option<u64> {
    unit.key.0.as_slice().try_into().ok().filter(|_| unit.body.is_empty()).map(u64::from_be_bytes)
}

/// Sums over independent *draws*, each an unbiased estimate made from one or more samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moments {
    pub samples: u64,
    pub draws: u64,
    pub sum: Magnitude,
    pub squares: Magnitude,
    pub largest: Magnitude,
}

impl Moments {
    pub fn add_draw(&mut self, value: Magnitude, samples: u64) {
        self.pool(&Self { samples, draws: 1, sum: value, squares: value * value, largest: value });
    }

    pub fn pool(&mut self, other: &Self) {
        self.samples += other.samples;
        self.draws += other.draws;
        self.sum = self.sum + other.sum;
        self.squares = self.squares + other.squares;
        if other.largest > self.largest {
            self.largest = other.largest;
        }
    }

    pub fn to_finding(self) -> Finding {
        Finding { count: self.draws.into(), work: self.samples, detail: encode(&self) }
    }

    pub fn of(finding: &Finding) -> Option<Self> {
        let moments: Self = decode(&finding.detail)?;
        let is_valid = [moments.sum, moments.squares, moments.largest].iter().all(|value| value.is_valid());
        (is_valid && moments.draws <= moments.samples && moments.to_finding() == *finding).then_some(moments)
    }
}

/// What an unbroken run of batches says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub seed: u64,
    pub moments: Moments,
}

impl Estimate {
    /// With fewer effective draws than this, the error is itself a poor estimate.
    const ENOUGH_DRAWS: f64 = 50.0;
    const LARGEST_FAIR_SHARE: f64 = 0.05;

    /// `None` if no sample reached a solution.
    pub fn mean(&self) -> Option<Magnitude> {
        let Moments { sum, draws, .. } = self.moments;
        (!sum.is_zero()).then(|| sum / (draws as f64).into())
    }

    /// One standard deviation of the mean, as a share of it. It is never less than the change
    /// that one more failed draw would make.
    pub fn relative_error(&self) -> Option<f64> {
        let draws = self.moments.draws as f64;
        let relative_variance = (draws / self.effective_draws()? - 1.0).max(0.0);
        Some((relative_variance / (draws - 1.0).max(1.0) + 1.0 / (draws * draws)).sqrt())
    }

    /// Whether a few samples carry so much of the weight that the error cannot be trusted.
    pub fn is_heavy_tailed(&self) -> bool {
        self.effective_draws().is_some_and(|draws| {
            draws < Self::ENOUGH_DRAWS
                || (self.moments.largest / self.moments.sum).to_f64() > Self::LARGEST_FAIR_SHARE
        })
    }

    fn effective_draws(&self) -> Option<f64> {
        let Moments { sum, squares, .. } = self.moments;
        (!sum.is_zero()).then(|| (sum * sum / squares).to_f64())
    }
}

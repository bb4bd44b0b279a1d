//! An estimate and its error, from the sums of its batches.

use super::units::Moments;
use crate::Magnitude;

/// What an unbroken run of batches says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The seed of its samples.
    pub seed: u64,
    /// The sums over its batches.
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

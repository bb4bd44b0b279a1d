//! Pilots: trial samples that tell how many a real estimate needs.

use std::sync::atomic::{AtomicBool, Ordering};

use leapcount_puzzle::Puzzle;

use super::kernel::Estimator;
use super::settings::{EstimateSettings, Sampling};
use super::totals::Estimate;
use super::units::Moments;
use crate::summary::numbers::counted;
use crate::{Error, Unsupported};

const FIRST_PILOT_SAMPLES: u64 = 64;
/// The pilot knows the variance well enough once its own error is this small.
const PILOT_ERROR: f64 = 0.02;
const LARGEST_PILOT_IN_UNITS: u64 = 128;
/// Covers the pilot's error in the variance.
const SAMPLE_MARGIN: f64 = 1.15;

/// Returns a function that adds as many samples again to a trial estimate, each time it is called.
/// Its samples are no part of any job, so a job may be planned on them without bias.
pub fn pilot(
    puzzle: &Puzzle,
    settings: EstimateSettings,
) -> Result<impl FnMut(&AtomicBool) -> Estimate + use<>, Unsupported> {
    pilot_of_any(puzzle, settings.into())
}

fn pilot_of_any(
    puzzle: &Puzzle,
    settings: Sampling,
) -> Result<impl FnMut(&AtomicBool) -> Estimate + use<>, Unsupported> {
    let estimator = Estimator::new(puzzle, settings)?;
    let mut moments = Moments::default();
    Ok(move |cancel: &AtomicBool| {
        let samples = moments.samples.max(FIRST_PILOT_SAMPLES);
        moments.pool(&estimator.sample("leapcount pilot 1", moments.samples, samples, cancel));
        Estimate { seed: settings.seed, moments }
    })
}

/// The samples after which one standard error should be `precision` of the estimate. Stopping when
/// the error looks small would bias the estimate, so a discarded pilot fixes the number beforehand.
pub fn samples_for_precision(
    puzzle: &Puzzle,
    settings: Sampling,
    precision: f64,
    cancel: &AtomicBool,
) -> Result<u64, Error> {
    let mut grow = pilot_of_any(puzzle, settings)?;
    loop {
        let trial = grow(cancel);
        if cancel.load(Ordering::Relaxed) {
            return Err(Error::Cancelled);
        }
        let (samples, error) = (trial.moments.samples, trial.relative_error());
        let is_sharp = error.is_some_and(|error| error <= PILOT_ERROR) && !trial.is_heavy_tailed();
        let is_largest = samples >= LARGEST_PILOT_IN_UNITS.saturating_mul(settings.unit_samples);
        if (is_sharp && samples >= settings.unit_samples) || is_largest {
            let factor = error.map_or(1.0, |error| SAMPLE_MARGIN * (error / precision) * (error / precision));
            let needed = samples.max((samples as f64 * factor) as u64);
            tracing::info!(
                "a pilot of {} asks for {}",
                counted(samples, "sample"),
                counted(needed, "sample")
            );
            return Ok(needed);
        }
    }
}

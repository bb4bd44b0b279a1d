//! Unbiased estimates by sequential importance sampling: it builds solutions at random, and weighs
//! each by one over its probability. A unit is a seeded batch of such samples. The error falls as
//! the square root of the time. docs/estimate.md explains the method.

pub(crate) mod batches;
pub(crate) mod certified;
mod forecast;
pub(crate) mod kernel;
mod settings;
pub(crate) mod summary;
pub(crate) mod tiling;
pub(crate) mod totals;
pub mod units;

use std::sync::Arc;

use leapcount_puzzle::Puzzle;

pub use self::certified::DEFAULT_RISK;
pub use self::forecast::pilot;
#[doc(hidden)]
pub use self::forecast::samples_for_precision;
use self::kernel::Estimator;
#[doc(hidden)]
pub use self::settings::Sampling;
use self::settings::{AnySampler, SAMPLER};
pub use self::settings::{EstimateSettings, SAMPLES, SamplerName, UNIT_SAMPLES, estimate_settings};
#[doc(hidden)]
pub use self::summary::at_risk as summary_at_risk;
pub use self::summary::{interval, warning};
use self::tiling::Batches;
pub use self::totals::Estimate;
use crate::flags::SEED;
use crate::{
    Crew, JobSettings, Method, MethodKind, MethodSettings, Outlook, TilingRule, Totals, Tuning, Unsupported,
};

/// The method's entry in the registry.
pub const METHOD: MethodKind = MethodKind::new::<Sampling>(
    "estimate",
    "Estimate",
    "An unbiased estimate",
    &[SAMPLES, SEED, SAMPLER, UNIT_SAMPLES],
)
.with_engines_up_to(2);

impl JobSettings for Sampling {
    fn choose(puzzle: &Puzzle, tuning: &Tuning, _: Crew<'_>) -> Result<Self, Unsupported> {
        settings::from_flags(puzzle, tuning)
    }

    fn engine(&self) -> u32 {
        if self.sampler == AnySampler::Beliefs2 || self.grows { 2 } else { 1 }
    }

    fn nearest_closed_settings(&self) -> Option<MethodSettings> {
        Some(MethodSettings::Estimate(self.nearest_closed()))
    }

    fn prepare(&self, puzzle: &Puzzle) -> Result<Arc<dyn Method>, Unsupported> {
        Ok(Arc::new(Estimator::new(puzzle, *self)?))
    }

    fn tiling<'a>(&self, _: &'a Puzzle) -> Box<dyn TilingRule + 'a> {
        Box::new(Batches::new(self.schedule(), units::Moments::of))
    }

    fn merger_checks_tiling(&self) -> bool {
        true
    }

    fn outlook(&self, _: &Puzzle, totals: &Totals, _: Option<f64>, core_seconds: f64) -> Option<Outlook> {
        Outlook::at_same_pace(totals.estimate()?.moments.samples as f64 / self.samples? as f64, core_seconds)
    }
}

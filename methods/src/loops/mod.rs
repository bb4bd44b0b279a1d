//! Samples the covers that are not solutions, because they have a spare loop. The exact number of
//! covers, less a certified lower bound on those, is a certified upper bound on the solutions. A unit
//! is a seeded batch, as in an estimate. docs/certifying.md explains the method.

mod kernel;
mod summary;
mod units;

use std::sync::Arc;

use leapcount_puzzle::Puzzle;
use serde::{Deserialize, Serialize};

use self::kernel::LoopSampler;
use self::units::CoverMoments;
use crate::estimate::batches::Schedule;
use crate::estimate::tiling::Batches;
use crate::estimate::{SAMPLES, Sampling, UNIT_SAMPLES};
use crate::flags::SEED;
use crate::{Crew, JobSettings, Method, MethodKind, TilingRule, Tuning, Unsupported};

/// The method's entry in the registry.
pub const METHOD: MethodKind = MethodKind::new::<LoopsSettings>(
    "loops",
    "Covers with loops",
    "Samples of the covers that are not solutions, for a certified upper bound",
    &[SAMPLES, SEED, UNIT_SAMPLES],
);

/// What decides the batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LoopsSettings {
    engine: u32,
    seed: u64,
    unit_samples: u64,
    samples: Option<u64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    grows: bool,
}

impl LoopsSettings {
    fn schedule(self) -> Schedule {
        Schedule { unit_samples: self.unit_samples, samples: self.samples, grows: self.grows }
    }
}

impl JobSettings for LoopsSettings {
    fn choose(puzzle: &Puzzle, tuning: &Tuning, crew: Crew<'_>) -> Result<Self, Unsupported> {
        let Sampling { seed, unit_samples, samples, grows, .. } = Sampling::choose(puzzle, tuning, crew)?;
        Ok(Self { engine: kernel::ENGINE, seed, unit_samples, samples, grows })
    }

    fn engine(&self) -> u32 {
        self.engine
    }

    fn prepare(&self, puzzle: &Puzzle) -> Result<Arc<dyn Method>, Unsupported> {
        Ok(Arc::new(LoopSampler::new(puzzle, *self)?))
    }

    fn tiling<'a>(&self, _: &'a Puzzle) -> Box<dyn TilingRule + 'a> {
        Box::new(Batches::new(self.schedule(), |finding| Some(CoverMoments::of(finding)?.all)))
    }

    fn merger_checks_tiling(&self) -> bool {
        true
    }
}

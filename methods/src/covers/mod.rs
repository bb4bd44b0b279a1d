//! A proven upper bound. A *cover* is a set of moves that visits every cell once, as one path and any
//! number of loops; for a closed puzzle, as loops only. Every solution is a cover, and a sweep counts
//! covers far faster than solutions, since it need not keep them in one piece. A unit is a slice of
//! that sweep. docs/certifying.md explains the method.

mod forecast;
mod kernel;
mod network;
mod settings;
mod summary;

use std::sync::Arc;
use std::time::Duration;

use leapcount_puzzle::Puzzle;

use self::kernel::CoverSweeps;
use self::network::CoverNetwork;
use self::settings::CoversSettings;
use crate::flags::{JOB_UNIT_BYTES, ORDER_SEED, UNIT_MEMORY};
use crate::slicing::tiling::EveryAnswer;
use crate::{Crew, Error, JobSettings, Magnitude, Method, MethodKind, Plan, TilingRule, Tuning, Unsupported};

const PLANNING_TIME: Duration = Duration::from_secs(10);

/// The method's entry in the registry.
pub const METHOD: MethodKind = MethodKind::new::<CoversSettings>(
    "covers",
    "Upper bound",
    "The exact number of covers, and so a proven upper bound",
    &[UNIT_MEMORY, ORDER_SEED],
)
.planned();

impl JobSettings for CoversSettings {
    fn choose(puzzle: &Puzzle, tuning: &Tuning, crew: Crew<'_>) -> Result<Self, Unsupported> {
        let unit_bytes = tuning.get(&UNIT_MEMORY)?.unwrap_or(JOB_UNIT_BYTES);
        let seed = tuning.get(&ORDER_SEED)?.unwrap_or_default();
        let order = kernel::first_order(&CoverNetwork::of(puzzle)?, unit_bytes, seed, crew)?;
        Ok(Self { engine: kernel::ENGINE, unit_bytes, order, unit_nanoseconds: None })
    }

    fn engine(&self) -> u32 {
        self.engine
    }

    fn prepare(&self, puzzle: &Puzzle) -> Result<Arc<dyn Method>, Unsupported> {
        Ok(Arc::new(self.sweeps(puzzle)?))
    }

    fn tiling<'a>(&self, _: &'a Puzzle) -> Box<dyn TilingRule + 'a> {
        Box::new(EveryAnswer::new(0..1))
    }

    fn core_seconds_in_advance(
        &self,
        puzzle: &Puzzle,
        limit: f64,
        crew: Crew<'_>,
    ) -> Result<Option<Magnitude>, Unsupported> {
        let sweeps = self.sweeps(puzzle)?;
        // The model overrates the cost of cuts, so a refusal rests on a trial.
        Ok(match sweeps.price(&sweeps.whole) * 1e-9 {
            rough if rough <= limit => Some(rough.into()),
            _ => forecast::plan(&sweeps, PLANNING_TIME, crew).map(|plan| plan.core_seconds),
        })
    }

    fn plan(&self, puzzle: &Puzzle, crew: Crew<'_>) -> Result<Plan, Error> {
        forecast::plan(&self.sweeps(puzzle)?, PLANNING_TIME, crew).ok_or(Error::Cancelled)
    }
}

impl CoversSettings {
    fn sweeps(&self, puzzle: &Puzzle) -> Result<CoverSweeps, Unsupported> {
        CoverSweeps::new(CoverNetwork::of(puzzle)?, self)
    }
}

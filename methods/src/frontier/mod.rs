//! Exact counting without listing: a sweep over the cells keeps, for each way that a solution can
//! cross the frontier, how many ways lead there. A unit is a slice of the sweep that fits its
//! memory. Time and memory grow with the frontier's width, and not with the number of solutions.
//! docs/frontier.md explains the method.

mod forecast;
pub(crate) mod kernel;
mod settings;
pub(crate) mod tiling;
pub mod units;

use std::sync::Arc;

use leapcount_puzzle::Puzzle;

pub use self::forecast::{SweepForecast, forecast_sweep};
use self::kernel::Frontier;
pub use self::kernel::frontier_settings;
pub use self::settings::FrontierSettings;
use self::settings::ORDER_SEED;
use self::tiling::Slices;
use crate::exact::countable;
use crate::flags::{JOB_UNIT_BYTES, UNIT_MEMORY};
use crate::{Crew, Error, JobSettings, Magnitude, Method, MethodKind, Plan, TilingRule, Tuning, Unsupported};

/// The method's entry in the registry.
pub const METHOD: MethodKind = MethodKind::new::<FrontierSettings>(
    "frontier",
    "Exact count by sweeping",
    "Exact, by a sweep that counts without listing",
    &[UNIT_MEMORY, ORDER_SEED],
)
.exact();

impl JobSettings for FrontierSettings {
    fn choose(puzzle: &Puzzle, tuning: &Tuning, crew: Crew<'_>) -> Result<Self, Unsupported> {
        let seed = tuning.get(&ORDER_SEED)?.unwrap_or_default();
        let unit_bytes = tuning.get(&UNIT_MEMORY)?.unwrap_or(JOB_UNIT_BYTES);
        frontier_settings(puzzle, seed, unit_bytes, crew).map(|(settings, _)| settings)
    }

    fn prepare(&self, puzzle: &Puzzle) -> Result<Arc<dyn Method>, Unsupported> {
        Ok(Arc::new(Frontier::new(countable(puzzle)?, self)?))
    }

    fn tiling<'a>(&self, _: &'a Puzzle) -> Box<dyn TilingRule + 'a> {
        Box::new(Slices::new(0..self.orders.len() as u16))
    }

    fn rough_core_seconds(&self, puzzle: &Puzzle) -> f64 {
        forecast::rough_core_seconds(puzzle, self)
    }

    fn core_seconds_in_advance(
        &self,
        puzzle: &Puzzle,
        limit: f64,
        crew: Crew<'_>,
    ) -> Result<Option<Magnitude>, Unsupported> {
        forecast::core_seconds_in_advance(puzzle, self, limit, crew).map(Some)
    }

    fn plan(&self, puzzle: &Puzzle, crew: Crew<'_>) -> Result<Plan, Error> {
        forecast::plan(puzzle, self, crew)
    }
}

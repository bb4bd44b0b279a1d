//! Exact counting without listing: a sweep over the cells keeps, for each way that a solution can
//! cross the frontier, how many ways lead there. A unit is a slice of the sweep that fits its
//! memory. Time and memory grow with the frontier's width, and not with the number of solutions.
//! docs/frontier.md explains the method.

pub(crate) mod engine1;
mod forecast;
pub(crate) mod kernel;
mod pace;
pub(crate) mod ranking;
mod settings;
pub(crate) mod terms;

use std::sync::Arc;
use std::time::Duration;

use leapcount_puzzle::Puzzle;

use self::engine1::DenseSweeps;
pub use self::engine1::forecast::SweepForecast;
pub use self::engine1::frontier_settings;
use self::engine1::tiling::Slices;
pub use self::engine1::units::{Cut, Slice};
use self::kernel::Sweeps;
pub use self::settings::FrontierSettings;
use crate::exact::{countable, fixed};
use crate::flags::{JOB_UNIT_BYTES, ORDER_SEED, UNIT_MEMORY};
use crate::forecast::ROUGHNESS;
use crate::slicing::tiling::EveryAnswer;
use crate::{
    Crew, Error, JobSettings, Magnitude, Method, MethodKind, Outlook, Plan, TilingRule, Totals, Tuning,
    Unsupported, UnsupportedKind,
};

const PLANNING_TIME: Duration = Duration::from_secs(12);
const QUICK_PLANNING_TIME: Duration = Duration::from_secs(2);
/// Before this share is done, the pace is that of cutting, and says nothing of the rest.
const LEAST_TELLING_SHARE: f64 = 0.002;

/// The method's entry in the registry.
pub const METHOD: MethodKind = MethodKind::new::<FrontierSettings>(
    "frontier",
    "Exact count by sweeping",
    "Exact, by a sweep that counts without listing",
    &[UNIT_MEMORY, ORDER_SEED],
)
.exact()
.with_engines_up_to(kernel::ENGINE);

impl JobSettings for FrontierSettings {
    fn choose(puzzle: &Puzzle, tuning: &Tuning, crew: Crew<'_>) -> Result<Self, Unsupported> {
        let seed = tuning.get(&ORDER_SEED)?.unwrap_or_default();
        kernel::new_settings(puzzle, seed, tuning.get(&UNIT_MEMORY)?.unwrap_or(JOB_UNIT_BYTES), crew)
    }

    fn engine(&self) -> u32 {
        self.engine
    }

    fn prepare(&self, puzzle: &Puzzle) -> Result<Arc<dyn Method>, Unsupported> {
        let method: Arc<dyn Method> = match self.engine {
            engine1::ENGINE => Arc::new(DenseSweeps::new(countable(puzzle)?, self)?),
            _ => Arc::new(self.sweeps(puzzle)?),
        };
        Ok(fixed::if_it_wraps(puzzle, method))
    }

    fn tiling<'a>(&self, puzzle: &'a Puzzle) -> Box<dyn TilingRule + 'a> {
        let terms = 0..self.orders.len() as u16;
        let rule: Box<dyn TilingRule> = match self.engine {
            engine1::ENGINE => Box::new(Slices::new(terms)),
            _ => Box::new(EveryAnswer::new(terms)),
        };
        fixed::tiling::if_it_wraps(puzzle, rule)
    }

    fn outlook(&self, _: &Puzzle, _: &Totals, share_done: Option<f64>, core_seconds: f64) -> Option<Outlook> {
        let is_telling = |share: &f64| *share >= LEAST_TELLING_SHARE || self.engine == engine1::ENGINE;
        Outlook::at_same_pace(share_done.filter(is_telling)?.min(1.0), core_seconds)
    }

    fn rough_core_seconds(&self, puzzle: &Puzzle) -> f64 {
        self.sweeps(puzzle).map_or(f64::INFINITY, |sweeps| sweeps.price * 1e-9)
    }

    fn core_seconds_in_advance(
        &self,
        puzzle: &Puzzle,
        limit: f64,
        crew: Crew<'_>,
    ) -> Result<Option<Magnitude>, Unsupported> {
        let sweeps = self.sweeps(puzzle)?;
        // Cuts multiply the model's error.
        let roughness =
            if forecast::fits_one_unit(&sweeps, crew)? { ROUGHNESS } else { ROUGHNESS * ROUGHNESS };
        Ok(Some(match sweeps.price * 1e-9 {
            rough if rough * roughness <= limit => rough.into(),
            _ => forecast::plan(&sweeps, self.unit_bytes, QUICK_PLANNING_TIME, crew).0.core_seconds,
        }))
    }

    fn plan(&self, puzzle: &Puzzle, crew: Crew<'_>) -> Result<Plan, Error> {
        let sweeps = self.sweeps(puzzle)?;
        forecast::fits_one_unit(&sweeps, crew)?;
        let (plan, _) = forecast::plan(&sweeps, self.unit_bytes, PLANNING_TIME, crew);
        if crew.is_cancelled() { Err(Error::Cancelled) } else { Ok(plan) }
    }
}

impl FrontierSettings {
    fn sweeps(&self, puzzle: &Puzzle) -> Result<Sweeps, Unsupported> {
        if self.engine == engine1::ENGINE {
            let text =
                "only `forecast_sweep` forecasts frontier engine 1; use that, or the settings of a new job";
            return Err(Unsupported::new(UnsupportedKind::Setting, text));
        }
        if self.engine != kernel::ENGINE {
            return Err(Unsupported::of_engine("frontier", self.engine));
        }
        Sweeps::new(puzzle, self)
    }
}

/// Forecasts the count of all solutions, in about this much time.
pub fn forecast_sweep(
    puzzle: &Puzzle,
    settings: &FrontierSettings,
    time: Duration,
    crew: Crew<'_>,
) -> Result<SweepForecast, Unsupported> {
    if settings.engine == engine1::ENGINE {
        return engine1::forecast::forecast_sweep(puzzle, settings, time, crew);
    }
    let (plan, slices) = forecast::plan(&settings.sweeps(puzzle)?, settings.unit_bytes, time, crew);
    Ok(SweepForecast {
        units: plan.units.to_f64(),
        core_seconds: plan.core_seconds.to_f64(),
        bytes: plan.memory_bytes,
        probes: slices.unwrap_or(1),
        is_extrapolated: slices.is_some(),
    })
}

//! Exact counting by depth-first search: it walks the tree of all ways to begin a path, and a unit
//! is an interval of that tree. The time grows with the number of solutions, and the memory does
//! not. docs/dfs.md explains the method.

mod forecast;
mod growing;
mod kernel;
mod settings;
mod tiling;
pub mod units;

use std::sync::Arc;

use leapcount_puzzle::Puzzle;
use num_traits::ToPrimitive;

pub use self::forecast::TreeSize;
use self::growing::GrowingDfs;
use self::kernel::Dfs;
use self::settings::GROWING_ENGINE;
pub use self::settings::{DfsSettings, UNIT_NODES, dfs_memory};
use self::tiling::{Intervals, OfAnyGeneration};
use crate::exact::{countable, fixed};
use crate::{
    Crew, Error, JobSettings, Method, MethodKind, Outlook, Plan, TilingRule, Totals, Tuning, Unsupported,
};

/// The method's entry in the registry.
pub const METHOD: MethodKind = MethodKind::new::<DfsSettings>(
    "dfs",
    "Exact count by search",
    "Exact, by depth-first search",
    &[UNIT_NODES],
)
.exact()
.with_engines_up_to(GROWING_ENGINE);

/// A search of more core-seconds than this would have over a million units of the first size.
const LONG_SEARCH_SECONDS: f64 = 2e6;

impl JobSettings for DfsSettings {
    fn choose(puzzle: &Puzzle, tuning: &Tuning, _: Crew<'_>) -> Result<Self, Unsupported> {
        Ok(match tuning.get(&UNIT_NODES)? {
            None if forecast::rough_core_seconds(puzzle) > LONG_SEARCH_SECONDS => {
                Self { engine: GROWING_ENGINE, ..Self::new(None) }
            }
            unit_nodes => Self::new(unit_nodes),
        })
    }

    fn engine(&self) -> u32 {
        self.engine
    }

    fn prepare(&self, puzzle: &Puzzle) -> Result<Arc<dyn Method>, Unsupported> {
        let search = Dfs::new(countable(puzzle)?, *self)?;
        let method: Arc<dyn Method> = match self.engine {
            GROWING_ENGINE => Arc::new(GrowingDfs::new(search, self.unit_nodes)),
            _ => Arc::new(search),
        };
        Ok(fixed::if_it_wraps(puzzle, method))
    }

    fn tiling<'a>(&self, puzzle: &'a Puzzle) -> Box<dyn TilingRule + 'a> {
        let rule: Box<dyn TilingRule> = match self.engine {
            GROWING_ENGINE => Box::new(OfAnyGeneration(Intervals::new(puzzle))),
            _ => Box::new(Intervals::new(puzzle)),
        };
        fixed::tiling::if_it_wraps(puzzle, rule)
    }

    fn solutions_listed(&self, totals: &Totals) -> Option<f64> {
        totals.exact()?.solutions.to_f64()
    }

    fn outlook(
        &self,
        puzzle: &Puzzle,
        totals: &Totals,
        _: Option<f64>,
        core_seconds: f64,
    ) -> Option<Outlook> {
        Some(TreeSize::remembered(puzzle)?.outlook(&totals.exact()?.solutions, core_seconds))
    }

    fn rough_core_seconds(&self, puzzle: &Puzzle) -> f64 {
        forecast::rough_core_seconds(puzzle)
    }

    fn plan(&self, puzzle: &Puzzle, crew: Crew<'_>) -> Result<Plan, Error> {
        forecast::plan(puzzle, self, crew)
    }
}

//! A proven lower bound that climbs: exact counts of ever larger subgraphs, each of which leaves
//! out some moves so that a sweep can finish it. A unit chooses a subgraph, or counts a slice of
//! one. docs/frontier.md explains the method.

mod covered;
mod engine1;
mod kernel;
mod moves;
mod settings;
mod subgraph;
pub(crate) mod summary;
mod tiling;
pub(crate) mod totals;
mod units;

use std::sync::Arc;

use leapcount_puzzle::Puzzle;

use self::engine1::SubgraphCounter;
pub use self::engine1::bound_settings;
use self::engine1::tiling::Rungs;
pub use self::engine1::units::Task;
use self::kernel::ImageCounter;
pub use self::settings::BoundSettings;
pub use self::subgraph::{LAST_RUNG, Subgraph};
use self::tiling::EveryRung;
pub use self::totals::LowerBound;
use crate::flags::{JOB_UNIT_BYTES, SEED, UNIT_MEMORY};
use crate::{Confirmation, Crew, JobSettings, Method, MethodKind, Summary, TilingRule, Tuning, Unsupported};

/// The method's entry in the registry.
pub const METHOD: MethodKind =
    MethodKind::new::<BoundSettings>("bound", "Lower bound", "A proven lower bound", &[SEED, UNIT_MEMORY])
        .with_engines_up_to(kernel::ENGINE);

impl JobSettings for BoundSettings {
    fn choose(puzzle: &Puzzle, tuning: &Tuning, _: Crew<'_>) -> Result<Self, Unsupported> {
        let unit_bytes = tuning.get(&UNIT_MEMORY)?.unwrap_or(JOB_UNIT_BYTES);
        let settings =
            Self { engine: kernel::ENGINE, seed: tuning.get(&SEED)?.unwrap_or_default(), unit_bytes };
        ImageCounter::new(puzzle, settings).map(|_| settings)
    }

    fn engine(&self) -> u32 {
        self.engine
    }

    fn prepare(&self, puzzle: &Puzzle) -> Result<Arc<dyn Method>, Unsupported> {
        Ok(match self.engine {
            engine1::ENGINE => Arc::new(SubgraphCounter::new(puzzle, *self)?),
            _ => Arc::new(ImageCounter::new(puzzle, *self)?),
        })
    }

    fn tiling<'a>(&self, _: &'a Puzzle) -> Box<dyn TilingRule + 'a> {
        match self.engine {
            engine1::ENGINE => Box::new(Rungs::new()),
            _ => Box::new(EveryRung::new(self.unit_bytes)),
        }
    }

    fn with_confirmation(&self, summary: Summary, confirmation: &Confirmation<'_>) -> Summary {
        let Some((computed, proven)) = confirmation.computed.counted().zip(confirmation.confirmed.counted())
        else {
            return summary;
        };
        summary::with_proof(
            summary,
            computed,
            proven,
            (confirmation.units_done > 0).then(|| confirmation.units()),
        )
    }
}

//! A proven lower bound that climbs: exact counts of ever larger subgraphs, each of which leaves
//! out some moves so that a sweep can finish it. A unit chooses a subgraph, or counts a slice of
//! one. docs/frontier.md explains the method.

mod kernel;
mod settings;
pub(crate) mod summary;
mod tiling;
pub(crate) mod totals;
pub mod units;

use std::sync::Arc;

use leapcount_puzzle::Puzzle;

use self::kernel::SubgraphCounter;
pub use self::kernel::bound_settings;
pub use self::settings::BoundSettings;
use self::tiling::Rungs;
pub use self::totals::LowerBound;
use crate::flags::{JOB_UNIT_BYTES, SEED, UNIT_MEMORY};
use crate::{Confirmation, Crew, JobSettings, Method, MethodKind, Summary, TilingRule, Tuning, Unsupported};

/// The method's entry in the registry.
pub const METHOD: MethodKind =
    MethodKind::new::<BoundSettings>("bound", "Lower bound", "A proven lower bound", &[SEED, UNIT_MEMORY]);

impl JobSettings for BoundSettings {
    fn choose(puzzle: &Puzzle, tuning: &Tuning, _: Crew<'_>) -> Result<Self, Unsupported> {
        let unit_bytes = tuning.get(&UNIT_MEMORY)?.unwrap_or(JOB_UNIT_BYTES);
        bound_settings(puzzle, tuning.get(&SEED)?.unwrap_or_default(), unit_bytes)
    }

    fn prepare(&self, puzzle: &Puzzle) -> Result<Arc<dyn Method>, Unsupported> {
        Ok(Arc::new(SubgraphCounter::new(puzzle, *self)?))
    }

    fn tiling<'a>(&self, _: &'a Puzzle) -> Box<dyn TilingRule + 'a> {
        Box::new(Rungs::new())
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

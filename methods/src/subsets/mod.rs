//! Exact counting by inclusion and exclusion over the subsets of the cells. Its time doubles with
//! each cell, but hardly depends on the moves, and it needs no memory. So it is the method for small
//! dense graphs, where a search has too many solutions and a sweep no narrow frontier. A unit is a
//! range of subsets. docs/subsets.md explains the method.

mod kernel;
mod tiling;
mod units;

use std::sync::Arc;
use std::time::Instant;

use leapcount_puzzle::Puzzle;
use serde::{Deserialize, Serialize};

use self::kernel::Subsets;
use self::tiling::EveryRange;
use self::units::{MOST_CELLS, free_cell_count, unit_count};
use crate::exact::fixed;
use crate::{
    Crew, Error, JobSettings, LocalError, Magnitude, Method, MethodKind, Plan, TilingRule, Tuning,
    Unsupported, UnsupportedKind,
};

const ENGINE: u32 = 1;
/// For each subset, and each pair of cells.
const ROUGH_SECONDS: f64 = 4e-10;

/// The method's entry in the registry.
pub const METHOD: MethodKind = MethodKind::new::<SubsetsSettings>(
    "subsets",
    "Exact count over subsets",
    "Exact, by inclusion and exclusion; for dense graphs of up to 24 vertices",
    &[],
)
.exact();

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SubsetsSettings {
    engine: u32,
}

impl JobSettings for SubsetsSettings {
    fn choose(puzzle: &Puzzle, _: &Tuning, _: Crew<'_>) -> Result<Self, Unsupported> {
        check_limits(puzzle).map(|()| Self { engine: ENGINE })
    }

    fn engine(&self) -> u32 {
        self.engine
    }

    fn prepare(&self, puzzle: &Puzzle) -> Result<Arc<dyn Method>, Unsupported> {
        if self.engine != ENGINE {
            return Err(Unsupported::of_engine(METHOD.name, self.engine));
        }
        check_limits(puzzle)?;
        Ok(fixed::added_to(puzzle, Arc::new(Subsets::new(puzzle))))
    }

    fn tiling<'a>(&self, puzzle: &'a Puzzle) -> Box<dyn TilingRule + 'a> {
        fixed::tiling::added_to(Box::new(EveryRange::new(puzzle)))
    }

    fn rough_core_seconds(&self, puzzle: &Puzzle) -> f64 {
        let cells = puzzle.cell_count();
        ((1 << free_cell_count(puzzle)) * cells * cells) as f64 * ROUGH_SECONDS
    }

    fn core_seconds_in_advance(
        &self,
        puzzle: &Puzzle,
        _: f64,
        _: Crew<'_>,
    ) -> Result<Option<Magnitude>, Unsupported> {
        Ok(Some(self.rough_core_seconds(puzzle).into()))
    }

    fn plan(&self, puzzle: &Puzzle, crew: Crew<'_>) -> Result<Plan, Error> {
        let (method, units, began) = (Subsets::new(puzzle), f64::from(unit_count(puzzle)), Instant::now());
        // The third of the way has as many cells in as out, like the mean unit.
        method.run(&method.roots()[units as usize / 3], crew.cancel).map_err(LocalError::from)?;
        Ok(Plan {
            units: (units + 1.0).into(),
            core_seconds: (units * began.elapsed().as_secs_f64()).into(),
            basis: "extrapolated from one unit, timed on this machine".into(),
            ..Plan::default()
        })
    }
}

fn check_limits(puzzle: &Puzzle) -> Result<(), Unsupported> {
    let refuse = |text: String| Err(Unsupported::new(UnsupportedKind::Puzzle, text));
    if puzzle.cell_count() > MOST_CELLS {
        refuse(format!("a count over subsets takes at most {MOST_CELLS} cells"))
    } else if puzzle.cell_count() > 2 && fixed::needs_search(puzzle) {
        refuse("a count over subsets takes no symmetric clues in mid-path".into())
    } else {
        Ok(())
    }
}

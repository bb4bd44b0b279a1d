//! A toy method, made only of public items: it counts the ways to write the first few numbers.
//! That is not a number of solutions, so all that it finds is in its summary.

mod kernel;
mod summary;
mod tiling;
mod units;

use std::sync::Arc;

use leapcount_methods::flags::whole_number;
use leapcount_methods::{
    Crew, Flag, JobSettings, Method, MethodKind, TilingRule, Tuning, Unsupported, UnsupportedKind,
};
use leapcount_shared::Puzzle;
use serde::{Deserialize, Serialize};

pub(crate) const METHOD: MethodKind =
    MethodKind::new::<Settings>("openings", "Openings", "The ways to begin a game", &[NUMBERS]);

const NUMBERS: Flag =
    Flag::new("numbers", "N", "How many numbers an opening has", whole_number).with_default("3");
const MOST_NUMBERS: u64 = 12;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    numbers: u64,
}

impl JobSettings for Settings {
    fn choose(_: &Puzzle, tuning: &Tuning, _: Crew<'_>) -> Result<Self, Unsupported> {
        Ok(Self { numbers: tuning.get(&NUMBERS)?.unwrap_or_default() })
    }

    fn prepare(&self, puzzle: &Puzzle) -> Result<Arc<dyn Method>, Unsupported> {
        if !(1..=MOST_NUMBERS).contains(&self.numbers) {
            let text = format!("an opening has 1 to {MOST_NUMBERS} numbers");
            return Err(Unsupported::new(UnsupportedKind::Setting, text).about(NUMBERS.name));
        }
        Ok(Arc::new(kernel::Openings { puzzle: puzzle.clone(), numbers: self.numbers as usize }))
    }

    fn tiling<'a>(&self, puzzle: &'a Puzzle) -> Box<dyn TilingRule + 'a> {
        Box::new(tiling::EveryCell { due: puzzle.cells() })
    }
}

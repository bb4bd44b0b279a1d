//! Unbiased estimates by sequential importance sampling. A *sample* builds a solution by random
//! choices, and weighs one over their probability, or zero if it fails. Each solution is reached in
//! one way only, so it adds exactly 1 to the mean weight. Four times the samples halve the error.
//!
//! ```text
//! outcome      probability   weight
//! solution A   1/2           2
//! solution B   1/4           4         mean weight: 2/2 + 4/4 + 0 = 2 solutions
//! dead end     1/4           0
//! ```
//!
//! | Read | For |
//! |---|---|
//! | `sampler.rs` | What a sampler must do |
//! | `walk.rs` | The simple sampler |
//! | `beliefs/` | The fast sampler |
//! | `finder.rs` | Samples that keep their solutions |
//! | `pool.rs` | Adding up batches without bias |
//!
//! This file joins them into a [`Method`], whose units are seeded batches.

mod beliefs;
mod finder;
mod pool;
mod sampler;
mod walk;

use std::sync::atomic::AtomicBool;

use crate::estimate::units::{Moments, batch_of, batch_unit};
use crate::{Finding, Magnitude, Outcome, Unit, UnitKey};
use leapcount_puzzle::Puzzle;

pub(crate) use self::beliefs::{Beliefs, Engine};
pub(crate) use self::finder::Finder;
pub(crate) use self::pool::Pool;
use self::sampler::Sampler;
use self::walk::Walk;
use super::batches::{MOST_DOUBLINGS, Schedule, leads_to};
use super::settings::{AnySampler, Sampling};
use super::totals::Estimate;
use crate::toolkit::EndClues;
use crate::{Merger, Method, Rejection, RunError, Unsupported, UnsupportedKind};

const MAX_CELLS: usize = 10_000;
const MAX_MOVES: usize = 100_000;
const MAX_UNIT_SAMPLES: u64 = 1 << 40;
/// A bound picks its subgraphs by rough counts, so this is part of its engine.
const ROUGH_SAMPLES: u64 = 8192;

/// A quick estimate that is the same on every machine; zero if no sample reaches a solution.
pub(crate) fn rough_count(puzzle: &Puzzle, clues: EndClues) -> Magnitude {
    let moments =
        Beliefs::new(puzzle, clues, Engine::Plain).sample([0; 32], ROUGH_SAMPLES, &AtomicBool::new(false));
    Estimate { seed: 0, moments }.mean().unwrap_or_default()
}

fn check_size(puzzle: &Puzzle) -> Result<(), Unsupported> {
    let (cells, moves) = (puzzle.cell_count(), puzzle.moves().count());
    if cells > MAX_CELLS || moves > MAX_MOVES {
        return Err(Unsupported::new(
            UnsupportedKind::Puzzle,
            format!(
                "this puzzle has {cells} cells and {moves} moves, and an estimate takes at most {MAX_CELLS} \
                 and {MAX_MOVES}; choose a smaller board"
            ),
        ));
    }
    Ok(())
}

pub(crate) fn check_limits(puzzle: &Puzzle, schedule: Schedule) -> Result<(), Unsupported> {
    check_size(puzzle)?;
    let most = MAX_UNIT_SAMPLES >> if schedule.grows { MOST_DOUBLINGS } else { 0 };
    if !(1..=most).contains(&schedule.unit_samples) || schedule.samples == Some(0) {
        return Err(Unsupported::new(
            UnsupportedKind::Setting,
            format!("give at least 1 sample, and 1 to {most} in a unit"),
        ));
    }
    Ok(())
}

/// Each purpose and index has random numbers of its own.
pub(crate) fn batch_key(purpose: &str, seed: u64, index: u64) -> [u8; 32] {
    blake3::derive_key(purpose, [seed.to_le_bytes(), index.to_le_bytes()].as_flattened())
}

/// Whether these can be the sums of so many samples.
pub(crate) fn check_moments(moments: Moments, expected_samples: u64) -> Result<(), Rejection> {
    let Moments { samples, draws, sum, squares, largest } = moments;
    if samples != expected_samples || !(1..=samples).contains(&draws) {
        return Err(Rejection("it has the wrong number of samples".into()));
    }
    // Any numbers that are not negative obey these, up to rounding.
    let at_most = |a: Magnitude, b: Magnitude| a <= b * 1.001.into();
    let is_possible = at_most(largest * largest, squares)
        && at_most(squares, largest * sum)
        && at_most(largest, sum)
        && at_most(sum * sum, squares * (draws as f64).into());
    if is_possible { Ok(()) } else { Err(Rejection("its sums contradict each other".into())) }
}

pub(crate) struct Estimator {
    seed: u64,
    schedule: Schedule,
    sampler: Box<dyn Sampler>,
}

impl Estimator {
    pub(crate) fn new(puzzle: &Puzzle, sampling: Sampling) -> Result<Self, Unsupported> {
        check_limits(puzzle, sampling.schedule())?;
        let sampler: Box<dyn Sampler> = match (sampling.sampler, EndClues::of(puzzle)) {
            (AnySampler::Walk, _) => Box::new(Walk::new(puzzle)),
            (AnySampler::Beliefs1, Some(clues)) => Box::new(Beliefs::new(puzzle, clues, Engine::Plain)),
            (AnySampler::Beliefs2, Some(clues)) => Box::new(Beliefs::new(puzzle, clues, Engine::Resampling)),
            (_, None) => {
                return Err(Unsupported::new(
                    UnsupportedKind::Puzzle,
                    "the beliefs sampler cannot keep clues in mid-path; use the walk sampler",
                )
                .about("sampler walk"));
            }
        };
        Ok(Self { seed: sampling.seed, schedule: sampling.schedule(), sampler })
    }

    pub(super) fn sample(&self, purpose: &str, index: u64, samples: u64, cancel: &AtomicBool) -> Moments {
        self.sampler.sample(batch_key(purpose, self.seed, index), samples, cancel)
    }
}

impl Method for Estimator {
    fn roots(&self) -> Vec<Unit> {
        self.schedule.batches_after(None).map(batch_unit).collect()
    }

    fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError> {
        let batch = batch_of(unit).ok_or(RunError::Malformed)?;
        let samples = self.schedule.batch_samples(batch);
        let moments = self.sample("leapcount batch 1", batch, samples, cancel);
        if moments.samples < samples {
            return Err(RunError::Cancelled);
        }
        Ok(Outcome { finding: moments.to_finding(), samples: Vec::new() })
    }

    fn check(&self, unit: &Unit, outcome: &Outcome) -> Result<(), Rejection> {
        let (Some(batch), Some(moments)) = (batch_of(unit), Moments::of(&outcome.finding)) else {
            return Err(Rejection("it is not a batch's sums".into()));
        };
        if !outcome.samples.is_empty() {
            return Err(Rejection("it has the wrong number of samples".into()));
        }
        check_moments(moments, self.schedule.batch_samples(batch))
    }

    fn split(&self, unit: &Unit, _: &Finding) -> Vec<Unit> {
        self.schedule
            .batches_after(Some(batch_of(unit).expect("the unit was checked")))
            .map(batch_unit)
            .collect()
    }

    fn may_lead_to(&self, unit: &Unit, key: &UnitKey) -> bool {
        leads_to(unit, key)
    }

    fn counts_in_order(&self) -> bool {
        true
    }

    fn merger(&self) -> Box<dyn Merger> {
        Box::new(Pool::new(self.seed))
    }

    fn part_merger(&self) -> Box<dyn Merger> {
        Box::new(Pool::of_confirmed(self.seed))
    }
}

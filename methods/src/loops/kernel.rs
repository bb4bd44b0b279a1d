//! Engine 1: the `beliefs` sampler, allowed to close loops. It builds a cover move by move, and weighs
//! it by one over its probability. The mean weight estimates all the numbered covers. The same mean,
//! with zero for each cover in one piece, estimates those that are not solutions. A sample costs about
//! as much as one of an estimate: a few passes over the moves.
//!
//! Closed tours of 2×4 by single steps have two covers, the ring and two squares, and 16 numberings.
//! Say that each is drawn half of the time. Every weight is then 2 × 16, so the first mean is 32 and
//! the second 16, which leaves the ring's 16 solutions.

use std::sync::atomic::AtomicBool;

use leapcount_puzzle::Puzzle;

use super::LoopsSettings;
use super::summary::CoverPools;
use super::units::CoverMoments;
use crate::estimate::batches::{Schedule, leads_to};
use crate::estimate::kernel::{Beliefs, Engine, Pool, batch_key, check_limits, check_moments};
use crate::estimate::units::{batch_of, batch_unit};
use crate::toolkit::EndClues;
use crate::{
    Finding, Merger, Method, Outcome, Rejection, RunError, Unit, UnitKey, Unsupported, UnsupportedKind,
};

/// Changes whenever the same unit would give other bytes. A stored job keeps its engine.
pub(super) const ENGINE: u32 = 1;

pub(super) struct LoopSampler {
    beliefs: Beliefs,
    seed: u64,
    schedule: Schedule,
}

impl LoopSampler {
    pub(super) fn new(puzzle: &Puzzle, settings: LoopsSettings) -> Result<Self, Unsupported> {
        if settings.engine != ENGINE {
            return Err(Unsupported::of_engine("loops", settings.engine));
        }
        check_limits(puzzle, settings.schedule())?;
        let Some(clues) = EndClues::of(puzzle) else {
            let text = "covers are sampled for 3 or more cells and no clues in mid-path";
            return Err(Unsupported::new(UnsupportedKind::Puzzle, text));
        };
        Ok(Self {
            beliefs: Beliefs::new(puzzle, clues, Engine::Covers),
            seed: settings.seed,
            schedule: settings.schedule(),
        })
    }
}

impl Method for LoopSampler {
    fn roots(&self) -> Vec<Unit> {
        self.schedule.batches_after(None).map(batch_unit).collect()
    }

    fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError> {
        let batch = batch_of(unit).ok_or(RunError::Malformed)?;
        let (key, samples) =
            (batch_key("leapcount loops 1", self.seed, batch), self.schedule.batch_samples(batch));
        let [all, with_loops] = self.beliefs.all_and_in_pieces(key, samples, cancel);
        if all.samples < samples {
            return Err(RunError::Cancelled);
        }
        Ok(Outcome { finding: CoverMoments { all, with_loops }.to_finding(), samples: Vec::new() })
    }

    fn check(&self, unit: &Unit, outcome: &Outcome) -> Result<(), Rejection> {
        let read =
            batch_of(unit).zip(CoverMoments::of(&outcome.finding)).filter(|_| outcome.samples.is_empty());
        let (batch, CoverMoments { all, with_loops }) =
            read.ok_or_else(|| Rejection::new("it is not a batch's sums"))?;
        if with_loops.sum > all.sum * 1.001.into() || with_loops.draws != all.draws {
            return Err(Rejection::new("its sums contradict each other"));
        }
        [all, with_loops]
            .into_iter()
            .try_for_each(|moments| check_moments(moments, self.schedule.batch_samples(batch)))
    }

    fn split(&self, unit: &Unit, _: &Finding) -> Vec<Unit> {
        let batch = batch_of(unit).expect("the unit was checked");
        self.schedule.batches_after(Some(batch)).map(batch_unit).collect()
    }

    fn may_lead_to(&self, unit: &Unit, key: &UnitKey) -> bool {
        leads_to(unit, key)
    }

    fn counts_in_order(&self) -> bool {
        true
    }

    fn merger(&self) -> Box<dyn Merger> {
        Box::new(CoverPools::of(|| Pool::new(self.seed)))
    }

    fn part_merger(&self) -> Box<dyn Merger> {
        Box::new(CoverPools::of(|| Pool::of_confirmed(self.seed)))
    }
}

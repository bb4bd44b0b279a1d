//! The fast sampler. A solution is a set of moves that gives every cell two, the path's ends one,
//! and closes no loop. It draws the ends, and then, cell by cell, the moves that each still needs,
//! with the odds that belief propagation gives them. All samples take the cells in the same order,
//! so sixteen of them share every instruction.
//!
//! | Read | For |
//! |---|---|
//! | `messages.rs` | Belief propagation, which gives the odds |
//! | `turns.rs` | The order of the cells, and which messages are refreshed when |
//! | `lanes/` | Arithmetic on sixteen samples at once, with masks for branches |
//! | `random.rs` | Choices whose probabilities are exact |
//! | `ends.rs` | Drawing a path's two ends |
//! | `prepared.rs` | All that is worked out once for a puzzle |
//! | `refreshing.rs`, `choice.rs` | One cell's messages, and its choice of moves |
//! | `resampling.rs` | Replacing poor samples by copies of good ones |
//! | `samples.rs`, `round.rs` | The state of sixteen samples, and taking them from start to finish |
//!
//! This file runs a batch of rounds, and `examples.rs` computes the worked examples.

mod choice;
mod ends;
#[cfg(test)]
mod examples;
mod lanes;
mod messages;
mod prepared;
mod random;
mod refreshing;
mod resampling;
mod round;
mod samples;
mod turns;

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};

use leapcount_puzzle::Cell;

use crate::Magnitude;
use crate::estimate::units::Moments;

use self::lanes::{LANES, LaneWork, Lanes, run_on_each_kind};
pub(crate) use self::prepared::{Beliefs, Engine};
use self::round::LaneSampler;
use super::sampler::Sampler;

/// A sample's weight, and its moves.
type Win = (Magnitude, Vec<[Cell; 2]>);

#[derive(Clone, Copy)]
struct Batch<'a> {
    beliefs: &'a Beliefs,
    key: [u8; 32],
    samples: u64,
    cancel: &'a AtomicBool,
    /// Where to keep the samples that reach a solution, if they are wanted.
    wins: Option<&'a RefCell<Vec<Win>>>,
}

impl LaneWork for Batch<'_> {
    /// Of all the samples, and of those in several pieces.
    type Output = [Moments; 2];

    #[inline(always)]
    fn run<L: Lanes>(self) -> [Moments; 2] {
        let mut sampler = LaneSampler::<L>::new(self.beliefs, self.key, self.wins.is_some());
        let [mut all, mut in_pieces] = [Moments::default(); 2];
        while all.samples < self.samples && !self.cancel.load(Ordering::Relaxed) {
            // A whole round is one draw, since resampling makes its samples depend on each other.
            let lanes = (self.samples - all.samples).min(LANES as u64);
            let scale = Magnitude::from(self.beliefs.numberings / lanes as f64);
            let [weight, weight_in_pieces] = sampler.round(lanes as usize);
            all.add_draw(weight * scale, lanes);
            in_pieces.add_draw(weight_in_pieces * scale, lanes);
            if let Some(wins) = self.wins {
                sampler.add_wins_to(&mut wins.borrow_mut());
            }
        }
        [all, in_pieces]
    }
}

impl Sampler for Beliefs {
    fn sample(&self, key: [u8; 32], samples: u64, cancel: &AtomicBool) -> Moments {
        self.all_and_in_pieces(key, samples, cancel)[0]
    }
}

impl Beliefs {
    /// The sums over all samples, and over those that have a spare loop. Only covers can have one.
    pub(crate) fn all_and_in_pieces(&self, key: [u8; 32], samples: u64, cancel: &AtomicBool) -> [Moments; 2] {
        let batch = Batch { beliefs: self, key, samples, cancel, wins: None };
        run_on_each_kind(batch).next().expect("every processor has the portable lanes")
    }

    /// The samples that reach a solution. Only the plain engine's are independent, and can be traced.
    pub(super) fn wins(&self, key: [u8; 32], samples: u64, cancel: &AtomicBool) -> Vec<Win> {
        assert_eq!(self.engine, Engine::Plain);
        let wins = RefCell::default();
        run_on_each_kind(Batch { beliefs: self, key, samples, cancel, wins: Some(&wins) }).next();
        wins.into_inner()
    }
}

#[cfg(test)]
mod tests {
    use leapcount_puzzle::{Board, Grid, Puzzle};

    use super::*;
    use crate::toolkit::EndClues;

    #[test]
    fn every_kind_of_lanes_gives_the_same_bits() {
        for (side, moves, closed) in
            [(10, "3,0+2,2", false), (8, "knight", true), (7, "wazir", false), (6, "king+knight", false)]
        {
            let board = Board::Grid(Grid::rectangle(side, side, moves.parse().unwrap()).unwrap());
            let puzzle = Puzzle::new(board, Vec::new(), closed).unwrap();
            for engine in [Engine::Plain, Engine::Resampling, Engine::Covers] {
                let beliefs = &Beliefs::new(&puzzle, EndClues::of(&puzzle).unwrap(), engine);
                let batch = Batch {
                    beliefs,
                    key: [side as u8; 32],
                    samples: 3001,
                    cancel: &AtomicBool::new(false),
                    wins: None,
                };
                let results: Vec<_> = run_on_each_kind(batch).collect();
                let [all, in_pieces] = results[0];
                assert!(!all.sum.is_zero() && in_pieces.sum.is_zero() != (engine == Engine::Covers));
                assert!(results.iter().all(|result| *result == results[0]), "{puzzle}, {engine:?}");
            }
        }
    }
}

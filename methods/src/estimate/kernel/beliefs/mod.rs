//! The fast sampler. A solution is a set of moves that gives every cell two, the path's ends one,
//! and closes no loop. It draws the ends, and then, cell by cell, the moves that each still needs,
//! with the odds that belief propagation gives them. All samples take the cells in the same order,
//! so sixteen of them share every instruction.
//!
//! | Read | For |
//! |---|---|
//! | `messages.rs` | Belief propagation, which gives the odds |
//! | `turns.rs` | The order of the cells, and which messages are refreshed when |
//! | `lanes.rs` | Arithmetic on sixteen samples at once, with masks for branches |
//! | `random.rs` | Choices whose probabilities are exact |
//! | `ends.rs` | Drawing a path's two ends |
//! | `prepared.rs` | All that is worked out once for a puzzle |
//! | `choice.rs` | One cell's choice of moves |
//! | `round.rs` | Sixteen samples from start to finish |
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
mod round;
mod turns;

use std::sync::atomic::{AtomicBool, Ordering};

use crate::Magnitude;
use crate::estimate::units::Moments;

use self::lanes::{LANES, LaneWork, Lanes, run_on_best_lanes};
pub(crate) use self::prepared::Beliefs;
use self::round::LaneSampler;
use super::sampler::Sampler;

struct Batch<'a, const ANY_COVER: bool> {
    beliefs: &'a Beliefs,
    key: [u8; 32],
    samples: u64,
    cancel: &'a AtomicBool,
}

impl<const ANY_COVER: bool> LaneWork for Batch<'_, ANY_COVER> {
    /// Of all the samples, and of those in several pieces.
    type Output = [Moments; 2];

    #[inline(always)]
    fn run<L: Lanes>(self) -> [Moments; 2] {
        let mut sampler = LaneSampler::<L, ANY_COVER>::new(self.beliefs, self.key);
        let [mut all, mut in_pieces] = [Moments::default(); 2];
        while all.samples < self.samples && !self.cancel.load(Ordering::Relaxed) {
            // A whole round is one draw, which keeps the scalar sums off the hot path.
            let lanes = (self.samples - all.samples).min(LANES as u64);
            let scale = Magnitude::from(self.beliefs.numberings / lanes as f64);
            all.add_draw(sampler.round(lanes as usize) * scale, lanes);
            if ANY_COVER {
                in_pieces.add_draw(sampler.weight_in_pieces() * scale, lanes);
            }
        }
        [all, in_pieces]
    }
}

impl Sampler for Beliefs {
    fn sample(&self, key: [u8; 32], samples: u64, cancel: &AtomicBool) -> Moments {
        run_on_best_lanes(Batch::<false> { beliefs: self, key, samples, cancel })[0]
    }
}

impl Beliefs {
    /// Draws covers, each weighed by its numberings: all of them, and those that have a spare loop.
    pub(crate) fn sample_covers(&self, key: [u8; 32], samples: u64, cancel: &AtomicBool) -> [Moments; 2] {
        run_on_best_lanes(Batch::<true> { beliefs: self, key, samples, cancel })
    }
}

#[cfg(test)]
mod tests {
    use leapcount_puzzle::{Board, Grid, Puzzle};

    use super::lanes::Portable;
    use super::*;
    use crate::toolkit::EndClues;

    #[test]
    fn the_portable_path_gives_the_same_bits() {
        for (side, moves, closed) in
            [(10, "3,0+2,2", false), (8, "knight", true), (5, "wazir", false), (6, "king+knight", false)]
        {
            let board = Board::Grid(Grid::rectangle(side, side, moves.parse().unwrap()).unwrap());
            let puzzle = Puzzle::new(board, Vec::new(), closed).unwrap();
            let beliefs = &Beliefs::new(&puzzle, EndClues::of(&puzzle).unwrap());
            let cancel = &AtomicBool::new(false);
            let (key, samples) = ([side as u8; 32], 3001);
            let [solutions, _] = Batch::<false> { beliefs, key, samples, cancel }.run::<Portable>();
            let covers = Batch::<true> { beliefs, key, samples, cancel }.run::<Portable>();
            assert!(!solutions.sum.is_zero() && !covers[1].sum.is_zero());
            assert_eq!(beliefs.sample(key, samples, cancel), solutions);
            assert_eq!(beliefs.sample_covers(key, samples, cancel), covers);
        }
    }
}

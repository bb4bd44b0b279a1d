//! The fast sampler. A solution is a set of moves that gives every cell two, the path's ends one,
//! and closes no loop. Cell by cell, it draws moves with the odds that belief propagation gives them.

mod ends;
mod lanes;
mod random;
mod round;
mod turns;

use std::sync::atomic::{AtomicBool, Ordering};

use crate::Magnitude;
use crate::estimate::units::Moments;
use leapcount_puzzle::Puzzle;

use self::ends::{Ends, settled_beliefs};
use self::lanes::{LANES, LaneWork, Lanes, run_on_best_lanes};
use self::round::LaneSampler;
use self::turns::TurnOrder;
use super::Sampler;
use crate::toolkit::EndClues;

pub(super) struct Beliefs {
    order: TurnOrder,
    /// The messages before anything is chosen.
    first_messages: Vec<f32>,
    /// `None` when the moves are to form one loop.
    ends: Option<Ends>,
    /// How many solutions each set of moves stands for.
    numberings: f64,
}

impl Beliefs {
    pub(super) fn new(puzzle: &Puzzle, clues: EndClues) -> Self {
        let order = TurnOrder::new(puzzle);
        let (is_loop, numberings) = match clues {
            EndClues::Loop { numberings } => (true, numberings),
            EndClues::Path { is_possible, .. } => (false, is_possible.into()),
        };
        let (first_messages, end_odds) = settled_beliefs(&order, is_loop);
        let ends = (!is_loop).then(|| Ends::new(puzzle, &order, &end_odds));
        Self { order, first_messages, ends, numberings: numberings.into() }
    }
}

struct Batch<'a> {
    beliefs: &'a Beliefs,
    key: [u8; 32],
    samples: u64,
    cancel: &'a AtomicBool,
}

impl LaneWork for Batch<'_> {
    type Output = Moments;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Moments {
        let mut sampler = LaneSampler::<L>::new(self.beliefs, self.key);
        let mut moments = Moments::default();
        while moments.samples < self.samples && !self.cancel.load(Ordering::Relaxed) {
            // A whole round is one draw, which keeps the scalar sums off the hot path.
            let lanes = (self.samples - moments.samples).min(LANES as u64);
            let scale = Magnitude::from(self.beliefs.numberings / lanes as f64);
            moments.add_draw(sampler.round(lanes as usize) * scale, lanes);
        }
        moments
    }
}

impl Sampler for Beliefs {
    fn sample(&self, key: [u8; 32], samples: u64, cancel: &AtomicBool) -> Moments {
        run_on_best_lanes(Batch { beliefs: self, key, samples, cancel })
    }
}

#[cfg(test)]
mod tests {
    use leapcount_puzzle::{Board, Grid};

    use super::lanes::Portable;
    use super::*;

    #[test]
    fn the_portable_path_gives_the_same_bits() {
        for (side, moves, closed) in
            [(10, "3,0+2,2", false), (8, "knight", true), (5, "wazir", false), (6, "king+knight", false)]
        {
            let board = Board::Grid(Grid::rectangle(side, side, moves.parse().unwrap()).unwrap());
            let puzzle = Puzzle::new(board, Vec::new(), closed).unwrap();
            let beliefs = &Beliefs::new(&puzzle, EndClues::of(&puzzle).unwrap());
            let cancel = &AtomicBool::new(false);
            let batch = || Batch { beliefs, key: [side as u8; 32], samples: 3001, cancel };
            let portable = batch().run::<Portable>();
            assert!(!portable.sum.is_zero());
            assert_eq!(run_on_best_lanes(batch()), portable);
        }
    }
}

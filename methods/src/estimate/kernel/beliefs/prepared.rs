//! What is worked out once for a puzzle, and read by every round.

use leapcount_puzzle::Puzzle;

use super::ends::Ends;
use super::messages::settled_beliefs;
use super::turns::TurnOrder;
use crate::toolkit::EndClues;

/// The tail is at most this share of the turns.
const TAIL_SHARE: f64 = 0.4;

/// Each gives its own bits, which stored jobs rely on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engine {
    /// `beliefs-1`. Its samples are independent, and its messages are divided exactly.
    Plain,
    /// `beliefs-2`.
    Resampling,
    /// The same, but it refuses no loop, and so draws covers.
    Covers,
}

pub(crate) struct Beliefs {
    pub(super) engine: Engine,
    pub(super) order: TurnOrder,
    /// The first turn of the *tail*, which is run twice. It causes over half of the variance, in
    /// a quarter of the time. It begins by resampling, or else it is empty.
    pub(super) tail: usize,
    /// The messages before anything is chosen.
    pub(super) first_messages: Vec<f32>,
    /// `None` when the moves are to form one loop.
    pub(super) ends: Option<Ends>,
    /// How many solutions each set of moves stands for.
    pub(super) numberings: f64,
}

impl Beliefs {
    pub(crate) fn new(puzzle: &Puzzle, clues: EndClues, engine: Engine) -> Self {
        let order = TurnOrder::new(puzzle, engine != Engine::Plain);
        let (is_loop, numberings) = match clues {
            EndClues::Loop { numberings } => (true, numberings),
            EndClues::Path { is_possible, .. } => (false, is_possible.into()),
        };
        let (first_messages, end_odds) = settled_beliefs(&order, is_loop);
        let ends = (!is_loop).then(|| Ends::new(puzzle, &order, &end_odds));
        let turns = order.turns.len();
        let mut late_turns = turns - (TAIL_SHARE * turns as f64) as usize..turns;
        let tail = late_turns.find(|&turn| !order.turns[turn].resampled.is_empty()).unwrap_or(turns);
        Self { engine, order, tail, first_messages, ends, numberings: numberings.into() }
    }
}

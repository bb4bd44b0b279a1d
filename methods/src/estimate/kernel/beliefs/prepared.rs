//! What is worked out once for a puzzle, and read by every round.

use leapcount_puzzle::Puzzle;

use super::ends::Ends;
use super::messages::settled_beliefs;
use super::turns::TurnOrder;
use crate::toolkit::EndClues;

pub(crate) struct Beliefs {
    pub(super) order: TurnOrder,
    /// The messages before anything is chosen.
    pub(super) first_messages: Vec<f32>,
    /// `None` when the moves are to form one loop.
    pub(super) ends: Option<Ends>,
    /// How many solutions each set of moves stands for.
    pub(super) numberings: f64,
}

impl Beliefs {
    pub(crate) fn new(puzzle: &Puzzle, clues: EndClues) -> Self {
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

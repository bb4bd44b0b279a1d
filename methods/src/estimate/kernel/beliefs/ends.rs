//! What is worked out once for a puzzle: the settled messages, and the odds of each pair of ends.

use leapcount_puzzle::Puzzle;

use super::random::ROLLS;
use super::round::MAX_ODDS;
use super::turns::TurnOrder;
use crate::toolkit::colours;

const SETTLING_PASSES: usize = 40;
/// The share of ends that is drawn evenly, in case the beliefs are wrong.
const EVEN_SHARE: f64 = 0.05;

/// Belief propagation on the whole board, with a path's ends as links to one extra cell. Returns
/// the messages, and each cell's odds of being an end.
pub(super) fn settled_beliefs(order: &TurnOrder, is_loop: bool) -> (Vec<f32>, Vec<f64>) {
    let odds = |one: f64, two: f64| (one / two.max(1e-12)).clamp(1.0 / f64::from(MAX_ODDS), MAX_ODDS.into());
    let mut messages = vec![0.5; order.links.len()];
    let mut end_odds = vec![1.0; order.cells.len()];
    for _ in 0..SETTLING_PASSES {
        let from_extra = if is_loop { 0.0 } else { 2.0 / end_odds.iter().sum::<f64>() };
        for (cell_links, end_odds) in order.cells.iter().zip(&mut end_odds) {
            let include = |(one, two): (f64, f64), message: &f64| (one + message, two + one * message);
            let (one, two) = messages[cell_links.links()].iter().fold((0.0, 0.0), include);
            *end_odds = odds(one, two);
            let (one, two) = include((one, two), &from_extra);
            for link in cell_links.links() {
                let others = one - messages[link];
                messages[order.links[link].back as usize] = odds(others, two - messages[link] * others);
            }
        }
    }
    (messages.into_iter().map(|message| message as f32).collect(), end_odds)
}

/// Cells, each with the end of its run of rolls.
struct CellRolls(Vec<(i32, i32)>);

impl CellRolls {
    fn new(odds: Vec<(usize, f64)>) -> Self {
        let (total, count) = (odds.iter().map(|(_, odds)| odds).sum::<f64>(), odds.len() as f64);
        let mut rolls = 0;
        let entry = |(cell, odds): (usize, f64)| {
            rolls += 1
                + (((1.0 - EVEN_SHARE) * odds / total + EVEN_SHARE / count)
                    * (f64::from(ROLLS) - count - 1.0)) as i32;
            (cell as i32, rolls)
        };
        Self(odds.into_iter().map(entry).collect())
    }

    fn draw(&self, roll: i32) -> Option<(i32, f32)> {
        let index = self.0.partition_point(|&(_, rolls)| rolls <= roll);
        let before = index.checked_sub(1).map_or(0, |before| self.0[before].1);
        self.0.get(index).map(|&(cell, rolls)| (cell, (rolls - before) as f32 / ROLLS as f32))
    }
}

pub(super) struct Ends([CellRolls; 2]);

impl Ends {
    pub(super) fn new(puzzle: &Puzzle, order: &TurnOrder, end_odds: &[f64]) -> Self {
        let length = puzzle.cell_count();
        let colours = colours(puzzle);
        // If every move changes colour, an odd path begins and ends on the commoner one.
        let commoner =
            colours.as_ref().map(|colours| 2 * colours.iter().filter(|&&colour| colour).count() > length);
        let can_end = |cell: usize| {
            length.is_multiple_of(2) || colours.as_ref().map(|colours| colours[cell]) == commoner
        };
        Self([0, length - 1].map(|position| {
            let clue = puzzle.clues().iter().find(|clue| clue.position() == position);
            let cells = (0..length)
                .filter(|&cell| can_end(cell) && clue.is_none_or(|clue| clue.cell as usize == cell));
            CellRolls::new(cells.map(|cell| (order.turn_of[cell], end_odds[order.turn_of[cell]])).collect())
        }))
    }

    /// A first and a last cell, and the probability of drawing them.
    pub(super) fn draw(&self, rolls: [i32; 2]) -> Option<([i32; 2], f32)> {
        let ((first, first_chance), (last, last_chance)) =
            self.0[0].draw(rolls[0]).zip(self.0[1].draw(rolls[1]))?;
        (first != last).then_some(([first, last], first_chance * last_chance))
    }
}

//! What is worked out once for a puzzle: the settled messages, and the odds of each pair of ends.

use leapcount_puzzle::Puzzle;

use super::random::ROLLS;
use super::turns::TurnOrder;
use crate::toolkit::colours;

/// The share of ends that is drawn evenly, in case the beliefs are wrong.
const EVEN_SHARE: f64 = 0.05;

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

//! Draws a path's first and last cell, each by one roll and a binary search.
//!
//! Each cell that can be an end gets a run of rolls: most by its odds, and a few evenly. Two cells
//! with odds 1 and 3 get 0.95 × 1/4 + 0.05/2 = 26.25% and 73.75%. The ends are drawn independently,
//! and a sample that draws one cell twice is lost.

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
            // At least one roll each; the scale leaves room for those.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rolls_follow_the_odds_but_for_an_even_share() {
        let rolls = CellRolls::new(vec![(0, 1.0), (1, 3.0)]);
        for (roll, cell, chance) in [(0, 0, 0.2625), (ROLLS / 2, 1, 0.7375)] {
            let drawn = rolls.draw(roll).unwrap();
            assert!(drawn.0 == cell && (drawn.1 - chance).abs() < 1e-5, "{drawn:?}");
        }
    }
}

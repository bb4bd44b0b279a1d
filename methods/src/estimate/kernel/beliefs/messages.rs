//! Belief propagation for the rule that every cell has two moves.
//!
//! A *message* from a cell to a neighbour is the odds of their move, judged from the cell's side:
//! the weight of meeting its need with that move, over the weight of meeting it without. A set of
//! moves weighs the product of the messages that came in along them. For a cell that needs two:
//!
//! ```text
//! came in   with that move   without it   sent back
//! 1         2 + 3            2 × 3        5/6
//! 2         1 + 3            1 × 3        4/3
//! 3         1 + 2            1 × 2        3/2
//! ```
//!
//! Two sums serve every link: that of the messages (6), and that of their products in pairs (11).
//! Then *with* is 6 - m, and *without* is 11 - m × *with*, so a pass is linear in the moves. The
//! odds only guide the sampler: poor ones widen its error, and never bias it.

use super::turns::TurnOrder;

/// A forced move's odds are infinite, so messages are capped.
pub(super) const MAX_ODDS: f32 = 256.0;
const SETTLING_PASSES: usize = 40;

/// Belief propagation on the whole board, with a path's ends as links to one extra cell. Returns
/// the messages, and each cell's odds of being an end.
pub(super) fn settled_beliefs(order: &TurnOrder, is_loop: bool) -> (Vec<f32>, Vec<f64>) {
    let odds = |one: f64, two: f64| (one / two.max(1e-12)).clamp(1.0 / f64::from(MAX_ODDS), MAX_ODDS.into());
    let mut messages = vec![0.5; order.links.len()];
    let mut end_odds = vec![1.0; order.cells.len()];
    for _ in 0..SETTLING_PASSES {
        // The extra cell shares out its two links among all the cells.
        let from_extra = if is_loop { 0.0 } else { 2.0 / end_odds.iter().sum::<f64>() };
        for (cell_links, end_odds) in order.cells.iter().zip(&mut end_odds) {
            // The weights of taking exactly one of the links, and exactly two.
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

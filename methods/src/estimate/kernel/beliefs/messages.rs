//! Belief propagation.

use super::turns::TurnOrder;

pub(super) const MAX_ODDS: f32 = 256.0;
const SETTLING_PASSES: usize = 40;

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

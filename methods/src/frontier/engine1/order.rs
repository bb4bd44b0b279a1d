//! Finds the order of a sweep, by annealing the model's count of states. The order decides the
//! cost by many powers of ten.
//!
//! Each round anneals four orders and keeps the best so far, with twice the moves of the round
//! before, up to a limit. The search ends when it has cost a few percent of the sweep that it has
//! found: an order of 6e9 states is worth 1e8 visits to an edge.

use super::adjacency::Adjacency;
use super::annealer::{Annealer, HEAT, Order};
use crate::Crew;
use crate::toolkit::Random;

/// The search stops once it has made one visit to an edge for this many of the model's states,
/// which is a few percent of the sweep's time.
const STATES_PER_VISIT: f64 = 60.0;
const MOST_VISITS: f64 = 3e8;
const MOST_MOVES_PER_VERTEX: usize = 100;
const ANNEALS_PER_ROUND: u64 = 4;

/// The same network and seed always give the same order.
pub(crate) fn find_order(network: &Adjacency, seed: u64, crew: Crew<'_>) -> Order {
    let annealer = Annealer::new(network);
    let visits_per_move =
        (2 * annealer.neighbours.iter().map(Vec::len).sum::<usize>() + network.len()) as f64;
    let mut best = Order { vertices: (0..network.len() as u16).collect(), states: f64::INFINITY };
    let (mut visits, mut moves) = (0.0, 2 * network.len());
    for round in 0.. {
        let attempts = crew.map((0..ANNEALS_PER_ROUND).collect(), |attempt| {
            let mut random = Random::new([seed, round, attempt]);
            // One attempt polishes the best order so far, and the rest start afresh.
            let is_polish = attempt == 0 && round > 0;
            let start = if is_polish { best.vertices.clone() } else { annealer.greedy(&mut random) };
            annealer.anneal(start, moves, if is_polish { HEAT / 3.0 } else { HEAT }, &mut random)
        });
        best = attempts
            .into_iter()
            .fold(best, |best, order| if order.states < best.states { order } else { best });
        visits += visits_per_move * (moves as u64 * ANNEALS_PER_ROUND) as f64;
        moves = (2 * moves).min(MOST_MOVES_PER_VERTEX * network.len());
        if visits * STATES_PER_VISIT > best.states || visits > MOST_VISITS || crew.is_cancelled() {
            break;
        }
    }
    annealer.free_slots(&mut best.vertices);
    best
}

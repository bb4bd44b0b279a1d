//! Chooses which moves to leave out, so that a sweep within a budget counts as many solutions as
//! it can. The choice is only a guess; the count is exact whatever it is.
//!
//! It anneals ln(solutions) - price × ln(states). The solutions are guessed from each cell's number
//! of moves, and the states come from the frontier's model. A step takes one random move out or
//! puts it back, and costs one pass over the edges. At the first price:
//!
//! ```text
//! a move between two cells with   is worth   so it goes if that divides the states by
//! 8 moves each                    0.29       1.2
//! 4 moves each                    0.94       1.8
//! ```
//!
//! Stored jobs recompute these choices, so no constant here can change without a new engine number.

use leapcount_puzzle::Cell;

use crate::Crew;
use crate::bound::moves::worth;
use crate::bound::subgraph::Subgraph;
use crate::frontier::engine1::adjacency::Adjacency;
use crate::frontier::engine1::annealer::{Annealer, HEAT, Order};
use crate::toolkit::Random;

/// Of the logarithm of the count, what a step may typically lose: `COLD`, and `HOT` more at full warmth.
const HOT: f64 = 0.25;
const COLD: f64 = 0.02;
/// Warmth falls to zero from 1, or from this if there is a good subgraph to start from and to keep.
const RESTART_WARMTH: f64 = 0.6;
/// The order is first annealed on the whole graph, for this many moves a vertex.
const FIRST_MOVES_PER_VERTEX: usize = 20;
/// After that, the order is improved once in this many steps.
const STEPS_PER_REORDER: usize = 8;

/// What the logarithm of the states costs at first, in the logarithm of the count.
const FIRST_PRICE: f64 = 1.6;
/// At each reorder the price rises if the states are over budget, and falls if not, so it drifts to
/// where the budget is just met.
const PRICE_RISE: f64 = 1.0005;
const PRICE_FALL: f64 = 0.9995;
/// The drift is slow, so each step also scales the price by the fourth root of the states over the
/// budget, within these limits.
const LEAST_PRICE_SCALE: f64 = 0.7;
const MOST_PRICE_SCALE: f64 = 1.5;

pub(super) struct SubgraphProblem<'a> {
    /// The whole puzzle, with no move left out.
    pub(super) network: &'a Adjacency,
    pub(super) moves: &'a [[Cell; 2]],
    pub(super) cells: usize,
    /// In the model's states.
    pub(super) budget: f64,
    /// How many steps it takes to cool.
    pub(super) steps: usize,
}

/// Anneals the moves and the order together, trading the guessed logarithm of the count against
/// that of the states. Results vary widely, so it is worth trying several times.
pub(super) fn anneal_subgraph(
    problem: &SubgraphProblem<'_>,
    start: Option<&Subgraph>,
    mut random: Random,
    crew: Crew<'_>,
) -> Subgraph {
    let &SubgraphProblem { network, moves, cells, budget, steps } = problem;
    let mut annealer = Annealer::new(network);
    let first_order = start.map_or_else(|| annealer.greedy(&mut random), |start| start.order.clone());
    let mut order = annealer.anneal(first_order, FIRST_MOVES_PER_VERTEX * network.len(), HEAT, &mut random);
    let mut left_out = vec![false; moves.len()];
    if order.states <= budget {
        annealer.free_slots(&mut order.vertices);
        return Subgraph::new(&left_out, order.vertices);
    }
    if let Some(start) = start {
        left_out = (0..moves.len()).map(|index| start.leaves_out(index)).collect();
        moves
            .iter()
            .zip(&left_out)
            .filter(|(_, is_out)| **is_out)
            .for_each(|(ends, _)| annealer.toggle(ends.map(|cell| cell as u16)));
        order = Order { states: annealer.states(&start.order), vertices: start.order.clone() };
    }
    // The vertices that close a path come after the cells, and their edges are not moves.
    let degree = |neighbours: &Vec<u16>| neighbours.partition_point(|&next| usize::from(next) < cells);
    let mut degrees: Vec<usize> = annealer.neighbours.iter().map(degree).collect();
    let worths: Vec<f64> = (0..=cells).map(worth).collect();
    let first_warmth = if start.is_some() { RESTART_WARMTH } else { 1.0 };
    let mut price = FIRST_PRICE;
    for step in (0..).take_while(|_| !crew.is_cancelled()) {
        // Past the last step it goes on, cold, until the rising price meets the budget.
        if step >= steps && order.states <= budget {
            break;
        }
        let warmth = first_warmth * (1.0 - step as f64 / steps as f64).max(0.0);
        if step % STEPS_PER_REORDER == 0 {
            order = annealer.anneal(order.vertices, 1, HEAT / 2.0 * warmth, &mut random);
            price *= if order.states > budget { PRICE_RISE } else { PRICE_FALL };
        }
        let index = random.below(moves.len());
        let ends = moves[index].map(|cell| cell as u16);
        let new_degrees = ends.map(|cell| {
            if left_out[index] { degrees[usize::from(cell)] + 1 } else { degrees[usize::from(cell)] - 1 }
        });
        let gain: f64 = ends
            .iter()
            .zip(new_degrees)
            .map(|(&cell, degree)| worths[degree] - worths[degrees[usize::from(cell)]])
            .sum();
        annealer.toggle(ends);
        let states = annealer.states(&order.vertices);
        let scaled_price =
            price * (order.states / budget).sqrt().sqrt().clamp(LEAST_PRICE_SCALE, MOST_PRICE_SCALE);
        let cost = scaled_price * libm::log(states / order.states);
        // Metropolis's rule: the loss that a step may make is exponentially distributed.
        let allowed_loss = -libm::log(1.0 - random.fraction()) * (COLD + HOT * warmth);
        if gain + allowed_loss > cost {
            (order.states, left_out[index]) = (states, !left_out[index]);
            ends.iter().zip(new_degrees).for_each(|(&cell, degree)| degrees[usize::from(cell)] = degree);
        } else {
            annealer.toggle(ends);
        }
    }
    annealer.free_slots(&mut order.vertices);
    Subgraph::new(&left_out, order.vertices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_worth_more_to_cells_with_few() {
        for (moves, expected, factor) in [(8, 0.29, 1.2), (4, 0.94, 1.8)] {
            let loss = 2.0 * (worth(moves) - worth(moves - 1));
            assert!((loss - expected).abs() < 0.005, "{loss}");
            assert!(((loss / FIRST_PRICE).exp() - factor).abs() < 0.05);
        }
    }
}

//! Chooses which moves to leave out, so that a sweep within a budget counts as many solutions as
//! it can. The choice is only a guess; the count is exact whatever it is.

use crate::bound::units::Subgraph;
use leapcount_puzzle::Cell;

use crate::Crew;
use crate::frontier::kernel::annealer::{Annealer, HEAT, Order};
use crate::frontier::kernel::network::Network;
use crate::toolkit::Random;

/// Of the logarithm of the count, what a step may typically lose at the start and at the end.
const HOT: f64 = 0.25;
const COLD: f64 = 0.02;
/// The order is improved once in this many steps.
const STEPS_PER_REORDER: usize = 8;
const FEW_MOVES_PENALTY: f64 = 1.5;

pub(super) struct SubgraphProblem<'a> {
    pub(super) network: &'a Network,
    pub(super) moves: &'a [[Cell; 2]],
    pub(super) cells: usize,
    /// In the model's states.
    pub(super) budget: f64,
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
    let mut order = annealer.anneal(first_order, 20 * network.len(), HEAT, &mut random);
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
    let degree = |neighbours: &Vec<u16>| neighbours.partition_point(|&next| usize::from(next) < cells);
    let mut degrees: Vec<usize> = annealer.neighbours.iter().map(degree).collect();
    let worths: Vec<f64> = (0..=cells).map(worth).collect();
    let first_warmth = if start.is_some() { 0.6 } else { 1.0 };
    let mut price = 1.6;
    for step in (0..).take_while(|_| !crew.is_cancelled()) {
        if step >= steps && order.states <= budget {
            break;
        }
        let warmth = first_warmth * (1.0 - step as f64 / steps as f64).max(0.0);
        if step % STEPS_PER_REORDER == 0 {
            order = annealer.anneal(order.vertices, 1, HEAT / 2.0 * warmth, &mut random);
            // The price of states drifts to where the budget is just met.
            price *= if order.states > budget { 1.0005 } else { 0.9995 };
        }
        let index = random.below(moves.len());
        let ends = moves[index].map(|cell| cell as u16);
        let changed = ends.map(|cell| {
            if left_out[index] { degrees[usize::from(cell)] + 1 } else { degrees[usize::from(cell)] - 1 }
        });
        let gain: f64 = ends
            .iter()
            .zip(changed)
            .map(|(&cell, degree)| worths[degree] - worths[degrees[usize::from(cell)]])
            .sum();
        annealer.toggle(ends);
        let states = annealer.states(&order.vertices);
        let luck = -libm::log(1.0 - random.fraction()) * (COLD + HOT * warmth);
        if gain + luck
            > price * (order.states / budget).sqrt().sqrt().clamp(0.7, 1.5) * libm::log(states / order.states)
        {
            (order.states, left_out[index]) = (states, !left_out[index]);
            ends.iter().zip(changed).for_each(|(&cell, degree)| degrees[usize::from(cell)] = degree);
        } else {
            annealer.toggle(ends);
        }
    }
    annealer.free_slots(&mut order.vertices);
    Subgraph::new(&left_out, order.vertices)
}

/// What a cell with this many moves adds to the logarithm of the count: Bethe's approximation,
/// less a penalty because cells with few moves constrain each other more than it knows.
fn worth(moves: usize) -> f64 {
    let moves = moves as f64;
    match moves {
        ..=2.0 => 20.0 * (moves - 2.0) - FEW_MOVES_PENALTY,
        _ => {
            libm::log(moves - 1.0) + (moves / 2.0 - 1.0) * libm::log(1.0 - 2.0 / moves)
                - FEW_MOVES_PENALTY / ((moves - 1.0) * (moves - 1.0))
        }
    }
}

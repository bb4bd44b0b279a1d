//! Chooses each rung's subgraph.
//!
//! The budgets are 4e6 states of the model, 1.6e7, 6.4e7 and so on. A rung anneals several
//! candidates that fit its budget, and the estimator picks the one with the most solutions. These
//! guesses decide how high the bound is, and never whether it holds.

mod annealing;

use self::annealing::{SubgraphProblem, anneal_subgraph};
use crate::Crew;
use crate::bound::moves::MoveSet;
use crate::bound::subgraph::Subgraph;
use crate::frontier::engine1::adjacency::Adjacency;
use crate::frontier::engine1::slices::Slicer;
use crate::toolkit::Random;

/// The model's states in the first rung, which takes a few hundredths of a second.
const FIRST_BUDGET: f64 = 4e6;
const BUDGET_GROWTH: f64 = 4.0;
/// A rung tries as many candidates as the square root of its budget over this, within the limits.
const STATES_PER_ATTEMPT: f64 = 5e7;
const LEAST_ATTEMPTS: f64 = 2.0;
const MOST_ATTEMPTS: f64 = 30.0;
/// Annealing steps for each of the puzzle's moves: so many, and more for each attempt of the rung.
const BASE_STEPS: usize = 300;
const STEPS_PER_ATTEMPT: usize = 50;

/// Whether a subgraph has a flag for each move, and an order that can be swept.
pub(super) fn fits(board: &MoveSet, subgraph: &Subgraph) -> bool {
    let network = board.solutions(|index| !subgraph.leaves_out(index)).network;
    subgraph.left_out.len() == board.moves.len().div_ceil(8)
        && Slicer::new(Adjacency::from(&network), &subgraph.order, None).is_some()
}

/// Makes more and better candidates for a larger count, and lets the estimator pick.
pub(super) fn choose(
    board: &MoveSet,
    seed: u64,
    rung: u16,
    before: Option<&Subgraph>,
    crew: Crew<'_>,
) -> Subgraph {
    let network = &Adjacency::from(&board.solutions(|_| true).network);
    let budget = (0..rung).fold(FIRST_BUDGET, |budget, _| budget * BUDGET_GROWTH);
    let attempts = (budget / STATES_PER_ATTEMPT).sqrt().clamp(LEAST_ATTEMPTS, MOST_ATTEMPTS) as usize;
    let steps = board.moves.len() * (BASE_STEPS + STEPS_PER_ATTEMPT * attempts);
    let problem =
        SubgraphProblem { network, moves: &board.moves, cells: board.puzzle.cell_count(), budget, steps };
    let (mut best, mut most) = (before.cloned(), None);
    for attempt in 0..attempts {
        let random = Random::new([seed, rung.into(), attempt as u64]);
        // Every other attempt begins from the best so far, and the rest begin afresh.
        let candidate = anneal_subgraph(&problem, best.as_ref().filter(|_| attempt % 2 == 0), random, crew);
        if !fits(board, &candidate) && !crew.is_cancelled() {
            continue;
        }
        if candidate.is_whole() || crew.is_cancelled() {
            return candidate;
        }
        let size = Some(board.rough_count(&candidate));
        if size > most {
            (best, most) = (Some(candidate), size);
        }
    }
    best.unwrap_or_else(|| Subgraph::new(&vec![true; board.moves.len()], (0..network.len() as u16).collect()))
}

//! Chooses each rung's subgraph. Both engines use it, so it is frozen like the first.
//!
//! The budgets are 4e6 states of engine 1's model, 1.6e7, 6.4e7 and so on. A rung anneals several
//! candidates that fit its budget, and the estimator picks the one with the most solutions. These
//! guesses decide how high the bound is, and never whether it holds.

mod annealing;

use leapcount_puzzle::{Board, Cell, Graph, Puzzle};

use self::annealing::{SubgraphProblem, anneal_subgraph};
use super::subgraph::Subgraph;
use crate::estimate::kernel::rough_count;
use crate::frontier::engine1::adjacency::Adjacency;
use crate::frontier::engine1::slices::Slicer;
use crate::frontier::terms::{WeightedNetwork, solutions};
use crate::toolkit::{EndClues, Random};
use crate::{Crew, MAX_CELLS, Magnitude, Unsupported, UnsupportedKind};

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
/// Choosing among more moves than this would take longer than counting.
const MAX_MOVES: usize = 1200;

pub(super) struct SubgraphChooser {
    pub(super) puzzle: Puzzle,
    clues: EndClues,
    /// In order.
    pub(super) moves: Vec<[Cell; 2]>,
    seed: u64,
}

impl SubgraphChooser {
    pub(super) fn new(puzzle: &Puzzle, seed: u64) -> Result<Self, Unsupported> {
        let moves: Vec<[Cell; 2]> = puzzle.moves().collect();
        let fits = puzzle.cell_count() <= MAX_CELLS && moves.len() <= MAX_MOVES;
        let Some(clues) = EndClues::of(puzzle).filter(|_| fits) else {
            let text = format!(
                "subgraphs are counted for 3 to {MAX_CELLS} cells, up to {MAX_MOVES} moves and no clues in \
                 mid-path; a dfs job's running total is a lower bound too"
            );
            return Err(Unsupported::new(UnsupportedKind::Puzzle, text));
        };
        Ok(Self { puzzle: puzzle.clone(), clues, moves, seed })
    }

    /// The solutions that use only the moves whose indices `keeps` accepts.
    pub(super) fn solutions(&self, keeps: impl Fn(usize) -> bool) -> WeightedNetwork {
        solutions(&self.puzzle, self.clues, |a, b| self.moves.binary_search(&[a, b]).is_ok_and(&keeps))
    }

    /// Whether a subgraph has a flag for each move, and an order that can be swept.
    pub(super) fn fits(&self, subgraph: &Subgraph) -> bool {
        let network = self.solutions(|index| !subgraph.leaves_out(index)).network;
        subgraph.left_out.len() == self.moves.len().div_ceil(8)
            && Slicer::new(Adjacency::from(&network), &subgraph.order, None).is_some()
    }

    /// Makes more and better candidates for a larger count, and lets the estimator pick.
    pub(super) fn choose(&self, rung: u16, before: Option<&Subgraph>, crew: Crew<'_>) -> Subgraph {
        let network = &Adjacency::from(&self.solutions(|_| true).network);
        let budget = (0..rung).fold(FIRST_BUDGET, |budget, _| budget * BUDGET_GROWTH);
        let attempts = (budget / STATES_PER_ATTEMPT).sqrt().clamp(LEAST_ATTEMPTS, MOST_ATTEMPTS) as usize;
        let steps = self.moves.len() * (BASE_STEPS + STEPS_PER_ATTEMPT * attempts);
        let problem =
            SubgraphProblem { network, moves: &self.moves, cells: self.puzzle.cell_count(), budget, steps };
        let (mut best, mut most) = (before.cloned(), None);
        for attempt in 0..attempts {
            let random = Random::new([self.seed, rung.into(), attempt as u64]);
            // Every other attempt begins from the best so far, and the rest begin afresh.
            let candidate =
                anneal_subgraph(&problem, best.as_ref().filter(|_| attempt % 2 == 0), random, crew);
            if !self.fits(&candidate) && !crew.is_cancelled() {
                continue;
            }
            if candidate.is_whole() || crew.is_cancelled() {
                return candidate;
            }
            let size = Some(self.rough_count(&candidate));
            if size > most {
                (best, most) = (Some(candidate), size);
            }
        }
        best.unwrap_or_else(|| {
            Subgraph::new(&vec![true; self.moves.len()], (0..network.len() as u16).collect())
        })
    }

    fn rough_count(&self, subgraph: &Subgraph) -> Magnitude {
        let kept = self.moves.iter().enumerate().filter(|(index, _)| !subgraph.leaves_out(*index));
        let graph = Graph::numbered(self.puzzle.cell_count(), kept.map(|(_, &cells)| cells.into()).collect());
        let board = Board::Graph(graph.expect("it is within the limits"));
        let puzzle = Puzzle::new(board, self.puzzle.clues().into(), self.puzzle.is_closed())
            .expect("the clues were valid");
        rough_count(&puzzle, self.clues)
    }
}

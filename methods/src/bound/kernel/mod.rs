//! A proven lower bound that climbs: exact counts of ever larger subgraphs. Solutions that avoid
//! some moves are still solutions, so every such count is a bound.
//!
//! Each *rung* chooses a subgraph whose sweep fits a budget, and the frontier kernel counts it. The
//! budgets are 4e6 states, 1.6e7, 6.4e7 and so on, so all earlier rungs together are allowed under
//! a third of the latest. A rung that leaves nothing out is the exact count, and the last.
//!
//! | Read | For |
//! |---|---|
//! | This file | The [`Method`]: a unit chooses a rung's subgraph, or counts a slice of it |
//! | `subgraph.rs` | Finding one candidate for a rung |
//! | `best_rung.rs` | Adding up slices, and reporting the best sum |

mod best_rung;
mod subgraph;

use std::sync::atomic::AtomicBool;

use super::settings::{BoundSettings, ENGINE};
use super::units::{LAST_RUNG, Subgraph, Task};
use crate::frontier::units::{Cut, Slice};
use crate::{Finding, Magnitude, Outcome, Unit};
use leapcount_puzzle::{Board, Cell, Graph, Puzzle};

use self::best_rung::BestRung;
use self::subgraph::{SubgraphProblem, anneal_subgraph};
use crate::estimate::kernel::rough_count;
use crate::frontier::kernel::slices::Slicer;
use crate::frontier::kernel::terms::solutions;
use crate::toolkit::EndClues;
use crate::toolkit::Random;
use crate::{Crew, MAX_CELLS, Merger, Method, Rejection, RunError, Unsupported, UnsupportedKind};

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

/// The settings of a new bound, if the puzzle can be swept.
pub fn bound_settings(puzzle: &Puzzle, seed: u64, unit_bytes: u64) -> Result<BoundSettings, Unsupported> {
    let settings = BoundSettings { engine: ENGINE, seed, unit_bytes };
    SubgraphCounter::new(puzzle, settings).map(|_| settings)
}

pub(crate) struct SubgraphCounter {
    puzzle: Puzzle,
    clues: EndClues,
    /// In order.
    moves: Vec<[Cell; 2]>,
    settings: BoundSettings,
}

impl SubgraphCounter {
    pub(crate) fn new(puzzle: &Puzzle, settings: BoundSettings) -> Result<Self, Unsupported> {
        if settings.engine != ENGINE {
            return Err(Unsupported::new(
                UnsupportedKind::Version,
                format!("the job needs bound engine {}; upgrade leapcount", settings.engine),
            ));
        }
        let moves: Vec<[Cell; 2]> = puzzle.moves().collect();
        let fits = puzzle.cell_count() <= MAX_CELLS && moves.len() <= MAX_MOVES;
        let Some(clues) = EndClues::of(puzzle).filter(|_| fits) else {
            let text = format!(
                "subgraphs are counted for 3 to {MAX_CELLS} cells, up to {MAX_MOVES} moves and no clues in \
                 mid-path; a dfs job's running total is a lower bound too"
            );
            return Err(Unsupported::new(UnsupportedKind::Puzzle, text));
        };
        Ok(Self { puzzle: puzzle.clone(), clues, moves, settings })
    }

    /// Makes more and better candidates for a larger count, and lets the estimator pick.
    fn choose(&self, rung: u16, before: Option<&Subgraph>, crew: Crew<'_>) -> Subgraph {
        let network = &solutions(&self.puzzle, self.clues, |_, _| true).network;
        let budget = (0..rung).fold(FIRST_BUDGET, |budget, _| budget * BUDGET_GROWTH);
        let attempts = (budget / STATES_PER_ATTEMPT).sqrt().clamp(LEAST_ATTEMPTS, MOST_ATTEMPTS) as usize;
        let steps = self.moves.len() * (BASE_STEPS + STEPS_PER_ATTEMPT * attempts);
        let problem =
            SubgraphProblem { network, moves: &self.moves, cells: self.puzzle.cell_count(), budget, steps };
        let (mut best, mut most) = (before.cloned(), None);
        for attempt in 0..attempts {
            let random = Random::new([self.settings.seed, rung.into(), attempt as u64]);
            // Every other attempt begins from the best so far, and the rest begin afresh.
            let candidate =
                anneal_subgraph(&problem, best.as_ref().filter(|_| attempt % 2 == 0), random, crew);
            if self.slicer(&candidate).is_none() && !crew.is_cancelled() {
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

    fn slicer(&self, subgraph: &Subgraph) -> Option<Slicer> {
        let keeps = |a, b| self.moves.binary_search(&[a, b]).is_ok_and(|index| !subgraph.leaves_out(index));
        let slicer = Slicer::new(
            solutions(&self.puzzle, self.clues, keeps).network,
            &subgraph.order,
            Some(&self.puzzle),
        );
        slicer.filter(|_| subgraph.left_out.len() == self.moves.len().div_ceil(8))
    }
}

impl Method for SubgraphCounter {
    fn roots(&self) -> Vec<Unit> {
        vec![Task::Choose(0, None).to_unit()]
    }

    fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError> {
        let crew = Crew::alone(cancel);
        match Task::from_unit(unit).ok_or(RunError::Malformed)? {
            Task::Choose(_, Some(before)) if self.slicer(&before).is_none() => Err(RunError::Malformed),
            Task::Choose(rung, before) => {
                let outcome = Outcome {
                    finding: self.choose(rung, before.as_ref(), crew).to_finding(),
                    samples: Vec::new(),
                };
                if crew.is_cancelled() { Err(RunError::Cancelled) } else { Ok(outcome) }
            }
            Task::Count(subgraph, slice) => {
                let slicer = self.slicer(&subgraph).filter(|slicer| slicer.knows(&slice.answers));
                slicer.ok_or(RunError::Malformed)?.run(&slice.answers, self.settings.unit_bytes, crew)
            }
        }
    }

    fn needed_bytes(&self) -> u64 {
        self.settings.unit_bytes
    }

    fn check(&self, unit: &Unit, outcome: &Outcome) -> Result<(), Rejection> {
        let misfit = || Rejection("it does not name a subgraph that can be swept".into());
        match Task::from_unit(unit).ok_or_else(misfit)? {
            Task::Choose(..) => {
                let chosen = Subgraph::of(&outcome.finding).filter(|_| outcome.samples.is_empty());
                chosen.and_then(|subgraph| self.slicer(&subgraph)).map(drop).ok_or_else(misfit)
            }
            Task::Count(subgraph, slice) => {
                self.slicer(&subgraph).ok_or_else(misfit)?.check(&slice.answers, outcome)
            }
        }
    }

    fn split(&self, unit: &Unit, finding: &Finding) -> Vec<Unit> {
        match Task::from_unit(unit).expect("the unit was checked") {
            Task::Choose(rung, _) => {
                let subgraph = Subgraph::of(finding).expect("the outcome was checked");
                let next = (!subgraph.is_whole() && rung < LAST_RUNG)
                    .then_some(Task::Choose(rung + 1, Some(subgraph.clone())));
                [Task::Count(subgraph, Slice::whole(rung))].iter().chain(&next).map(Task::to_unit).collect()
            }
            Task::Count(subgraph, slice) => {
                let parts = Cut::of(finding).flatten().into_iter().flat_map(|cut| slice.parts(cut));
                parts.map(|part| Task::Count(subgraph.clone(), part).to_unit()).collect()
            }
        }
    }

    fn merger(&self) -> Box<dyn Merger> {
        let weight = solutions(&self.puzzle, self.clues, |_, _| false).weight;
        Box::new(BestRung::new(self.moves.clone(), weight))
    }
}

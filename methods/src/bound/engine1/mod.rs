//! Engine 1, which only stored jobs still use. It is frozen: no outcome may change by a byte.
//!
//! Its bound climbs through exact counts of ever larger subgraphs. Solutions that avoid
//! some moves are still solutions, so every such count is a bound.
//!
//! Each *rung* chooses a subgraph whose sweep fits a budget, and the frontier kernel counts it. The
//! budgets are 4e6 states, 1.6e7, 6.4e7 and so on, so all earlier rungs together are allowed under
//! a third of the latest. A rung that leaves nothing out is the exact count, and the last.
//!
//! | Read | For |
//! |---|---|
//! | This file | The [`Method`]: a unit chooses a rung's subgraph, or counts a slice of it |
//! | `units.rs`, `tiling.rs` | Its units, and their tiling rule |
//! | `choice/` | Choosing a rung's subgraph |
//! | `best_rung.rs` | Adding up slices, and reporting the best sum |

mod best_rung;
mod choice;
pub(super) mod tiling;
pub(crate) mod units;

use std::sync::atomic::AtomicBool;

use self::units::Task;
use super::moves::MoveSet;
use super::settings::BoundSettings;
use super::subgraph::{LAST_RUNG, Subgraph};
use crate::frontier::engine1::units::{Cut, Slice};
use leapcount_puzzle::Puzzle;

use self::best_rung::BestRung;
use crate::frontier::engine1::adjacency::Adjacency;
use crate::frontier::engine1::slices::Slicer;
use crate::{Crew, Finding, Merger, Method, Outcome, Rejection, RunError, Unit, Unsupported};

pub(super) const ENGINE: u32 = 1;

/// The settings of a bound of engine 1, if the puzzle can be swept.
pub fn bound_settings(puzzle: &Puzzle, seed: u64, unit_bytes: u64) -> Result<BoundSettings, Unsupported> {
    let settings = BoundSettings { engine: ENGINE, seed, unit_bytes };
    SubgraphCounter::new(puzzle, settings).map(|_| settings)
}

pub(crate) struct SubgraphCounter {
    board: MoveSet,
    settings: BoundSettings,
}

impl SubgraphCounter {
    pub(crate) fn new(puzzle: &Puzzle, settings: BoundSettings) -> Result<Self, Unsupported> {
        Ok(Self { board: MoveSet::new(puzzle)?, settings })
    }

    fn slicer(&self, subgraph: &Subgraph) -> Option<Slicer> {
        let network = self.board.solutions(|index| !subgraph.leaves_out(index)).network;
        Slicer::new(Adjacency::from(&network), &subgraph.order, Some(&self.board.puzzle))
            .filter(|_| choice::fits(&self.board, subgraph))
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
                    finding: choice::choose(&self.board, self.settings.seed, rung, before.as_ref(), crew)
                        .to_finding(),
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
        let weight = self.board.solutions(|_| false).weight;
        Box::new(BestRung::new(self.board.moves.clone(), weight))
    }
}

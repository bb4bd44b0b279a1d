//! Engine 2. Solutions that avoid some moves are still solutions, so each rung chooses a subgraph
//! that a sweep can finish, and counts it exactly. `images.rs` then adds the subgraph's mirrored and
//! turned images, which raises the bound nearly eightfold for a few narrower sweeps. A rung that
//! leaves nothing out is the exact count, and the last.
//!
//! The first rung's sweep may take a quarter of a second in the model, and each later one four times
//! as long. Say that a subgraph has 100 solutions, and shares 3 with its one mirror image. Then the
//! board has at least 100 + 100 − 3.
//!
//! | Read | For |
//! |---|---|
//! | This file | The [`Method`]: a unit chooses a rung, or counts a slice of one of its terms |
//! | `choice.rs`, `annealing.rs` | Choosing a rung's subgraph and orders |
//! | `images.rs` | From the terms to a bound |

mod annealing;
mod choice;
mod images;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicBool;

use leapcount_puzzle::{Cell, Puzzle, Symmetries};

use self::images::BestUnion;
use super::moves::MoveSet;
use super::settings::BoundSettings;
use super::subgraph::Subgraph;
use super::units::{Chosen, RungUnit, last_rung};
use crate::flags::LEAST_UNIT_BYTES;
use crate::frontier::kernel::slicer::Slicer;
use crate::slicing::Network;
use crate::slicing::units::{Approach, Slice, Split};
use crate::{
    Crew, Finding, Merger, Method, Outcome, Rejection, RunError, Unit, Unsupported, UnsupportedKind,
};

/// Changes whenever the same unit would give other bytes. A stored job keeps its engine.
pub(super) const ENGINE: u32 = 2;

pub(super) struct ImageCounter {
    board: MoveSet,
    /// For each symmetry that maps solutions to solutions: where it sends each move. The identity is first.
    images: Vec<Vec<usize>>,
    settings: BoundSettings,
}

impl ImageCounter {
    pub(super) fn new(puzzle: &Puzzle, settings: BoundSettings) -> Result<Self, Unsupported> {
        if settings.engine != ENGINE {
            return Err(Unsupported::of_engine("bound", settings.engine));
        }
        if settings.unit_bytes < LEAST_UNIT_BYTES {
            return Err(Unsupported::new(
                UnsupportedKind::Setting,
                "the job's units have too little memory; submit it again",
            ));
        }
        let (board, group) = (MoveSet::new(puzzle)?, Symmetries::of_puzzle(puzzle));
        let motions: BTreeSet<&[Cell]> = group.members().iter().map(|&member| group.motion(member)).collect();
        let moves_by = |motion: &[Cell]| {
            let image = |cells: &[Cell; 2]| {
                let [a, b] = cells.map(|cell| motion[cell as usize]);
                board.moves.binary_search(&[a.min(b), a.max(b)]).expect("a symmetry keeps the moves")
            };
            board.moves.iter().map(image).collect()
        };
        // The identity is the least permutation.
        Ok(Self { images: motions.into_iter().map(moves_by).collect(), board, settings })
    }

    fn terms(&self, subgraph: &Subgraph) -> usize {
        if subgraph.is_whole() { 1 } else { self.images.len() }
    }

    /// The solutions that lie in both the subgraph and one of its images.
    fn network(&self, subgraph: &Subgraph, term: u16) -> Option<Network> {
        let image = self.images[..self.terms(subgraph)].get(usize::from(term))?;
        let in_both = |index: usize| !subgraph.leaves_out(index) && !subgraph.leaves_out(image[index]);
        Some(self.board.solutions(in_both).network)
    }

    fn slicer(&self, subgraph: &Subgraph, term: u16) -> Option<Slicer> {
        Some(Slicer::new(self.network(subgraph, term)?, (term == 0).then_some(&self.board.puzzle)))
    }

    /// Whether a subgraph has a flag for each move, and an order of all the vertices.
    fn fits(&self, subgraph: &Subgraph) -> bool {
        let mut order = subgraph.order.clone();
        order.sort_unstable();
        subgraph.left_out.len() == self.board.moves.len().div_ceil(8)
            && order.into_iter().map(usize::from).eq(0..self.board.solutions(|_| false).network.vertices)
    }
}

fn whole_slices(orders: &[Vec<u16>]) -> impl Iterator<Item = Slice> {
    (0..=u16::MAX)
        .zip(orders)
        .map(|(term, order)| Slice::whole(term, Approach { order: order.clone(), share: 1.0 }))
}

impl Method for ImageCounter {
    fn roots(&self) -> Vec<Unit> {
        vec![RungUnit::Choose(0, None).to_unit()]
    }

    fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError> {
        self.run_together(unit, Crew::alone(cancel))
    }

    fn can_share_units(&self) -> bool {
        true
    }

    fn run_together(&self, unit: &Unit, crew: Crew<'_>) -> Result<Outcome, RunError> {
        match RungUnit::from_unit(unit).ok_or(RunError::Malformed)? {
            RungUnit::Choose(_, Some(before)) if !self.fits(&before) => Err(RunError::Malformed),
            RungUnit::Choose(rung, before) => {
                let finding = self.choose(rung, before.as_ref(), crew).to_finding();
                if crew.is_cancelled() {
                    Err(RunError::Cancelled)
                } else {
                    Ok(Outcome { finding, samples: Vec::new() })
                }
            }
            RungUnit::Count(_, subgraph, slice) => self
                .slicer(&subgraph, slice.term)
                .ok_or(RunError::Malformed)?
                .run(&slice, self.settings.unit_bytes, crew),
        }
    }

    fn needed_bytes(&self) -> u64 {
        self.settings.unit_bytes
    }

    fn check(&self, unit: &Unit, outcome: &Outcome) -> Result<(), Rejection> {
        let misfit = || Rejection::new("it does not name a subgraph that can be swept");
        match RungUnit::from_unit(unit).ok_or_else(misfit)? {
            RungUnit::Choose(..) => {
                let Chosen { subgraph, orders } = Chosen::of(&outcome.finding).ok_or_else(misfit)?;
                let has_order = |whole: Slice| {
                    self.slicer(&subgraph, whole.term).and_then(|slicer| slicer.cost(&whole)).is_some()
                };
                let is_sound = outcome.samples.is_empty()
                    && self.fits(&subgraph)
                    && orders.len() == self.terms(&subgraph)
                    && whole_slices(&orders).all(has_order);
                if is_sound { Ok(()) } else { Err(misfit()) }
            }
            RungUnit::Count(_, subgraph, slice) => {
                self.slicer(&subgraph, slice.term).ok_or_else(misfit)?.check(&slice, outcome)
            }
        }
    }

    fn split(&self, unit: &Unit, finding: &Finding) -> Vec<Unit> {
        match RungUnit::from_unit(unit).expect("the unit was checked") {
            RungUnit::Choose(rung, _) => {
                let Chosen { subgraph, orders } = Chosen::of(finding).expect("the outcome was checked");
                let next = (!subgraph.is_whole() && rung < last_rung(self.settings.unit_bytes))
                    .then(|| RungUnit::Choose(rung + 1, Some(subgraph.clone())));
                let counts =
                    whole_slices(&orders).map(|whole| RungUnit::Count(rung, subgraph.clone(), whole));
                counts.chain(next).map(|unit| unit.to_unit()).collect()
            }
            RungUnit::Count(rung, subgraph, slice) => {
                let parts = slice.parts(&Split::all_of(finding).expect("the outcome was checked"));
                parts
                    .into_iter()
                    .map(|part| RungUnit::Count(rung, subgraph.clone(), part).to_unit())
                    .collect()
            }
        }
    }

    fn merger(&self) -> Box<dyn Merger> {
        let weight = self.board.solutions(|_| false).weight;
        Box::new(BestUnion {
            moves: self.board.moves.clone(),
            weight,
            images: self.images.len(),
            rungs: BTreeMap::new(),
        })
    }
}

//! Engine 1, which only stored jobs still use. It is frozen: no outcome may change by a byte.
//!
//! It counts without listing, by dynamic programming over a frontier. A *sweep* takes the
//! vertices in order and chooses the edges that each still needs. Choices that look alike from the
//! unswept vertices have the same completions, so they share one *state* and one count.
//!
//! A state is a *pattern*, which says how many edges each frontier vertex has so far, and a
//! *pairing*, which says which of those with one edge are the two *tips* of one piece of path.
//! Time goes with the states of all layers, and memory with those of the two largest.
//!
//! | Read | For |
//! |---|---|
//! | `units.rs`, `tiling.rs` | Its slices, and their tiling rule |
//! | `schedule.rs` | Patterns, and the choices at each step |
//! | `patterns.rs` | Which patterns each layer has |
//! | `pairings.rs` | The array of counts for one pattern, and what an edge does to it |
//! | `shuffles.rs` | The inner loop, which adds one such array to another |
//! | `counts.rs` | Integers that widen |
//! | `sweep.rs` | The count itself |
//! | `solution.rs` | One solution to keep beside a count |
//! | `model.rs` | A quick guess at a layer's states |
//! | `slices.rs` | Cutting a count that does not fit its memory |
//! | `annealer.rs`, `order.rs` | Finding a cheap order of the vertices |
//!
//! This file joins them into a [`Method`], and `examples.rs` computes their worked examples.

pub(crate) mod adjacency;
pub(crate) mod annealer;
mod counts;
#[cfg(test)]
mod examples;
pub(super) mod forecast;
mod model;
mod order;
mod pairings;
mod patterns;
mod schedule;
mod shuffles;
pub(crate) mod slices;
mod solution;
mod sweep;
pub(crate) mod tiling;
pub(crate) mod units;

use std::sync::atomic::AtomicBool;

use crate::frontier::engine1::units::{Cut, Slice};
use crate::{Finding, Outcome, Unit};
use leapcount_puzzle::{Puzzle, Symmetries};

use self::adjacency::Adjacency;
use self::order::find_order;
use self::schedule::{MAX_SLOTS, Schedule};
use self::slices::Slicer;
use super::settings::FrontierSettings;
use super::terms::{MIN_CELLS, WeightedNetwork, terms};
use crate::exact::burnside::{BurnsideMerger, GroupOrders};
use crate::toolkit::EndClues;
use crate::{Crew, MAX_CELLS, Merger, Method, Rejection, RunError, Unsupported, UnsupportedKind};

pub(super) const ENGINE: u32 = 1;

fn terms_of(puzzle: &Puzzle, group: &Symmetries) -> Result<Vec<WeightedNetwork>, Unsupported> {
    let clues = EndClues::of(puzzle)
        .filter(|_| (MIN_CELLS..=MAX_CELLS).contains(&puzzle.cell_count()))
        .ok_or_else(|| {
            Unsupported::new(
                UnsupportedKind::Puzzle,
                format!("a sweep takes {MIN_CELLS} to {MAX_CELLS} cells and no clues in mid-path"),
            )
        })?;
    Ok(terms(puzzle, clues, group))
}

fn too_wide() -> Unsupported {
    Unsupported::new(
        UnsupportedKind::Puzzle,
        format!("no sweep of this puzzle was found with a frontier of under {MAX_SLOTS} cells"),
    )
}

/// The settings of a job of engine 1. It searches for good orders, which takes a small share of the count's time, and a few
/// seconds at most. Another seed gives other orders. Also returns the model's count of states.
pub fn frontier_settings(
    puzzle: &Puzzle,
    seed: u64,
    unit_bytes: u64,
    crew: Crew<'_>,
) -> Result<(FrontierSettings, f64), Unsupported> {
    let (mut orders, mut states) = (Vec::new(), 0.0);
    for WeightedNetwork { network, .. } in terms_of(puzzle, &Symmetries::of_puzzle(puzzle))? {
        let network = Adjacency::from(&network);
        if network.edges.iter().all(|edges| edges.len() >= MAX_SLOTS) {
            return Err(too_wide());
        }
        let order = find_order(&network, seed, crew);
        Schedule::new(&network, &order.vertices).ok_or_else(too_wide)?;
        orders.push(order.vertices);
        states += order.states;
    }
    Ok((FrontierSettings { engine: ENGINE, unit_bytes, orders }, states))
}

pub(crate) struct DenseSweeps {
    /// One for each term. The first counts all the solutions.
    pub(super) slicers: Vec<Slicer>,
    weights: Vec<u32>,
    unit_bytes: u64,
    /// A small job needs less than its limit.
    needed_bytes: u64,
    orders: GroupOrders,
}

impl DenseSweeps {
    pub(crate) fn new(puzzle: &Puzzle, settings: &FrontierSettings) -> Result<Self, Unsupported> {
        let group = Symmetries::of_puzzle(puzzle);
        let terms = terms_of(puzzle, &group)?;
        let weights: Vec<u32> = terms.iter().map(|term| term.weight).collect();
        let slicer = |(index, (term, order)): (usize, (WeightedNetwork, &Vec<u16>))| {
            Slicer::new(Adjacency::from(&term.network), order, (index == 0).then_some(puzzle))
        };
        let slicers = terms.into_iter().zip(&settings.orders).enumerate().map(slicer).collect::<Option<_>>();
        let misfit = || {
            Unsupported::new(
                UnsupportedKind::Setting,
                "the job's orders do not fit its puzzle; submit it again",
            )
        };
        let slicers: Vec<Slicer> =
            slicers.filter(|_| weights.len() == settings.orders.len()).ok_or_else(misfit)?;
        Ok(Self {
            needed_bytes: slicers.iter().map(Slicer::most_bytes).fold(0, u64::max).min(settings.unit_bytes),
            slicers,
            weights,
            unit_bytes: settings.unit_bytes,
            orders: GroupOrders::new(puzzle, &group),
        })
    }

    fn read(&self, unit: &Unit) -> Option<(Slice, &Slicer)> {
        let slice = Slice::from_unit(unit)?;
        let slicer =
            self.slicers.get(usize::from(slice.term)).filter(|slicer| slicer.knows(&slice.answers))?;
        Some((slice, slicer))
    }
}

impl Method for DenseSweeps {
    fn roots(&self) -> Vec<Unit> {
        (0..self.slicers.len() as u16).map(|term| Slice::whole(term).to_unit()).collect()
    }

    fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError> {
        self.run_together(unit, Crew::alone(cancel))
    }

    fn shares_units(&self) -> bool {
        true
    }

    fn run_together(&self, unit: &Unit, crew: Crew<'_>) -> Result<Outcome, RunError> {
        let (slice, slicer) = self.read(unit).ok_or(RunError::Malformed)?;
        slicer.run(&slice.answers, self.unit_bytes, crew)
    }

    fn needed_bytes(&self) -> u64 {
        self.needed_bytes
    }

    fn share(&self, unit: &Unit) -> Option<f64> {
        let (slice, slicer) = self.read(unit)?;
        Some(if slice.term == 0 { slicer.share(&slice.answers) } else { 0.0 })
    }

    fn check(&self, unit: &Unit, outcome: &Outcome) -> Result<(), Rejection> {
        let (slice, slicer) =
            self.read(unit).ok_or_else(|| Rejection("the unit is not one of this job's".into()))?;
        slicer.check(&slice.answers, outcome)
    }

    fn split(&self, unit: &Unit, finding: &Finding) -> Vec<Unit> {
        let Some((slice, Some(cut))) = Slice::from_unit(unit).zip(Cut::of(finding)) else {
            return Vec::new();
        };
        slice.parts(cut).iter().map(Slice::to_unit).collect()
    }

    fn merger(&self) -> Box<dyn Merger> {
        let weights = self.weights.clone();
        Box::new(BurnsideMerger::new(self.orders, move |unit| {
            let term = usize::from(Slice::from_unit(unit).expect("the unit was checked").term);
            (weights[term], term > 0)
        }))
    }
}

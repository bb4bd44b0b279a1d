//! Engine 1. A sweep for covers needs no pairings, so a layer is a plain array with an *axis* for
//! each frontier vertex, and a step only adds rows of it. A state takes 8 bytes and about a nanosecond.
//!
//! A digit on an axis says how many edges its vertex has so far. For the closed covers of this ladder:
//!
//! ```text
//! a─b─c─d      after     the next column has an edge each   it has none
//! │ │ │ │      a, e      1                                  0
//! e─f─g─h      b, f      1  (straight on)                   1  (b─f closes a square)
//!              c, g      2  (straight on, or a new c─g)     1  (c─g closes a loop of six)
//! ```
//!
//! Only the first kind lets d─h finish, so there are 2 covers: the ring, and two squares.
//!
//! | Read | For |
//! |---|---|
//! | `steps.rs`, `layout.rs` | What a step decides, and where a state lies |
//! | `schedule.rs` | Grouping steps into passes over memory |
//! | `pass.rs`, `rearrange.rs`, `instructions.rs`, `cache.rs` | The inner loops |
//! | `sweep.rs` | The count of one graph, in exact integers |
//! | `model.rs` | A quick guess at a layer's cost |
//!
//! This file joins them into a [`Method`]. A unit that the model finds too slow is cut into units.
//! Any other cuts itself into slices that fit, and reports only their sum. So only the model and
//! the cuts decide an outcome's bytes, and the rest may be tuned freely.

mod cache;
mod instructions;
mod layout;
mod model;
mod pass;
mod rearrange;
mod schedule;
mod steps;
mod sweep;

use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use self::model::DenseModel;
use self::sweep::{Sweeper, Unswept};
use super::network::CoverNetwork;
use super::settings::CoversSettings;
use super::summary::CoverSum;
use crate::flags::LEAST_UNIT_BYTES;
use crate::slicing::units::{Approach, Slice, Split};
use crate::slicing::{Cutter, Graph, Model, Pricing, Profile, Vertex, find_order, profiles};
use crate::{
    Crew, Finding, Merger, Method, Outcome, Rejection, RunError, Unit, Unsupported, UnsupportedKind,
};

/// Changes whenever the same unit would give other bytes. A stored job keeps its engine.
pub(super) const ENGINE: u32 = 1;
/// A unit that does not fit in one slice is cut into units if the model gives it more time than this.
const UNIT_NANOSECONDS: f64 = 2e10;
/// A sweep holds two layers.
const LAYERS_HELD: f64 = 2.0;
/// A job that the model says is small asks workers for only this many times the model's memory.
const MEMORY_MARGIN: f64 = 4.0;
const LEAST_NEEDED_BYTES: f64 = (1 << 20) as f64;
/// More makes no sweep faster, and a layer's offsets must fit 32 bits.
const MOST_BYTES: u64 = 4 << 30;
/// A new campaign waits for its order, so this keeps the search to a second or two.
const MOST_ORDER_VISITS: f64 = 3e7;
const MOST_WIDTH: usize = 48;

pub(super) struct CoverSweeps {
    covers: CoverNetwork,
    pub(super) whole: Slice,
    /// The limit of every unit.
    pub(super) most_bytes: u64,
    unit_nanoseconds: f64,
}

fn pricing(most_bytes: u64) -> Pricing<'static, DenseModel> {
    Pricing { model: &DenseModel, layer_bytes: most_bytes.min(MOST_BYTES) as f64 / LAYERS_HELD }
}

/// An order for the whole count. It is empty if there is plainly no cover.
pub(super) fn first_order(
    covers: &CoverNetwork,
    unit_bytes: u64,
    seed: u64,
    crew: Crew<'_>,
) -> Result<Vec<Vertex>, Unsupported> {
    let Some(Ok(graph)) = Graph::of(&covers.network, &[]) else { return Ok(Vec::new()) };
    let order = find_order(&graph, &[], &pricing(unit_bytes), MOST_ORDER_VISITS, seed, crew);
    if profiles(&graph, &order).into_iter().flatten().any(|layer| layer.width() > MOST_WIDTH) {
        let text = format!("no sweep of this puzzle was found with a frontier of at most {MOST_WIDTH} cells");
        return Err(Unsupported::new(UnsupportedKind::Puzzle, text));
    }
    Ok(order)
}

fn largest_bytes(layers: &[Profile]) -> f64 {
    layers.iter().map(|&layer| DenseModel.work_and_bytes(layer).1).fold(0.0, f64::max)
}

impl CoverSweeps {
    pub(super) fn new(covers: CoverNetwork, settings: &CoversSettings) -> Result<Self, Unsupported> {
        if settings.engine != ENGINE {
            return Err(Unsupported::of_engine("covers", settings.engine));
        }
        let whole = Slice::whole(0, Approach { order: settings.order.clone(), share: 1.0 });
        if whole.graph(&covers.network).is_none() || settings.unit_bytes < LEAST_UNIT_BYTES {
            let text = "the job's order or its memory does not fit its puzzle; submit it again";
            return Err(Unsupported::new(UnsupportedKind::Setting, text));
        }
        let unit_nanoseconds = settings.unit_nanoseconds.map_or(UNIT_NANOSECONDS, |given| given as f64);
        let mut sweeps =
            Self { covers, whole, most_bytes: settings.unit_bytes.min(MOST_BYTES), unit_nanoseconds };
        let ample_bytes = MEMORY_MARGIN * LAYERS_HELD * largest_bytes(&sweeps.layers(&sweeps.whole));
        sweeps.most_bytes = sweeps.most_bytes.min(ample_bytes.max(LEAST_NEEDED_BYTES) as u64);
        Ok(sweeps)
    }

    fn graph(&self, slice: &Slice) -> Option<Graph> {
        slice.graph(&self.covers.network)?.ok()
    }

    fn layers(&self, slice: &Slice) -> Vec<Profile> {
        let layers = self.graph(slice).map(|graph| profiles(&graph, &slice.approach.order));
        layers.into_iter().flatten().flatten().collect()
    }

    /// The model's nanoseconds for the slice and all that it will be cut into.
    pub(super) fn price(&self, slice: &Slice) -> f64 {
        pricing(self.most_bytes).price(self.layers(slice).into_iter())
    }

    pub(super) fn fits(&self, slice: &Slice) -> bool {
        largest_bytes(&self.layers(slice)) <= pricing(self.most_bytes).layer_bytes
    }

    pub(super) fn is_cut_into_units(&self, slice: &Slice) -> bool {
        self.price(slice) > self.unit_nanoseconds && !self.fits(slice)
    }

    /// `None` if the work is cancelled, or no edge is left to choose.
    pub(super) fn best_split(&self, slice: &Slice, crew: Crew<'_>) -> Option<Split> {
        let (network, graph) = (&self.covers.network, &self.graph(slice)?);
        Cutter { network, slice, graph, pricing: pricing(self.most_bytes), effort: 1.0, crew }.best_split()
    }

    /// `None` if the work is cancelled.
    pub(super) fn count(&self, slice: Slice, crew: Crew<'_>) -> Option<BigUint> {
        let (mut sweeper, mut total, mut waiting) =
            (Sweeper::new(self.most_bytes), BigUint::ZERO, vec![slice]);
        while let Some(slice) = waiting.pop() {
            let Some(graph) = self.graph(&slice) else { continue };
            let swept = match self.fits(&slice) {
                true => sweeper.count(&graph, &slice.approach.order, crew),
                false => Err(Unswept::TooLarge),
            };
            match swept {
                Ok(count) => total += count,
                Err(Unswept::TooLarge) => waiting.extend(slice.parts(&[self.best_split(&slice, crew)?])),
                Err(Unswept::Cancelled) => return None,
            }
        }
        Some(total)
    }

    fn read(&self, unit: &Unit) -> Option<Slice> {
        Slice::from_unit(unit).filter(|slice| slice.term == 0 && slice.graph(&self.covers.network).is_some())
    }
}

impl Method for CoverSweeps {
    fn roots(&self) -> Vec<Unit> {
        vec![self.whole.to_unit()]
    }

    fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError> {
        let (slice, crew) = (self.read(unit).ok_or(RunError::Malformed)?, Crew::alone(cancel));
        let finding = if self.is_cut_into_units(&slice) {
            let split = self.best_split(&slice, crew).ok_or(RunError::Cancelled)?;
            Finding { detail: Split::to_detail(&[split]), ..Finding::default() }
        } else {
            let work = self.layers(&slice).into_iter().map(DenseModel::states).sum::<f64>() as u64;
            let count = self.count(slice, crew).ok_or(RunError::Cancelled)?;
            Finding { count, work, detail: Split::to_detail(&[]) }
        };
        Ok(Outcome { finding, samples: Vec::new() })
    }

    fn needed_bytes(&self) -> u64 {
        self.most_bytes
    }

    fn share(&self, unit: &Unit) -> Option<f64> {
        Some(Slice::from_unit(unit)?.approach.share)
    }

    fn check(&self, unit: &Unit, outcome: &Outcome) -> Result<(), Rejection> {
        let slice = self.read(unit).ok_or_else(|| Rejection::new("the unit is not one of this job's"))?;
        let splits = slice.checked_splits(&self.covers.network, &outcome.finding)?;
        if splits.iter().any(|split| split.kept.is_some()) || !outcome.samples.is_empty() {
            return Err(Rejection::new("it is not just a count, or just a cut"));
        }
        Ok(())
    }

    fn split(&self, unit: &Unit, finding: &Finding) -> Vec<Unit> {
        // Deep units go first, so that the count and its forecast move from the start.
        let deep_first = |unit: Unit| Unit { rank: u64::from(u32::MAX) - unit.rank, ..unit };
        Slice::units_after(unit, finding).into_iter().map(deep_first).collect()
    }

    fn merger(&self) -> Box<dyn Merger> {
        Box::new(CoverSum::new(self.covers.numberings))
    }
}

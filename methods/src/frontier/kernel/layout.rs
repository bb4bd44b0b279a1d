//! The steps of a sweep, and how the patterns of each layer are numbered.
//!
//! A *step* decides some of one vertex's edges. The *frontier* is the vertices that have some edges
//! decided and some not, and a *pattern* says how many chosen edges each of them has. So each is an
//! *axis* with up to three values, and a pattern's number is a number in mixed radix.
//!
//! A step changes only the axes of its own edges, which are the lowest digits. The highest digits
//! name a *chunk*: what one thread fills at a time, and what is freed at a time. They go to axes
//! that will stay untouched for long, so that a layer is freed about as fast as the next one grows.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::pairings::MAX_TIPS;
use crate::slicing::{Degree, Graph, Link, Vertex};

/// A vertex with more edges to decide takes several steps, which keeps each step's table small.
const MOST_LINKS: usize = 6;
const MOST_CHUNKS: usize = 20_000;
/// A pattern's index has its chunk above this many bits, and its place in the chunk below.
pub(super) const PLACE_BITS: u32 = 32;
/// The axis that says whether an odd number of twisted edges is chosen.
pub(super) const TWIST: Vertex = Vertex::MAX;

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub(super) vertex: Vertex,
    pub(super) values: RangeInclusive<u8>,
    /// What one more adds to a pattern's index.
    pub(super) stride: u64,
}

impl Axis {
    pub(super) fn offset(&self, value: u8) -> u64 {
        u64::from(value - self.values.start()) * self.stride
    }

    pub(super) fn is_tip(&self, value: u8) -> bool {
        value == 1 && self.vertex != TWIST
    }

    /// For one of the axes that name a chunk.
    pub(super) fn value_in(&self, chunk: usize) -> u8 {
        self.values.start() + (chunk / (self.stride >> PLACE_BITS) as usize % self.values.len()) as u8
    }
}

/// The numbering of one layer's patterns.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// Highest digit first: those that name a chunk, the other untouched ones, and the touched ones.
    pub(super) axes: Vec<Axis>,
    pub(super) chunk_axes: usize,
    pub(super) untouched_axes: usize,
    pub(super) chunks: usize,
    pub(super) chunk_patterns: usize,
}

impl Layout {
    /// `None` if a chunk would have too many patterns to number.
    fn new(mut axes: Vec<Axis>, untouched_axes: usize, small_chunk: usize) -> Option<Self> {
        let mut chunk_patterns =
            axes.iter().try_fold(1usize, |patterns, axis| patterns.checked_mul(axis.values.len()))?;
        let (mut chunk_axes, mut chunks) = (0, 1);
        while chunk_axes < untouched_axes && chunk_patterns > small_chunk && 3 * chunks <= MOST_CHUNKS {
            let values = axes[chunk_axes].values.len();
            (chunk_axes, chunks, chunk_patterns) = (chunk_axes + 1, chunks * values, chunk_patterns / values);
        }
        let (high, low) = axes.split_at_mut(chunk_axes);
        for (axes, mut stride) in [(high, 1 << PLACE_BITS), (low, 1)] {
            for axis in axes.iter_mut().rev() {
                axis.stride = stride;
                stride *= axis.values.len() as u64;
            }
        }
        (chunk_patterns < 1 << PLACE_BITS).then_some(Self {
            axes,
            chunk_axes,
            untouched_axes,
            chunks,
            chunk_patterns,
        })
    }

    pub(super) fn axis(&self, vertex: Vertex) -> Option<&Axis> {
        self.axes.iter().find(|axis| axis.vertex == vertex)
    }

    pub(super) fn chunk_axis(&self, vertex: Vertex) -> Option<&Axis> {
        self.axes[..self.chunk_axes].iter().find(|axis| axis.vertex == vertex)
    }

    pub(super) fn patterns(&self) -> usize {
        self.chunks * self.chunk_patterns
    }
}

pub(super) struct Step {
    pub(super) vertex: Vertex,
    pub(super) links: Vec<Link>,
    /// Whether every vertex has been reached, so that the cycle may be complete.
    pub(super) may_close: bool,
}

impl Step {
    fn touched(&self) -> impl Iterator<Item = Vertex> {
        let twist = self.links.iter().any(|link| link.is_twisted).then_some(TWIST);
        self.links.iter().map(|link| link.to).chain([self.vertex]).chain(twist)
    }
}

pub(super) struct Schedule {
    pub(super) steps: Vec<Step>,
    /// The layer before each step, and the last.
    pub(super) layouts: Vec<Layout>,
    pub(super) turns: Vec<usize>,
}

impl Schedule {
    /// Chunks are divided until they have at most `small_chunk` patterns, where that is possible.
    /// `None` if a frontier is too wide.
    pub(super) fn new(graph: &Graph, order: &[Vertex], small_chunk: usize) -> Option<Self> {
        let turns = graph.turns(order)?;
        let steps = steps(graph, order, &turns);
        // For each vertex, and last for the twist, the steps that are still to touch it, latest first.
        let slot = |vertex: Vertex| usize::from(vertex).min(turns.len());
        let mut touches = vec![Vec::new(); turns.len() + 1];
        for (index, step) in steps.iter().enumerate().rev() {
            step.touched().for_each(|vertex| touches[slot(vertex)].push(index));
        }
        let twist = Axis { vertex: TWIST, values: 0..=1, stride: 0 };
        let has_twist = graph.is_twisted || !touches[slot(TWIST)].is_empty();
        let mut layouts = vec![Layout::new(Vec::from_iter(has_twist.then(|| twist.clone())), 0, 0)?];
        let degrees: Vec<Degree> = (0..turns.len()).map(|vertex| graph.degree(vertex as Vertex)).collect();
        let mut decided = vec![Degree::default(); turns.len()];
        for step in &steps {
            for link in &step.links {
                [step.vertex, link.to].into_iter().for_each(|end| decided[usize::from(end)].add(link));
            }
            let mut touched: Vec<Vertex> =
                step.touched().inspect(|&vertex| _ = touches[slot(vertex)].pop()).collect();
            touched.sort_unstable();
            touched.dedup();
            let before = layouts.last()?;
            let mut axes: Vec<Axis> =
                before.axes.iter().filter(|axis| !touched.contains(&axis.vertex)).cloned().collect();
            axes.sort_by_key(|axis| {
                let next_touch = touches[slot(axis.vertex)].last().copied().unwrap_or(usize::MAX);
                Reverse((before.chunk_axis(axis.vertex).is_some(), next_touch))
            });
            let untouched_axes = axes.len();
            for vertex in touched {
                let Some((decided, all)) =
                    decided.get(usize::from(vertex)).zip(degrees.get(usize::from(vertex)))
                else {
                    axes.push(twist.clone());
                    continue;
                };
                axes.extend((decided != all).then(|| Axis {
                    vertex,
                    values: decided.may_use(*all),
                    stride: 0,
                }));
            }
            let tips = axes.iter().filter(|axis| axis.vertex != TWIST).count();
            layouts.push(Layout::new(axes, untouched_axes, small_chunk).filter(|_| tips <= MAX_TIPS)?);
        }
        Some(Self { steps, layouts, turns })
    }
}

fn steps(graph: &Graph, order: &[Vertex], turns: &[usize]) -> Vec<Step> {
    let (mut is_reached, mut unreached) = (vec![false; turns.len()], order.len());
    let mut steps = Vec::new();
    for (turn, &vertex) in order.iter().enumerate() {
        let later: Vec<Link> = graph
            .links_of(vertex)
            .iter()
            .copied()
            .filter(|link| turns[usize::from(link.to)] > turn)
            .collect();
        for links in later.chunks(MOST_LINKS) {
            for end in links.iter().map(|link| link.to).chain([vertex]) {
                unreached -= usize::from(!std::mem::replace(&mut is_reached[usize::from(end)], true));
            }
            steps.push(Step { vertex, links: links.into(), may_close: unreached == 0 });
        }
    }
    steps
}

//! Groups a sweep's steps into passes over memory, and chooses the layouts between them.
//!
//! A layer is far larger than the cache, so time goes by passes and not by steps. A pass takes as many
//! steps as keep a *tile* in the cache: the counts that differ only on the axes that those steps touch.
//! Axes that stay untouched the longest *rest* innermost, so that each addition is of a long row. When a
//! step touches one of those, the layer is rearranged first, at the cost of one more pass.

use std::cmp::Reverse;
use std::ops::Range;

use super::layout::{Axis, Layout, size};
use super::steps::Step;
use crate::slicing::Vertex;

/// A layer with fewer states is not worth laying out afresh.
const LEAST_STATES_FOR_LANES: usize = 256;
/// Lanes are added until a row has this many counts.
const LEAST_LANES: usize = 12;
/// Two tiles of this many counts fit a processor's own cache.
const TILE_STATES: usize = 1 << 16;
/// A pass multiplies the largest count by no more than 2 to this power.
pub(super) const MOST_GROWTH_BITS: u32 = 16;

pub(super) enum Operation {
    /// `is_odd` is the parity of the sum of all axes' digits, in every state that has a count.
    Rearrange {
        to: Layout,
        is_odd: bool,
    },
    Pass {
        to: Layout,
        steps: Range<usize>,
    },
}

impl Operation {
    pub(super) fn layout(&self) -> &Layout {
        let (Self::Rearrange { to, .. } | Self::Pass { to, .. }) = self;
        to
    }
}

pub(super) fn schedule(steps: &[Step]) -> Vec<Operation> {
    let (mut operations, mut layout, mut next, mut is_odd) = (Vec::new(), Layout::default(), 0, false);
    while next < steps.len() {
        let is_in_the_way = layout.resting().any(|axis| steps[next].touches(axis.vertex));
        let could_be_better = layout.lanes.is_empty() || layout.hidden.is_none();
        if is_in_the_way || could_be_better && layout.states() >= LEAST_STATES_FOR_LANES {
            let to = rearranged(&layout, &steps[next..]);
            if is_in_the_way || to.resting().count() > layout.resting().count() {
                layout = to.clone();
                operations.push(Operation::Rearrange { to, is_odd });
            }
        }
        let taken = next..next + steps_in_pass(&layout, &steps[next..]);
        let (outer, mut tile) = tile_axes(&layout.rows, &steps[taken.clone()]);
        for step in &steps[taken.clone()] {
            tile = after(&tile, step);
            is_odd ^=
                step.changes.iter().map(|change| change.before.least + change.after.least).sum::<usize>() % 2
                    == 1;
        }
        (layout.rows, next) = ([outer, tile].concat(), taken.end);
        operations.push(Operation::Pass { to: layout.clone(), steps: taken });
    }
    operations
}

/// The axes that none of the steps touches, and those that one does.
pub(super) fn tile_axes(rows: &[Axis], steps: &[Step]) -> (Vec<Axis>, Vec<Axis>) {
    rows.iter().partition(|axis| !steps.iter().any(|step| step.touches(axis.vertex)))
}

/// A step puts the axes that it touches innermost.
pub(super) fn after(axes: &[Axis], step: &Step) -> Vec<Axis> {
    let touched = step.changes.iter().map(|change| Axis { vertex: change.vertex, size: change.after.count });
    let rest = axes.iter().copied().filter(|axis| !step.touches(axis.vertex));
    rest.chain(touched.filter(|axis| axis.size > 1)).collect()
}

/// Each count is a sum of at most one for each choice.
pub(super) fn growth_bits(steps: &[Step]) -> u32 {
    steps.iter().map(|step| step.choices().count() as u64).product::<u64>().next_power_of_two().ilog2()
}

/// As many as keep a tile in the cache, and at least one.
fn steps_in_pass(layout: &Layout, steps: &[Step]) -> usize {
    let most_rows = match layout.lanes[..] {
        [] => LEAST_STATES_FOR_LANES,
        _ => TILE_STATES / size(&layout.lanes),
    };
    let fits = |count: usize| {
        let (last, earlier) = steps[..count].split_last().expect("the count is not zero");
        let mut tile = tile_axes(&layout.rows, &steps[..count]).1;
        !layout.resting().any(|axis| last.touches(axis.vertex))
            && growth_bits(&steps[..count]) <= MOST_GROWTH_BITS
            && earlier.iter().all(|step| {
                tile = after(&tile, step);
                size(&tile) <= most_rows
            })
    };
    (2..=steps.len()).take_while(|&count| fits(count)).last().unwrap_or(1)
}

/// Lets the axes rest that are touched last.
fn rearranged(layout: &Layout, steps: &[Step]) -> Layout {
    let steps_of_rest = |vertex: Vertex| steps.iter().take_while(|step| !step.touches(vertex)).count();
    let mut axes: Vec<Axis> = layout.rows.iter().copied().chain(layout.resting()).collect();
    let mut idle: Vec<Axis> = axes.iter().copied().filter(|axis| !steps[0].touches(axis.vertex)).collect();
    idle.sort_by_cached_key(|axis| Reverse(steps_of_rest(axis.vertex)));
    if size(&axes) < LEAST_STATES_FOR_LANES {
        idle.clear();
    }
    let hidden = idle.iter().position(|axis| axis.size == 2).map(|index| idle.remove(index));
    let lanes = (1..=idle.len()).find(|&count| size(&idle[..count]) >= LEAST_LANES);
    idle.truncate(lanes.unwrap_or(0));
    // The old lanes stay innermost among the rows, so that rearranging reads whole rows.
    axes.retain(|axis| !idle.contains(axis) && Some(*axis) != hidden);
    Layout { rows: axes, lanes: idle, hidden }
}

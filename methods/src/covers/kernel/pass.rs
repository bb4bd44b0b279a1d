//! A pass takes a layer through several steps while reading and writing it once.
//!
//! A *tile* is the rows that agree on every axis that the steps leave alone. Tiles do not mix, so
//! each goes through all the steps in the cache. In a step, each new row is the sum of a few old ones,
//! one for each choice of edges that leads to it.

use super::cache::prefetch;
use super::layout::{Axis, Layout, offsets, size, split_offsets, stride_of, with_strides};
use super::schedule::after;
use super::steps::Step;

/// A tile's rows lie too far apart for the processor to foresee, so they are asked for this many groups
/// early. That saves about a seventh of the time.
const GROUPS_AHEAD: usize = 2;

pub(super) struct Pass {
    lanes: usize,
    /// Each tile begins at the sum of one from each list.
    tiles: [Vec<usize>; 2],
    stages: Vec<Stage>,
}

/// One step, within a tile.
struct Stage {
    /// The offsets of the tile's axes that this step leaves alone.
    groups: Vec<usize>,
    /// For each new row of a group: the old rows that it sums.
    sums: Vec<Vec<usize>>,
    /// All of those old rows, once each.
    old_rows: Vec<usize>,
}

impl Stage {
    fn new(axes: &[(Axis, usize)], step: &Step) -> Self {
        let untouched: Vec<_> = axes.iter().copied().filter(|(axis, _)| !step.touches(axis.vertex)).collect();
        let new_rows: usize = step.changes.iter().map(|change| change.after.count).product();
        let mut sums = vec![Vec::new(); new_rows];
        for choice in step.choices() {
            // The pairs of a new row and an old one, built up one axis at a time.
            let mut pairs = vec![(0, 0)];
            for (index, change) in step.changes.iter().enumerate() {
                let (used, stride) = (step.used_at(index, choice), stride_of(axes, change.vertex));
                let digits = (0..change.before.count).filter_map(|old| {
                    let new = (change.before.least + old + used).checked_sub(change.after.least)?;
                    (new < change.after.count).then_some((new, old))
                });
                let extended = |(new_row, old_row): (usize, usize)| {
                    digits
                        .clone()
                        .map(move |(new, old)| (new_row * change.after.count + new, old_row + old * stride))
                };
                pairs = pairs.into_iter().flat_map(extended).collect();
            }
            pairs.into_iter().for_each(|(new_row, old_row)| sums[new_row].push(old_row));
        }
        let mut old_rows = sums.concat();
        old_rows.sort_unstable();
        old_rows.dedup();
        Self { groups: offsets(&untouched), sums, old_rows }
    }

    fn rows(&self) -> usize {
        self.groups.len() * self.sums.len()
    }

    /// `next_tile` is given if the source is the layer itself, and so is not yet in the cache.
    #[inline(always)]
    fn run<const LANES: usize>(
        &self,
        source: &[[u64; LANES]],
        next_tile: Option<&[[u64; LANES]]>,
        target: &mut [[u64; LANES]],
    ) {
        let targets = target.chunks_exact_mut(self.sums.len());
        for (ahead, (&group, target)) in (GROUPS_AHEAD..).zip(self.groups.iter().zip(targets)) {
            if let Some(next_tile) = next_tile {
                let coming = match self.groups.get(ahead) {
                    Some(&group) => &source[group..],
                    None => &next_tile[self.groups[ahead % self.groups.len()]..],
                };
                self.old_rows.iter().for_each(|&row| prefetch(&coming[row]));
            }
            let source = &source[group..];
            for (terms, target) in self.sums.iter().zip(target) {
                let mut sum = [0; LANES];
                for &term in terms {
                    let row = &source[term];
                    for lane in 0..LANES {
                        sum[lane] += row[lane];
                    }
                }
                *target = sum;
            }
        }
    }
}

impl Pass {
    pub(super) fn new(from: &Layout, steps: &[Step]) -> Self {
        let is_touched = |(axis, _): &(Axis, usize)| steps.iter().any(|step| step.touches(axis.vertex));
        let (mut tile, outer): (Vec<_>, Vec<_>) = with_strides(&from.rows).into_iter().partition(is_touched);
        let stage = |step: &Step| {
            let stage = Stage::new(&tile, step);
            tile = with_strides(&after(&tile.iter().map(|&(axis, _)| axis).collect::<Vec<_>>(), step));
            stage
        };
        Self {
            lanes: size(&from.lanes),
            tiles: split_offsets(&outer),
            stages: steps.iter().map(stage).collect(),
        }
    }

    /// The counts that [`Self::run`] needs as its room.
    pub(super) fn room(&self) -> usize {
        2 * self.lanes * self.stages[..self.stages.len() - 1].iter().map(Stage::rows).max().unwrap_or(0)
    }

    /// Returns all the new counts, joined by a bitwise or. It must be inlined, to be compiled for
    /// the caller's instructions.
    #[inline(always)]
    pub(super) fn run(&self, source: &[u64], target: &mut [u64], room: &mut [u64]) -> u64 {
        match self.lanes {
            1 => self.run_with::<1>(source, target, room),
            12 => self.run_with::<12>(source, target, room),
            16 => self.run_with::<16>(source, target, room),
            18 => self.run_with::<18>(source, target, room),
            24 => self.run_with::<24>(source, target, room),
            27 => self.run_with::<27>(source, target, room),
            lanes => unreachable!("no layout has {lanes} lanes"),
        }
    }

    #[inline(always)]
    fn run_with<const LANES: usize>(&self, source: &[u64], target: &mut [u64], room: &mut [u64]) -> u64 {
        let (source, target) = (source.as_chunks::<LANES>().0, target.as_chunks_mut::<LANES>().0);
        let room = room.as_chunks_mut::<LANES>().0;
        let (mut latest, mut spare) = room.split_at_mut(room.len() / 2);
        let (last, earlier) = self.stages.split_last().expect("a pass has a step");
        let (mut targets, mut bits) = (target.chunks_exact_mut(last.rows()), 0);
        for outer in &self.tiles[0] {
            for (index, (inner, target)) in self.tiles[1].iter().zip(&mut targets).enumerate() {
                let tile = &source[outer + inner..];
                let mut next_tile = Some(&source[outer + self.tiles[1].get(index + 1).unwrap_or(inner)..]);
                for stage in earlier {
                    stage.run(if next_tile.is_some() { tile } else { latest }, next_tile.take(), spare);
                    std::mem::swap(&mut latest, &mut spare);
                }
                last.run(if next_tile.is_some() { tile } else { latest }, next_tile, target);
                for count in target.as_flattened() {
                    bits |= count;
                }
            }
        }
        bits
    }
}

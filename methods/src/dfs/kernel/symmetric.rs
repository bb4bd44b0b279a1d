//! The counter of solutions that a symmetry maps onto themselves. Placing one number places its
//! whole orbit, so these trees have about the square root of the main tree's size.
//!
//! On the example board, for the mirror that swaps the rows and reverses the numbers:
//!
//! ```text
//! 1 . .      1 2 .      1 2 3    Three choices place six numbers. One such solution
//! 6 . .      6 5 .      6 5 4    begins in each corner.
//! ```

use std::sync::atomic::AtomicBool;

use leapcount_puzzle::{Cell, Renumbering};

use super::free_cells::{Neighbours, neighbour_sets};
use super::limits::allowed_cells;
use super::meter::{Meter, Stopped, SubtreeCounter};
use super::tree::Tree;
use crate::toolkit::CellSet;

/// What happens at one depth.
#[derive(Default)]
struct Placement {
    /// The positions filled now; none if an earlier step filled this one.
    orbit: Vec<usize>,
    /// The pairs of consecutive positions that this completes.
    links: Vec<(usize, usize)>,
    /// The filled positions that still lack a neighbour.
    tips: Vec<usize>,
}

pub(super) struct Symmetric<'a, const W: usize> {
    meter: Meter<'a>,
    neighbours: Neighbours<W>,
    motion: &'a [Cell],
    cells: CellSet<W>,
    allowed: Vec<CellSet<W>>,
}

impl<'a, const W: usize> Symmetric<'a, W> {
    pub(super) fn counter(
        tree: &Tree<'_>,
        motion: &'a [Cell],
        renumbering: Renumbering,
        cancel: &'a AtomicBool,
    ) -> impl SubtreeCounter<'a> + use<'a, W> {
        let search = Self {
            meter: Meter::new(cancel),
            neighbours: neighbour_sets(tree.puzzle),
            motion,
            cells: tree.puzzle.cells().collect(),
            allowed: allowed_cells(tree),
        };
        (search, steps(tree.height(), tree.puzzle.is_closed(), renumbering))
    }

    /// Only a node at or below `prefix` is a place to stop.
    fn extend(
        &mut self,
        steps: &[Placement],
        prefix: &[Cell],
        free: CellSet<W>,
        depth: usize,
    ) -> Result<(), Stopped> {
        let forced = prefix.get(depth).map(|&cell| cell as u8);
        if forced.is_none() {
            self.meter.enter(depth)?;
        }
        let Some(step) = steps.get(depth) else {
            self.meter.add(1, depth);
            return Ok(());
        };
        if step.orbit.is_empty() {
            let fits = forced.is_none_or(|cell| cell == self.meter.path[depth]);
            return if fits { self.extend(steps, prefix, free, depth + 1) } else { Ok(()) };
        }
        let reach = depth.checked_sub(1).map_or(self.cells, |last| self.around(last));
        for cell in (reach & free & self.allowed[depth] & forced.map_or(free, CellSet::only)).cells() {
            if let Some(free) = self.place(step, cell, free, reach) {
                self.extend(steps, prefix, free, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Returns the cells still free, unless the orbit does not fit or strands one of `passed`.
    fn place(
        &mut self,
        step: &Placement,
        first: u8,
        mut free: CellSet<W>,
        passed: CellSet<W>,
    ) -> Option<CellSet<W>> {
        let mut cell = first;
        for &position in &step.orbit {
            if !(free & self.allowed[position]).contains(cell) {
                return None;
            }
            free = free - CellSet::only(cell);
            self.meter.path[position] = cell;
            cell = self.motion[usize::from(cell)] as u8;
        }
        if cell != first || !step.links.iter().all(|&(a, b)| self.around(a).contains(self.meter.path[b])) {
            return None;
        }
        // Both ends of an open path are placed first, so every free cell needs two neighbours.
        let usable = step.tips.iter().fold(free, |usable, &tip| usable | CellSet::only(self.meter.path[tip]));
        (passed & free)
            .cells()
            .all(|cell| (self.neighbours[usize::from(cell)] & usable).has_several())
            .then_some(free)
    }

    fn around(&self, position: usize) -> CellSet<W> {
        self.neighbours[usize::from(self.meter.path[position])]
    }
}

fn steps(length: usize, closed: bool, renumbering: Renumbering) -> Vec<Placement> {
    let pairs: Vec<(usize, usize)> =
        (usize::from(!closed)..length).map(|b| ((b + length - 1) % length, b)).collect();
    let mut filled = vec![false; length];
    let step = |mut position: usize| {
        let mut step = Placement::default();
        while !std::mem::replace(&mut filled[position], true) {
            step.orbit.push(position);
            position = renumbering.apply(position, length);
        }
        for &(a, b) in &pairs {
            if filled[a] != filled[b] {
                step.tips.push(if filled[a] { a } else { b });
            } else if step.orbit.contains(&a) || step.orbit.contains(&b) {
                step.links.push((a, b));
            }
        }
        step
    };
    (0..length).map(step).collect()
}

impl<'a, const W: usize> SubtreeCounter<'a> for (Symmetric<'a, W>, Vec<Placement>) {
    fn search(&mut self, prefix: &[Cell]) -> Result<(), Stopped> {
        let (search, steps) = self;
        search.extend(steps, prefix, search.cells, 0)
    }

    fn meter(&mut self) -> &mut Meter<'a> {
        &mut self.0.meter
    }
}

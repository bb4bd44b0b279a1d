//! The inner counter, where nearly all the time goes. A *bridge* is a path through all free cells
//! between two given tips. It grows the tip that has fewer moves, so it has no tree order and is
//! used on subtrees small enough to count in one go. Each move costs a few operations on sets.
//!
//! ```text
//! a 1 2    Cells 2 and 3 have one free neighbour each, so each must be next to a tip: 3 to a,
//! 3 4 b    and 2 to b. The rest is forced too, and a 3 4 1 2 b is counted in a single node.
//! ```

use super::free_cells::{FreeCells, Neighbours};
use super::memo::{COUNT_BITS, Key, Memo};
use crate::toolkit::CellSet;

/// With counts in the memo below 2^42, a total stays near 2^62.
pub(super) const MAX_BRIDGE_NODES: u64 = 1 << (62 - COUNT_BITS);

pub(super) struct Bridges<const W: usize, const P: usize> {
    pub(super) neighbours: Neighbours<W>,
    pub(super) memo: Memo<W>,
    /// The nodes that may still be visited. It ends below zero if the count was given up.
    nodes_left: i64,
}

impl<const W: usize, const P: usize> Bridges<W, P> {
    pub(super) fn new(neighbours: Neighbours<W>, memo: Memo<W>) -> Self {
        Self { neighbours, memo, nodes_left: 0 }
    }

    /// Returns the count, unless it takes more than `most_nodes` nodes, and the nodes visited. At least
    /// one cell is free.
    pub(super) fn count(
        &mut self,
        a: u8,
        b: u8,
        free: FreeCells<W, P>,
        most_nodes: u64,
    ) -> (Option<u64>, u64) {
        self.nodes_left = most_nodes as i64;
        let count = self.paths(a, b, free);
        ((self.nodes_left >= 0).then_some(count), (most_nodes as i64 - self.nodes_left) as u64)
    }

    /// Plays forced moves, then looks the position up or branches.
    #[inline(always)]
    fn paths(&mut self, mut a: u8, mut b: u8, mut free: FreeCells<W, P>) -> u64 {
        self.nodes_left -= 1;
        loop {
            let from_a = self.neighbours[usize::from(a)] & free.all;
            let from_b = self.neighbours[usize::from(b)] & free.all;
            if !free.all.has_several() {
                return u64::from(!(from_a & from_b).is_empty());
            }
            // A tight cell that one tip cannot reach must be the other's next cell.
            let (needs_a, needs_b) = (free.tight - from_b, free.tight - from_a);
            if !(needs_a & needs_b).is_empty() || needs_a.has_several() || needs_b.has_several() {
                return 0;
            }
            let from_a = if needs_a.is_empty() { from_a } else { needs_a };
            let from_b = if needs_b.is_empty() { from_b } else { needs_b };
            let (moves, grown, kept) =
                if from_a.len() <= from_b.len() { (from_a, a, b) } else { (from_b, b, a) };
            if moves.has_several() {
                let key = Key::new(free.all, grown, kept);
                let slot = self.memo.slot(key);
                if let Some(count) = self.memo.get(slot, key) {
                    return count;
                }
                let count = self.branch(moves, kept, &free);
                if self.nodes_left >= 0 {
                    self.memo.put(slot, key, count);
                }
                return count;
            }
            if moves.is_empty() {
                return 0;
            }
            (a, b) = (moves.first(), kept);
            free = free.without(a, &self.neighbours);
        }
    }

    fn branch(&mut self, moves: CellSet<W>, kept: u8, free: &FreeCells<W, P>) -> u64 {
        if self.nodes_left < 0 {
            return 0;
        }
        let mut count = 0;
        for cell in moves.cells() {
            count += self.paths(cell, kept, free.without(cell, &self.neighbours));
        }
        count
    }
}

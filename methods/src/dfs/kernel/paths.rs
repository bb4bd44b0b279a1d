//! The outer counter: it grows a path in tree order, so it can stop anywhere and say where. Once
//! the path's last cell is known and little is left, [`Bridges`] counts the rest.
//!
//! A *tight* cell has under two free neighbours, so it must come next or last. That rule costs a
//! few operations on sets, and forced moves are played in a loop; only a real branch asks the memo.
//!
//! ```text
//! x x 2    After 0 1 on the example board, 2 and 3 are tight. The head cannot reach 3, so
//! 3 4 5    3 is last. Then 2 is next, and the move to 4 is never tried.
//! ```

use std::sync::atomic::AtomicBool;

use crate::dfs::units::EndWeights;
use leapcount_puzzle::Cell;

use super::bridge::{Bridges, MAX_BRIDGE_NODES};
use super::free_cells::{FreeCells, neighbour_sets};
use super::limits::{allowed_cells, possible_ends};
use super::memo::{Key, Memo};
use super::meter::{Meter, Stopped, SubtreeCounter};
use super::tree::{SORTED_ABOVE, Tree};
use crate::toolkit::CellSet;

/// The most free cells that are handed to [`Bridges`].
const LONGEST_BRIDGE: usize = 34;

pub(super) struct Paths<'a, const W: usize, const P: usize> {
    meter: Meter<'a>,
    bridges: Bridges<W, P>,
    /// Every cell but the pin.
    cells: CellSet<W>,
    /// The cells that the path may stand on, at each depth.
    allowed: Vec<CellSet<W>>,
    /// The cells that it may end on.
    ends: CellSet<W>,
    end_weights: &'a EndWeights,
    /// Bridges know nothing of clues, and this falls whenever one proves too long.
    longest_bridge: usize,
}

impl<'a, const W: usize, const P: usize> Paths<'a, W, P> {
    pub(super) fn new(
        tree: &Tree<'_>,
        start: Cell,
        end_weights: &'a EndWeights,
        memo_bits: u8,
        cancel: &'a AtomicBool,
    ) -> Self {
        let (puzzle, height) = (tree.puzzle, tree.height());
        let allowed = allowed_cells(tree);
        let weighted = puzzle.cells().filter(|&cell| end_weights.of(cell) > 0).collect();
        let after_clues =
            (0..height - 1).rev().take_while(|&depth| tree.clue_at(depth).is_none()).count() + 1;
        Self {
            meter: Meter::new(cancel),
            bridges: Bridges::new(neighbour_sets(puzzle), Memo::new(memo_bits)),
            cells: puzzle.cells().filter(|&cell| tree.pin.is_none_or(|pin| pin.cell != cell)).collect(),
            ends: possible_ends(tree, start) & allowed[height - 1] & weighted,
            allowed,
            end_weights,
            longest_bridge: after_clues.min(LONGEST_BRIDGE),
        }
    }

    /// Counts the ways to finish a path of `depth` cells whose last is `head`.
    fn extend(&mut self, mut head: u8, mut free: FreeCells<W, P>, mut depth: usize) -> Result<(), Stopped> {
        self.meter.path[depth - 1] = head;
        self.meter.enter(depth)?;
        loop {
            let left = self.allowed.len() - depth;
            if left == 0 {
                let weight = if self.ends.contains(head) { self.end_weights.of(head.into()) } else { 0 };
                self.meter.add(weight.into(), depth);
                return Ok(());
            }
            let mut moves = self.bridges.neighbours[usize::from(head)] & free.all & self.allowed[depth];
            let mut ends = self.ends & free.all;
            // A tight cell is the next cell or the last.
            let (must_be_next, must_be_last) = (free.tight - ends, free.tight - moves);
            if !(must_be_next & must_be_last).is_empty()
                || must_be_next.has_several()
                || must_be_last.has_several()
            {
                return Ok(());
            }
            if !must_be_next.is_empty() {
                moves = must_be_next;
            } else if free.tight.has_several() {
                moves = moves & free.tight;
            }
            if !must_be_last.is_empty() {
                ends = must_be_last;
            }
            if moves.is_empty() || ends.is_empty() {
                return Ok(());
            }
            if !ends.has_several()
                && (2..=self.longest_bridge).contains(&left)
                && self.bridge(head, ends, free, depth)
            {
                return Ok(());
            }
            if moves.has_several() {
                return self.branch(head, moves, &free, depth);
            }
            head = moves.first();
            free = free.without(head, &self.bridges.neighbours);
            self.meter.path[depth] = head;
            depth += 1;
        }
    }

    /// Returns whether the count was made.
    fn bridge(&mut self, head: u8, ends: CellSet<W>, free: FreeCells<W, P>, depth: usize) -> bool {
        let end = ends.first();
        let between = free.without(end, &self.bridges.neighbours);
        let (count, nodes) =
            self.bridges.count(head, end, between, self.meter.budget().min(MAX_BRIDGE_NODES));
        self.meter.nodes += nodes;
        match count {
            Some(count) => self.meter.add(count * u64::from(self.end_weights.of(end.into())), depth),
            None => self.longest_bridge = between.all.len() - 1,
        }
        count.is_some()
    }

    /// Counts the paths after each of several moves, unless the memo knows their sum.
    fn branch(
        &mut self,
        head: u8,
        moves: CellSet<W>,
        free: &FreeCells<W, P>,
        depth: usize,
    ) -> Result<(), Stopped> {
        let key = Key::new(free.all, head, head);
        let slot = self.bridges.memo.slot(key);
        if let Some(count) = self.bridges.memo.get(slot, key) {
            self.meter.add(count, depth);
            return Ok(());
        }
        let found_before = self.meter.found;
        let left = self.allowed.len() - depth;
        if left > LONGEST_BRIDGE && !free.is_connected(moves.first(), &self.bridges.neighbours) {
            return Ok(());
        }
        if left > SORTED_ABOVE {
            let mut sorted: Vec<u8> = moves.cells().collect();
            sorted.sort_by_key(|&cell| (self.bridges.neighbours[usize::from(cell)] & free.all).len());
            sorted.into_iter().try_for_each(|cell| self.play(cell, free, depth))?;
        } else {
            moves.cells().try_for_each(|cell| self.play(cell, free, depth))?;
        }
        self.bridges.memo.put(slot, key, self.meter.found - found_before);
        Ok(())
    }

    fn play(&mut self, cell: u8, free: &FreeCells<W, P>, depth: usize) -> Result<(), Stopped> {
        self.extend(cell, free.without(cell, &self.bridges.neighbours), depth + 1)
    }
}

impl<'a, const W: usize, const P: usize> SubtreeCounter<'a> for Paths<'a, W, P> {
    fn search(&mut self, prefix: &[Cell]) -> Result<(), Stopped> {
        if !prefix.iter().zip(&self.allowed).all(|(&cell, allowed)| allowed.contains(cell as u8)) {
            return Ok(());
        }
        self.meter.set_prefix(prefix);
        let free = FreeCells::new(self.cells - prefix.iter().copied().collect(), &self.bridges.neighbours);
        self.extend(prefix[prefix.len() - 1] as u8, free, prefix.len())
    }

    fn meter(&mut self) -> &mut Meter<'a> {
        &mut self.meter
    }
}

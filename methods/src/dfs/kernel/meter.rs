//! What a counter has found and spent, and when it must stop.
//!
//! Entering a node costs one comparison, with `next_poll`. The budget, the count and the cancel flag
//! are looked at only then, and whatever needs an earlier look brings `next_poll` forward.

use std::sync::atomic::{AtomicBool, Ordering};

use leapcount_puzzle::{Cell, Path};

/// A search stops once it has found this many, so that no sum can overflow.
const MOST_FOUND: u64 = 1 << 55;
const NODES_BETWEEN_POLLS: u64 = 1 << 16;

/// The search stopped at the node of this depth on [`Meter::path`], before entering it. All that
/// precedes the node in tree order is counted, and nothing else.
pub(super) struct Stopped(pub(super) usize);

pub(super) struct Meter<'a> {
    pub(super) nodes: u64,
    pub(super) found: u64,
    /// The cells of the current node.
    pub(super) path: [u8; 256],
    /// The first node below which a solution was found.
    pub(super) first_find: Option<Path>,
    budget: u64,
    /// The search stops once it has found this many.
    enough: u64,
    next_poll: u64,
    cancel: &'a AtomicBool,
}

impl<'a> Meter<'a> {
    pub(super) fn new(cancel: &'a AtomicBool) -> Self {
        Self {
            nodes: 0,
            found: 0,
            path: [0; 256],
            first_find: None,
            budget: 0,
            enough: MOST_FOUND,
            next_poll: 0,
            cancel,
        }
    }

    /// Begins a new count of at most about `nodes` nodes.
    pub(super) fn restart(&mut self, nodes: u64) {
        *self = Self { budget: nodes, ..Self::new(self.cancel) };
    }

    /// Begins a search that stops at its first find.
    pub(super) fn restart_until_found(&mut self) {
        *self = Self { budget: u64::MAX, enough: 1, ..Self::new(self.cancel) };
    }

    pub(super) fn budget(&self) -> u64 {
        self.budget
    }

    /// Counts a node, unless the search must stop before it.
    #[inline(always)]
    pub(super) fn enter(&mut self, depth: usize) -> Result<(), Stopped> {
        if self.nodes >= self.next_poll {
            self.poll(depth)?;
        }
        self.nodes += 1;
        Ok(())
    }

    #[cold]
    fn poll(&mut self, depth: usize) -> Result<(), Stopped> {
        if self.nodes >= self.budget || self.found >= self.enough || self.cancel.load(Ordering::Relaxed) {
            return Err(Stopped(depth));
        }
        self.next_poll = self.budget.min(self.nodes + NODES_BETWEEN_POLLS);
        Ok(())
    }

    /// Counts the solutions below the node of this depth. `count` is at most 2^63 + 2^62.
    #[inline(always)]
    pub(super) fn add(&mut self, count: u64, depth: usize) {
        if self.found == 0 && count > 0 {
            self.first_find = Some(self.prefix(depth));
        }
        self.found += count;
        if self.found >= self.enough {
            self.next_poll = 0;
        }
    }

    pub(super) fn set_prefix(&mut self, prefix: &[Cell]) {
        self.path.iter_mut().zip(prefix).for_each(|(slot, &cell)| *slot = cell as u8);
    }

    #[cold]
    pub(super) fn prefix(&self, depth: usize) -> Path {
        self.path[..depth].iter().map(|&cell| cell.into()).collect()
    }
}

/// Counts subtrees of one trunk.
pub(super) trait SubtreeCounter<'a> {
    /// Adds the solutions that begin with `prefix`, a node of the tree, to the meter.
    fn search(&mut self, prefix: &[Cell]) -> Result<(), Stopped>;

    fn meter(&mut self) -> &mut Meter<'a>;
}

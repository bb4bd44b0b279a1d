//! The settings and flags of a depth-first search.

use std::ops::RangeInclusive;

use leapcount_puzzle::Puzzle;
use serde::{Deserialize, Serialize};

use crate::flags::whole_number;
use crate::{Flag, Unsupported, UnsupportedKind};

/// The size of a unit.
pub const UNIT_NODES: Flag = Flag::new(
    "unit-nodes",
    "N",
    "The size of every DFS unit, in nodes [default: a second or two, and more as a long job ages]",
    whole_number,
);

/// Changes whenever the same unit would give other bytes. A stored job keeps its engine.
const ENGINE: u32 = 1;
/// The same, with units that grow.
pub(super) const GROWING_ENGINE: u32 = 2;
const DEFAULT_UNIT_NODES: u64 = 1 << 25;
const POSSIBLE_UNIT_NODES: RangeInclusive<u64> = 1..=1 << 40;
/// The memo is fastest when it fits in the second-level cache.
const DEFAULT_MEMO_BITS: u8 = 16;
/// 160 MiB at most.
const POSSIBLE_MEMO_BITS: RangeInclusive<u8> = 1..=22;

/// What decides the units of a depth-first search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DfsSettings {
    /// Names the move order, symmetry rule, pruning and way of cutting, which together decide
    /// where a unit stops.
    pub engine: u32,
    /// A unit stops after about this many nodes. In engine 2, the first units do.
    pub unit_nodes: u64,
    /// The memo has 2 to this power of entries.
    pub memo_bits: u8,
}

impl DfsSettings {
    /// The settings of a job whose units are all of one size. The default unit takes a second or two.
    pub fn new(unit_nodes: Option<u64>) -> Self {
        Self {
            engine: ENGINE,
            unit_nodes: unit_nodes.unwrap_or(DEFAULT_UNIT_NODES),
            memo_bits: DEFAULT_MEMO_BITS,
        }
    }

    pub(super) fn check(self) -> Result<(), Unsupported> {
        let Self { engine, unit_nodes, memo_bits } = self;
        if ![ENGINE, GROWING_ENGINE].contains(&engine) || !POSSIBLE_MEMO_BITS.contains(&memo_bits) {
            let text = format!(
                "the job needs DFS engine {engine} with a memo of {memo_bits} bits, which this program lacks; \
                 upgrade leapcount"
            );
            return Err(Unsupported::new(UnsupportedKind::Version, text));
        }
        if !POSSIBLE_UNIT_NODES.contains(&unit_nodes) {
            let text =
                format!("a unit cannot have {unit_nodes} nodes; give 1 to {}", POSSIBLE_UNIT_NODES.end());
            return Err(Unsupported::new(UnsupportedKind::Setting, text));
        }
        Ok(())
    }
}

/// The bytes of one thread's memo, which is nearly all that it holds.
pub fn dfs_memory(puzzle: &Puzzle, settings: &DfsSettings) -> usize {
    (8 * (puzzle.cell_count().div_ceil(64) + 1)) << settings.memo_bits
}

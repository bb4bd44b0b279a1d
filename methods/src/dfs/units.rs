//! The units of a DFS job.
//!
//! The *search tree* has a node for each way to begin a path. A closed tour is first cut open at
//! its [`Pin`], so that the tree's paths run from one neighbour of the pin to another. Symmetry
//! reduces the tree to a list of [`Trunk`]s, and a unit is an [`Interval`] of one trunk.
//!
//! Below a trunk's stem, a node's *address* has one byte a move: the move's rank among the moves
//! to unvisited cells. Addresses sort like the tree, so an interval is a pair of byte strings.

use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};

use crate::encoding::{decode, encode};
use crate::{Finding, Unit, UnitKey};
use leapcount_puzzle::{Cell, Puzzle, Symmetry};

/// The cell at which closed tours are cut open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pin {
    /// The cell.
    pub cell: Cell,
    /// Its index in a solution.
    pub position: usize,
}

impl Pin {
    /// The lowest clue. Without clues a tour can be renumbered from any cell, so it is the first
    /// cell with the fewest moves, at position 0. An open puzzle has no pin.
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        if !puzzle.is_closed() {
            return None;
        }
        match puzzle.clues().first() {
            Some(clue) => Some(Self { cell: clue.cell, position: clue.position() }),
            None => {
                let cell = puzzle.cells().min_by_key(|&cell| puzzle.neighbours(cell).len())?;
                Some(Self { cell, position: 0 })
            }
        }
    }
}

/// A subtree that is searched, and what each solution in it stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trunk {
    /// The first cells of every path in the subtree.
    pub stem: Vec<Cell>,
    /// How many symmetric subtrees this one stands for, itself included.
    pub weight: u32,
    /// Which solutions it counts.
    pub term: Term,
}

/// Which term of Burnside's lemma a trunk belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Term {
    /// All solutions. Each counts 0, 1 or 2 times by its last cell, so that of a path and its
    /// reverse only one is searched.
    All(EndWeights),
    /// The solutions that one symmetry maps onto themselves. Its tree has no pin, and its weight
    /// covers the symmetry's conjugates.
    FixedBy(Symmetry),
}

/// 0, 1 or 2 for each cell, packed four to a byte.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EndWeights(#[serde(with = "serde_bytes")] Vec<u8>);

impl EndWeights {
    /// Packs one weight for each cell.
    pub fn new(weights: &[u8]) -> Self {
        let pack = |four: &[u8]| four.iter().rev().fold(0, |byte, weight| byte << 2 | weight);
        Self(weights.chunks(4).map(pack).collect())
    }

    /// How many times a path that ends on this cell counts.
    #[inline]
    pub fn of(&self, cell: Cell) -> u8 {
        self.0.get(cell as usize / 4).map_or(0, |byte| byte >> (cell % 4 * 2) & 3)
    }
}

/// The solutions of one trunk whose addresses lie in `from..until`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The trunk's place among the job's.
    pub trunk_index: u32,
    /// The trunk itself, so that the tiling check needs no kernel.
    pub trunk: Trunk,
    /// The first address.
    pub from: Vec<u8>,
    /// `None` is the end of the trunk.
    pub until: Option<Vec<u8>>,
}

impl Interval {
    /// The interval as a unit.
    pub fn to_unit(&self, rank: u64) -> Unit {
        let key = [&self.trunk_index.to_be_bytes()[..], &self.from].concat();
        Unit { key: UnitKey(key), rank, body: encode(&(&self.trunk, self.until.as_deref().map(Bytes::new))) }
    }

    /// `None` if the unit is not an interval of engine 1.
    pub fn from_unit(unit: &Unit) -> Option<Self> {
        let (trunk_index, from) = unit.key.0.split_first_chunk()?;
        let (trunk, until): (_, Option<ByteBuf>) = decode(&unit.body)?;
        let until = until.map(ByteBuf::into_vec);
        Some(Self { trunk_index: u32::from_be_bytes(*trunk_index), trunk, from: from.to_vec(), until })
    }
}

/// What is left of an interval when the unit's budget ran out. The outcome covers the addresses
/// before `from`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remainder {
    /// The first address that is not counted.
    #[serde(with = "serde_bytes")]
    pub from: Vec<u8>,
    /// Where to cut the rest in two, unless it is too small for that.
    #[serde(with = "serde_bytes")]
    pub cut: Option<Vec<u8>>,
}

impl Remainder {
    /// An outcome's detail. `None` says that nothing is left.
    pub fn to_detail(remainder: Option<&Self>) -> Vec<u8> {
        encode(&remainder)
    }

    /// `None` if the finding is malformed, and `Some(None)` if it covers its whole interval.
    pub fn of(finding: &Finding) -> Option<Option<Self>> {
        decode(&finding.detail)
    }
}

/// A unit of engine 2 is one of engine 1, with its generation as one more byte of its body.
pub(super) fn with_generation(mut unit: Unit, generation: u8) -> Unit {
    unit.body.push(generation);
    unit
}

pub(super) fn without_generation(unit: &Unit) -> Option<(Unit, u8)> {
    let mut interval = unit.clone();
    interval.body.pop().map(|generation| (interval, generation))
}

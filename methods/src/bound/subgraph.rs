//! The board without some of its moves. Each *rung* of a bound chooses a larger one than the last.

use serde::{Deserialize, Serialize};

use crate::Finding;
use crate::encoding::{decode, encode};

/// No job reaches this rung: each costs several times the one before.
pub const LAST_RUNG: u16 = 100;

/// The board without some of its moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subgraph {
    /// One bit for each of the puzzle's moves, in order of their cells, set if it is left out.
    pub left_out: Vec<u8>,
    /// The order by which its cost is judged. Engine 1 sweeps it in that order.
    pub order: Vec<u16>,
}

impl Subgraph {
    /// Packs one flag for each move.
    pub fn new(is_left_out: &[bool], order: Vec<u16>) -> Self {
        let pack = |eight: &[bool]| eight.iter().rev().fold(0, |byte, &flag| byte << 1 | u8::from(flag));
        Self { left_out: is_left_out.chunks(8).map(pack).collect(), order }
    }

    /// Whether the move with this index is left out.
    pub fn leaves_out(&self, index: usize) -> bool {
        self.left_out.get(index / 8).is_some_and(|byte| byte >> (index % 8) & 1 == 1)
    }

    /// Whether no move is left out.
    pub fn is_whole(&self) -> bool {
        self.left_out.iter().all(|&byte| byte == 0)
    }

    /// The finding of the unit that chose it.
    pub fn to_finding(&self) -> Finding {
        Finding { detail: encode(self), ..Finding::default() }
    }

    /// `None` if the finding is not a subgraph.
    pub fn of(finding: &Finding) -> Option<Self> {
        decode(&finding.detail).filter(|subgraph: &Self| subgraph.to_finding() == *finding)
    }
}

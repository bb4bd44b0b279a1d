//! The units of a lower bound.
//!
//! Solutions that avoid some moves are still solutions. Each *rung* of the job chooses a larger
//! [`Subgraph`] than the last, and counts it exactly, in slices.

use crate::bound::subgraph::{LAST_RUNG, Subgraph};
use crate::encoding::{decode, encode};
use crate::frontier::engine1::units::Slice;
use crate::{Unit, UnitKey};

/// What a unit of a bound does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    /// Chooses a rung's subgraph, given the one before. That starts its count and, unless it is the
    /// whole graph, the next rung.
    Choose(u16, Option<Subgraph>),
    /// Counts a slice of a subgraph. The slice's term is its rung.
    Count(Subgraph, Slice),
}

impl Task {
    /// The rung that it belongs to.
    pub fn rung(&self) -> u16 {
        match self {
            Self::Choose(rung, _) | Self::Count(_, Slice { term: rung, .. }) => *rung,
        }
    }

    /// The task as a unit.
    pub fn to_unit(&self) -> Unit {
        let (rung, first_rank) = (self.rung().to_be_bytes(), u64::from(self.rung()) << 32);
        match self {
            Self::Choose(_, before) => {
                Unit { key: UnitKey(rung.into()), rank: first_rank, body: encode(before) }
            }
            Self::Count(subgraph, slice) => {
                let Unit { key, rank, body } = slice.to_unit();
                // Deep slices first, so that the bound climbs while the rung is still being cut.
                let rank = first_rank + u64::from(u32::MAX) - rank;
                Unit { key: UnitKey([&rung[..], &key.0].concat()), rank, body: encode(&(subgraph, body)) }
            }
        }
    }

    /// `None` if the unit is not a bound's.
    pub fn from_unit(unit: &Unit) -> Option<Self> {
        let (rung, key) = unit.key.0.split_first_chunk()?;
        let rung = Some(u16::from_be_bytes(*rung)).filter(|&rung| rung <= LAST_RUNG)?;
        if key.is_empty() {
            return Some(Self::Choose(rung, decode(&unit.body)?));
        }
        let (subgraph, body) = decode(&unit.body)?;
        let slice = Slice::from_unit(&Unit { key: UnitKey(key.into()), rank: 0, body })?;
        (slice.term == rung).then_some(Self::Count(subgraph, slice))
    }
}

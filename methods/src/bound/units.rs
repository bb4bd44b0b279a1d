//! The units of a bound of engine 2.
//!
//! Each rung chooses a subgraph H, and has a *term* for each symmetry g of the board: the solutions
//! that lie in both H and gH. The first symmetry is the identity, so the first term is H itself.

use serde::{Deserialize, Serialize};

use super::subgraph::{LAST_RUNG, Subgraph};
use crate::encoding::{decode, encode};
use crate::flags::JOB_UNIT_BYTES;
use crate::slicing::Vertex;
use crate::slicing::units::Slice;
use crate::{Finding, Unit, UnitKey};

/// With units of the usual size, this rung has some hundred thousand of them.
const USUAL_LAST_RUNG: u16 = 11;

/// A job ends with this rung, so that its database stays small. Each rung costs four times the one
/// before, so four times the memory allows one more.
pub(super) fn last_rung(unit_bytes: u64) -> u16 {
    USUAL_LAST_RUNG + (unit_bytes / JOB_UNIT_BYTES).max(1).ilog(4) as u16
}

/// The outcome of choosing a rung.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Chosen {
    pub(super) subgraph: Subgraph,
    /// One for each term. A whole board is its own image, and has only the first.
    pub(super) orders: Vec<Vec<Vertex>>,
}

impl Chosen {
    pub(super) fn to_finding(&self) -> Finding {
        Finding { detail: encode(self), ..Finding::default() }
    }

    pub(super) fn of(finding: &Finding) -> Option<Self> {
        decode(&finding.detail).filter(|chosen: &Self| chosen.to_finding() == *finding)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum RungUnit {
    /// Chooses a rung's subgraph, given the one before.
    Choose(u16, Option<Subgraph>),
    /// Counts a slice of one of a rung's terms. The subgraph has no order here.
    Count(u16, Subgraph, Slice),
}

impl RungUnit {
    pub(super) fn to_unit(&self) -> Unit {
        let (Self::Choose(rung, _) | Self::Count(rung, ..)) = self;
        let (prefix, first_rank) = (rung.to_be_bytes(), u64::from(*rung) << 32);
        match self {
            Self::Choose(_, before) => {
                Unit { key: UnitKey(prefix.into()), rank: first_rank, body: encode(before) }
            }
            Self::Count(_, subgraph, slice) => {
                let Unit { key, rank, body } = slice.to_unit();
                // The overlaps come first, and then deep slices, so that each slice raises the bound.
                let rank = first_rank + if slice.term > 0 { 1 } else { u64::from(u32::MAX) - rank };
                Unit {
                    key: UnitKey([&prefix[..], &key.0].concat()),
                    rank,
                    body: encode(&(&subgraph.left_out, body)),
                }
            }
        }
    }

    pub(super) fn from_unit(unit: &Unit) -> Option<Self> {
        let (rung, key) = unit.key.0.split_first_chunk()?;
        let rung = Some(u16::from_be_bytes(*rung)).filter(|&rung| rung <= LAST_RUNG)?;
        if key.is_empty() {
            return Some(Self::Choose(rung, decode(&unit.body)?));
        }
        let (left_out, body) = decode(&unit.body)?;
        let slice = Slice::from_unit(&Unit { key: UnitKey(key.into()), rank: 0, body })?;
        Some(Self::Count(rung, Subgraph { left_out, order: Vec::new() }, slice))
    }
}

//! The units of a frontier job.
//!
//! The job has a few *terms*: the solutions, and those that each symmetry fixes. Each is a count
//! of Hamiltonian cycles in a network whose vertices are swept in a recorded order. A unit is a
//! [`Slice`] of one term.

use serde::{Deserialize, Serialize};

use crate::encoding::{decode, encode};
use crate::{Finding, Unit, UnitKey};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FrontierSettings {
    /// Names the terms, and the rule for cutting slices.
    pub engine: u32,
    /// A slice whose states would take more than this is cut again.
    pub unit_bytes: u64,
    /// One order of vertices for each term.
    pub orders: Vec<Vec<u16>>,
}

/// Asks how many of a vertex's edges lead to the first `swept` vertices. Every cycle has exactly
/// one answer: 0, 1 or 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cut {
    pub vertex: u16,
    pub swept: u16,
}

impl Cut {
    pub const ANSWERS: u8 = 3;

    /// An outcome either counts its slice, or names the cut that divides it.
    pub fn to_detail(cut: Option<Self>) -> Vec<u8> {
        encode(&cut)
    }

    /// `None` if the finding is malformed.
    pub fn of(finding: &Finding) -> Option<Option<Self>> {
        decode(&finding.detail)
    }
}

/// The cycles of one term that give these answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    pub term: u16,
    pub answers: Vec<(Cut, u8)>,
}

impl Slice {
    pub fn whole(term: u16) -> Self {
        Self { term, answers: Vec::new() }
    }

    pub fn part(&self, cut: Cut, answer: u8) -> Self {
        Self { term: self.term, answers: [&self.answers[..], &[(cut, answer)]].concat() }
    }

    /// One part for each answer to a cut.
    pub fn parts(&self, cut: Cut) -> [Self; 3] {
        [0, 1, 2].map(|answer| self.part(cut, answer))
    }

    pub fn to_unit(&self) -> Unit {
        let (cuts, answers): (Vec<Cut>, Vec<u8>) = self.answers.iter().copied().unzip();
        let key = UnitKey([&self.term.to_be_bytes()[..], &answers].concat());
        Unit { key, rank: cuts.len() as u64, body: encode(&cuts) }
    }

    pub fn from_unit(unit: &Unit) -> Option<Self> {
        let (term, answers) = unit.key.0.split_first_chunk()?;
        let cuts: Vec<Cut> = decode(&unit.body)?;
        let is_valid = cuts.len() == answers.len() && answers.iter().all(|&answer| answer < Cut::ANSWERS);
        is_valid.then(|| Self {
            term: u16::from_be_bytes(*term),
            answers: cuts.into_iter().zip(answers.iter().copied()).collect(),
        })
    }
}

//! The units of a frontier job.
//!
//! The job has a few *terms*: the solutions, and those that each symmetry fixes. Each is a count
//! of Hamiltonian cycles in a network whose vertices are swept in a recorded order. A unit is a
//! [`Slice`] of one term.

use serde::{Deserialize, Serialize};

use crate::encoding::{decode, encode};
use crate::{Finding, Unit, UnitKey};

/// Asks how many of a vertex's edges lead to the first `swept` vertices. Every cycle has exactly
/// one answer: 0, 1 or 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cut {
    /// The vertex that is asked about.
    pub vertex: u16,
    /// How many vertices of the order count as swept.
    pub swept: u16,
}

impl Cut {
    /// How many answers a cut has.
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
    /// The term's place among the job's.
    pub term: u16,
    /// Each cut so far, with its answer.
    pub answers: Vec<(Cut, u8)>,
}

impl Slice {
    /// All the cycles of a term.
    pub fn whole(term: u16) -> Self {
        Self { term, answers: Vec::new() }
    }

    /// The cycles of this slice that give one more answer.
    pub fn part(&self, cut: Cut, answer: u8) -> Self {
        Self { term: self.term, answers: [&self.answers[..], &[(cut, answer)]].concat() }
    }

    /// One part for each answer to a cut.
    pub fn parts(&self, cut: Cut) -> [Self; 3] {
        [0, 1, 2].map(|answer| self.part(cut, answer))
    }

    /// The slice as a unit.
    pub fn to_unit(&self) -> Unit {
        let (cuts, answers): (Vec<Cut>, Vec<u8>) = self.answers.iter().copied().unzip();
        let key = UnitKey([&self.term.to_be_bytes()[..], &answers].concat());
        Unit { key, rank: cuts.len() as u64, body: encode(&cuts) }
    }

    /// `None` if the unit is not a slice.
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

//! Slices as units. A slice is the cycles of one network that give some answers to some cuts.
//!
//! Its outcome counts a part of it, and names the slices that hold the rest:
//!
//! | Outcome | Counts | New slices |
//! |---|---|---|
//! | No split | All | None |
//! | A split that keeps no answer | Nothing | One for each answer |
//! | Splits that each keep an answer | The cycles that give all those | One for each other answer |

use serde::{Deserialize, Serialize};

use super::network::{EdgeId, Vertex};
use crate::encoding::{decode, encode};
use crate::toolkit::Random;
use crate::{Finding, Unit, UnitKey};

/// Asks how many of some edges at one vertex a cycle uses. Every cycle has exactly one answer:
/// 0, 1 or 2.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cut {
    pub(crate) vertex: Vertex,
    /// In increasing order.
    pub(crate) edges: Vec<EdgeId>,
}

impl Cut {
    pub(crate) const ANSWERS: [u8; 3] = [0, 1, 2];
}

/// How a slice is to be swept. It has no bearing on what the slice holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Approach {
    /// The vertices of the slice's graph.
    pub(crate) order: Vec<Vertex>,
    /// Its forecast share of the work: of the job's in a slice, and of its parent's in a split.
    pub(crate) share: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Slice {
    /// Which of the job's networks it is a part of.
    pub(crate) term: u16,
    pub(crate) answers: Vec<(Cut, u8)>,
    pub(crate) approach: Approach,
}

/// One cut that an outcome makes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Split {
    pub(crate) cut: Cut,
    /// The answer that the unit itself went on with.
    pub(crate) kept: Option<u8>,
    /// One for each other answer.
    pub(crate) approaches: Vec<Approach>,
}

impl Split {
    pub(crate) fn other_answers(&self) -> impl Iterator<Item = u8> {
        Cut::ANSWERS.into_iter().filter(|&answer| Some(answer) != self.kept)
    }

    pub(crate) fn to_detail(splits: &[Self]) -> Vec<u8> {
        encode(&splits)
    }

    /// `None` unless the finding has one of the three forms above.
    pub(crate) fn all_of(finding: &Finding) -> Option<Vec<Self>> {
        let splits: Vec<Self> = decode(&finding.detail)?;
        let is_whole = |split: &Self| {
            split.kept.is_none_or(|kept| Cut::ANSWERS.contains(&kept))
                && split.approaches.len() == split.other_answers().count()
                && split.approaches.iter().all(|approach| (0.0..=1.0).contains(&approach.share))
        };
        let has_form =
            splits.iter().all(|split| split.kept.is_some()) || splits.len() == 1 && finding.count.bits() == 0;
        (has_form && splits.iter().all(is_whole)).then_some(splits)
    }
}

impl Slice {
    pub(crate) fn whole(term: u16, approach: Approach) -> Self {
        Self { term, answers: Vec::new(), approach }
    }

    /// The answers of the part that an outcome counted, if it counted one.
    pub(crate) fn counted_answers(&self, splits: &[Split]) -> Option<Vec<(Cut, u8)>> {
        let kept = splits.iter().map(|split| Some((split.cut.clone(), split.kept?)));
        self.answers.iter().cloned().map(Some).chain(kept).collect()
    }

    /// The slices that hold what an outcome did not count.
    pub(crate) fn parts(&self, splits: &[Split]) -> Vec<Self> {
        let (mut answers, mut parts) = (self.answers.clone(), Vec::new());
        for split in splits {
            for (answer, Approach { order, share }) in split.other_answers().zip(split.approaches.clone()) {
                let answers = [&answers[..], &[(split.cut.clone(), answer)]].concat();
                parts.push(Self {
                    term: self.term,
                    answers,
                    approach: Approach { order, share: share * self.approach.share },
                });
            }
            answers.extend(split.kept.map(|kept| (split.cut.clone(), kept)));
        }
        parts
    }

    /// One of its parts, each as likely as its share. `None` for the share that none of them has.
    pub(crate) fn random_part(&self, parts: Vec<Self>, random: &mut Random) -> Option<Self> {
        let mut roll = random.fraction() * self.approach.share;
        parts.into_iter().find(|part| {
            roll -= part.approach.share;
            roll < 0.0
        })
    }

    /// The units that follow from a slice's outcome.
    pub(crate) fn units_after(unit: &Unit, finding: &Finding) -> Vec<Unit> {
        let Some((slice, splits)) = Self::from_unit(unit).zip(Split::all_of(finding)) else {
            return Vec::new();
        };
        slice.parts(&splits).iter().map(Self::to_unit).collect()
    }

    pub(crate) fn key(&self) -> UnitKey {
        UnitKey(
            self.term
                .to_be_bytes()
                .into_iter()
                .chain(self.answers.iter().map(|&(_, answer)| answer))
                .collect(),
        )
    }

    pub(crate) fn to_unit(&self) -> Unit {
        let cuts: Vec<&Cut> = self.answers.iter().map(|(cut, _)| cut).collect();
        Unit { key: self.key(), rank: cuts.len() as u64, body: encode(&(cuts, &self.approach)) }
    }

    pub(crate) fn from_unit(unit: &Unit) -> Option<Self> {
        let (term, answers) = unit.key.0.split_first_chunk()?;
        let (cuts, approach): (Vec<Cut>, Approach) = decode(&unit.body)?;
        let is_valid =
            cuts.len() == answers.len() && answers.iter().all(|answer| Cut::ANSWERS.contains(answer));
        let answers = cuts.into_iter().zip(answers.iter().copied()).collect();
        is_valid.then_some(Self { term: u16::from_be_bytes(*term), answers, approach })
    }
}

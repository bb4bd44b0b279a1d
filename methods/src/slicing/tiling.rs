//! Each term is there whole, and every answer to every cut is either counted by the unit that made
//! the cut, or is a slice of its own. It works that out afresh, and not by `Slice::parts`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::units::{Cut, Slice, Split};
use crate::{Finding, TilingRule, Unit};

pub(crate) struct EveryAnswer {
    /// The cuts of each slice that is still to come, by its term and its answers.
    due: BTreeMap<(u16, Vec<u8>), Vec<Cut>>,
}

impl EveryAnswer {
    pub(crate) fn new(terms: Range<u16>) -> Self {
        Self { due: terms.map(|term| ((term, Vec::new()), Vec::new())).collect() }
    }
}

impl TilingRule for EveryAnswer {
    fn add(&mut self, unit: &Unit, finding: Option<&Finding>) -> Result<(), String> {
        let Slice { term, answers, .. } = Slice::from_unit(unit).ok_or("is not a slice")?;
        let (mut cuts, mut answers): (Vec<Cut>, Vec<u8>) = answers.into_iter().unzip();
        match self.due.pop_first() {
            Some((due, _)) if due < (term, answers.clone()) => return Err("follows a gap".into()),
            Some(due) if due == ((term, answers.clone()), cuts.clone()) => {}
            _ => return Err("overlaps another unit".into()),
        }
        let Some(finding) = finding else { return Ok(()) };
        for Split { cut, kept, .. } in Split::all_of(finding).ok_or("has a malformed outcome")? {
            cuts.push(cut);
            for answer in (0..=2).filter(|&answer| Some(answer) != kept) {
                self.due.insert((term, [&answers[..], &[answer]].concat()), cuts.clone());
            }
            answers.extend(kept);
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), String> {
        let missing = self.due.keys().next();
        missing
            .map_or(Ok(()), |(term, answers)| Err(format!("the slice {answers:?} of term {term} is missing")))
    }
}

//! DFS units: within each trunk, every interval must begin where the one before it stopped.

mod trunks;

use crate::dfs::units::{Interval, Remainder, Trunk, without_generation};
use crate::{Finding, TilingRule, Unit};
use leapcount_puzzle::Puzzle;

use self::trunks::check_trunks;

/// Far more than 256 cells and 4,096 symmetries can need.
const MAX_TRUNKS: usize = 1 << 20;

pub(crate) struct Intervals<'a> {
    puzzle: &'a Puzzle,
    trunks: Vec<Trunk>,
    /// Where the last trunk is covered up to; `None` once it is covered to its end.
    reached: Option<Vec<u8>>,
}

impl<'a> Intervals<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, trunks: Vec::new(), reached: None }
    }
}

impl TilingRule for Intervals<'_> {
    fn add(&mut self, unit: &Unit, finding: Option<&Finding>) -> Result<(), String> {
        let Interval { trunk_index, trunk, from, until } =
            Interval::from_unit(unit).ok_or("is not an interval")?;
        let expected = match self.reached.take() {
            Some(reached) => (self.trunks.len() - 1, reached),
            None if self.trunks.len() == MAX_TRUNKS => return Err("begins one trunk too many".into()),
            None => {
                self.trunks.push(trunk.clone());
                (self.trunks.len() - 1, Vec::new())
            }
        };
        match (trunk_index as usize, &from).cmp(&(expected.0, &expected.1)) {
            std::cmp::Ordering::Less => return Err("overlaps the unit before it".into()),
            std::cmp::Ordering::Greater => return Err("follows a gap".into()),
            std::cmp::Ordering::Equal => {}
        }
        if self.trunks.last() != Some(&trunk) {
            return Err("differs in stem or weight from the rest of its trunk".into());
        }
        let remainder =
            finding.map(|finding| Remainder::of(finding).ok_or("has a malformed outcome")).transpose()?;
        self.reached = remainder.flatten().map(|rest| rest.from).or(until);
        if self.reached.as_ref().is_some_and(|reached| *reached <= from) {
            return Err("ends before it begins".into());
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<(), String> {
        if self.reached.is_some() {
            return Err("the last trunk is not covered to its end".into());
        }
        check_trunks(self.puzzle, &self.trunks)
    }
}

/// The rule of engine 2. A unit's generation decides where it stops, and not what it covers.
pub(crate) struct OfAnyGeneration<'a>(pub(crate) Intervals<'a>);

impl TilingRule for OfAnyGeneration<'_> {
    fn add(&mut self, unit: &Unit, finding: Option<&Finding>) -> Result<(), String> {
        self.0.add(&without_generation(unit).ok_or("is not an interval")?.0, finding)
    }

    fn finish(&mut self) -> Result<(), String> {
        self.0.finish()
    }
}

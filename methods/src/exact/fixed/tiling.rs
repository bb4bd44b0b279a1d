//! The unit of fixed solutions comes once, after all of the method's own.

use leapcount_puzzle::Puzzle;

use crate::{Finding, TilingRule, Unit, UnitKey};

/// No method's own key is as high.
pub(super) fn fixed_unit() -> Unit {
    Unit { key: UnitKey(vec![0xff; 8]), rank: 0, body: Vec::new() }
}

pub(crate) fn if_it_wraps<'a>(puzzle: &Puzzle, rule: Box<dyn TilingRule + 'a>) -> Box<dyn TilingRule + 'a> {
    if puzzle.board().wrap().is_some() { added_to(rule) } else { rule }
}

pub(crate) fn added_to<'a>(inner: Box<dyn TilingRule + 'a>) -> Box<dyn TilingRule + 'a> {
    Box::new(ThenFixedUnit { inner, has_come: false })
}

struct ThenFixedUnit<'a> {
    inner: Box<dyn TilingRule + 'a>,
    has_come: bool,
}

impl TilingRule for ThenFixedUnit<'_> {
    fn add(&mut self, unit: &Unit, finding: Option<&Finding>) -> Result<(), String> {
        if self.has_come {
            return Err("follows the last unit".into());
        }
        self.has_come = *unit == fixed_unit();
        if self.has_come { Ok(()) } else { self.inner.add(unit, finding) }
    }

    fn finish(&mut self) -> Result<(), String> {
        if self.has_come { self.inner.finish() } else { Err("the symmetric solutions are missing".into()) }
    }
}

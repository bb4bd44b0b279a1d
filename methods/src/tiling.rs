//! Checks that a job's units cover its search exactly once. Recomputing units cannot show that.

use crate::{Finding, Unit};

/// Some part of the search is missing, or is counted twice.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the units do not tile the search: {0}")]
pub struct TilingError(String);

/// One method's rule. It must not use the method's kernel, whose splitting it checks.
pub trait TilingRule {
    /// Takes the next unit in key order, with its finding if it is finished. The error follows the
    /// unit's name: "follows a gap".
    fn add(&mut self, unit: &Unit, finding: Option<&Finding>) -> Result<(), String>;

    /// Fails if a unit is still missing.
    fn finish(&mut self) -> Result<(), String>;
}

/// Takes every unit of a job, finished or not, in key order and in bounded memory.
pub struct Tiling<'a>(Box<dyn TilingRule + 'a>);

impl<'a> Tiling<'a> {
    pub(crate) fn by(rule: Box<dyn TilingRule + 'a>) -> Self {
        Self(rule)
    }

    /// Takes the next unit, with its finding if it is finished.
    pub fn add(&mut self, unit: &Unit, finding: Option<&Finding>) -> Result<(), TilingError> {
        self.0.add(unit, finding).map_err(|fault| TilingError(format!("unit {} {fault}", unit.key)))
    }

    /// Fails if a unit is still missing.
    pub fn finish(mut self) -> Result<(), TilingError> {
        self.0.finish().map_err(TilingError)
    }
}

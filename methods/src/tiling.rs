//! Checks that a job's units cover its search exactly once. Recomputing units cannot show that.
//! Nothing here may use `engine`, whose splitters it checks.

use crate::bound::tiling::Rungs;
use crate::dfs::tiling::Intervals;
use crate::estimate::tiling::Batches;
use crate::frontier::tiling::Slices;
use crate::{Finding, Job, MethodSettings, Unit};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the units do not tile the search: {0}")]
pub struct TilingError(String);

/// One method's rule.
pub(crate) trait Rule {
    fn add(&mut self, unit: &Unit, finding: Option<&Finding>) -> Result<(), String>;
    fn finish(&mut self) -> Result<(), String>;
}

/// Takes every unit of a job, finished or not, in key order and in bounded memory.
pub struct Tiling<'a>(Box<dyn Rule + 'a>);

impl<'a> Tiling<'a> {
    pub fn new(job: &'a Job) -> Self {
        Self(match job.method() {
            MethodSettings::Dfs(_) => Box::new(Intervals::new(job.puzzle())),
            MethodSettings::Estimate(settings) => Box::new(Batches::new(*settings)),
            MethodSettings::Frontier(settings) => Box::new(Slices::new(0..settings.orders.len() as u16)),
            MethodSettings::Bound(_) => Box::new(Rungs::new()),
        })
    }

    pub fn add(&mut self, unit: &Unit, finding: Option<&Finding>) -> Result<(), TilingError> {
        self.0.add(unit, finding).map_err(|fault| TilingError(format!("unit {} {fault}", unit.key)))
    }

    pub fn finish(mut self) -> Result<(), TilingError> {
        self.0.finish().map_err(TilingError)
    }
}

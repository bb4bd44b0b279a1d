//! A batch's outcome. Its units are those of an estimate.

use serde::{Deserialize, Serialize};

use crate::Finding;
use crate::encoding::{decode, encode};
use crate::estimate::units::Moments;

/// Each cover weighs as many solutions as it would stand for in one piece.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct CoverMoments {
    /// Their mean must agree with the exact count, which tests the sampler.
    pub(super) all: Moments,
    /// The same samples, where those that are solutions weigh nothing.
    pub(super) with_loops: Moments,
}

impl CoverMoments {
    pub(super) fn to_finding(self) -> Finding {
        Finding { count: self.all.draws.into(), work: self.all.samples, detail: encode(&self) }
    }

    /// `None` if the finding is not a batch's sums.
    pub(super) fn of(finding: &Finding) -> Option<Self> {
        let moments: Self = decode(&finding.detail)?;
        let is_valid = |part: Moments| Moments::of(&part.to_finding()).is_some();
        (is_valid(moments.all) && is_valid(moments.with_loops) && moments.to_finding() == *finding)
            .then_some(moments)
    }
}

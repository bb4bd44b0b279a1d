//! Conversions of checkouts and bundles.

use std::time::Duration;

use leapcount_shared::{Bundle, BundledUnit, Checkout, Unit, UnitKey};

use super::{Checked, invalid, job, owner};
use crate::wire;

impl From<Checkout> for wire::CheckOutRequest {
    fn from(Checkout { job, owner, units, hold }: Checkout) -> Self {
        Self { id: job, owner, units, hold_seconds: hold.as_secs() }
    }
}

impl TryFrom<wire::CheckOutRequest> for Checkout {
    type Error = tonic::Status;

    fn try_from(request: wire::CheckOutRequest) -> Checked<Self> {
        let hold = Duration::from_secs(request.hold_seconds);
        if request.units > Self::MAX_UNITS || hold > Self::LONGEST_HOLD {
            let days = Self::LONGEST_HOLD.as_secs() / (24 * 3600);
            return Err(invalid(format!(
                "check out at most {} units at once, for at most {days} days",
                Self::MAX_UNITS
            )));
        }
        Ok(Self { job: request.id, owner: owner(request.owner)?, units: request.units, hold })
    }
}

impl From<Bundle> for wire::Bundle {
    fn from(Bundle { job, owner, units }: Bundle) -> Self {
        let unit = |BundledUnit { unit: Unit { key, rank, body }, is_copy }| wire::bundle::Unit {
            key: key.0,
            rank,
            body,
            is_copy,
        };
        Self { job: job.text().into(), owner, units: units.into_iter().map(unit).collect() }
    }
}

impl TryFrom<wire::Bundle> for Bundle {
    type Error = tonic::Status;

    fn try_from(bundle: wire::Bundle) -> Checked<Self> {
        let unit = |wire::bundle::Unit { key, rank, body, is_copy }| BundledUnit {
            unit: Unit { key: UnitKey(key), rank, body },
            is_copy,
        };
        Ok(Self {
            job: job(bundle.job)?,
            owner: bundle.owner,
            units: bundle.units.into_iter().map(unit).collect(),
        })
    }
}

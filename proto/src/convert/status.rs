//! Conversions of the status message.

use std::sync::Arc;

use leapcount_shared::bound::LowerBound;
use leapcount_shared::estimate::{Estimate, Moments};
use leapcount_shared::{
    Author, ExactTotals, Job, JobStatus, Magnitude, OwnerStatus, Quarantine, Status, Totals, WorkerStatus,
};
use num_bigint::BigUint;

use super::{Checked, all, each, hash, invalid, job, number};
use crate::wire;
use crate::wire::job_status::{Confirmed, Totals as WireTotals};

impl From<Status> for wire::StatusReply {
    fn from(Status { jobs, workers, owners, quarantined, hold }: Status) -> Self {
        Self {
            jobs: each(jobs),
            workers: each(workers),
            owners: each(owners),
            quarantined: each(quarantined),
            hold,
        }
    }
}

impl TryFrom<wire::StatusReply> for Status {
    type Error = tonic::Status;

    fn try_from(
        wire::StatusReply { jobs, workers, owners, quarantined, hold }: wire::StatusReply,
    ) -> Checked<Self> {
        Ok(Self {
            jobs: all(jobs)?,
            workers: each(workers),
            owners: each(owners),
            quarantined: each(quarantined),
            hold,
        })
    }
}

impl From<JobStatus> for wire::JobStatus {
    fn from(status: JobStatus) -> Self {
        Self {
            id: status.id,
            job: status.job.text().into(),
            state: wire::JobState::from(status.state).into(),
            weight: status.weight,
            units_done: status.units_done,
            units_leased: status.units_leased,
            units_waiting: status.units_waiting,
            root: status.root.as_bytes().into(),
            work: status.work.to_string(),
            core_seconds: status.core_seconds,
            cores: status.cores,
            samples_kept: status.samples_kept,
            share_done: status.share_done,
            replicas: status.replicas,
            units_confirmed: status.units_confirmed,
            units_unsettled: status.units_unsettled,
            waiting_for: status.waiting_for,
            confirmed: Some(match status.confirmed.into() {
                WireTotals::Exact(exact) => Confirmed::ConfirmedExact(exact),
                WireTotals::Estimate(estimate) => Confirmed::ConfirmedEstimate(estimate),
                WireTotals::Bound(bound) => Confirmed::ConfirmedBound(bound),
            }),
            totals: Some(status.totals.into()),
        }
    }
}

impl TryFrom<wire::JobStatus> for JobStatus {
    type Error = tonic::Status;

    fn try_from(mut status: wire::JobStatus) -> Checked<Self> {
        job_status(job(std::mem::take(&mut status.job))?, status)
    }
}

/// `job` is read from the status's own text.
pub(super) fn job_status(job: Job, status: wire::JobStatus) -> Checked<JobStatus> {
    let unknown = || {
        tonic::Status::failed_precondition(
            "the coordinator's status is of another version; upgrade the older leapcount",
        )
    };
    Ok(JobStatus {
        id: status.id,
        state: status.state().try_into()?,
        job: Arc::new(job),
        weight: status.weight,
        units_done: status.units_done,
        units_leased: status.units_leased,
        units_waiting: status.units_waiting,
        root: hash(&status.root)?.into(),
        work: status.work.parse().map_err(|_| invalid("the work is not a number"))?,
        core_seconds: status.core_seconds,
        cores: status.cores,
        samples_kept: status.samples_kept,
        share_done: status.share_done,
        replicas: status.replicas,
        units_confirmed: status.units_confirmed,
        units_unsettled: status.units_unsettled,
        waiting_for: status.waiting_for,
        confirmed: Totals::try_from(match status.confirmed.ok_or_else(unknown)? {
            Confirmed::ConfirmedExact(exact) => WireTotals::Exact(exact),
            Confirmed::ConfirmedEstimate(estimate) => WireTotals::Estimate(estimate),
            Confirmed::ConfirmedBound(bound) => WireTotals::Bound(bound),
        })?,
        totals: status.totals.ok_or_else(unknown)?.try_into()?,
    })
}

impl From<Totals> for WireTotals {
    fn from(totals: Totals) -> Self {
        let text = |count: Option<BigUint>| count.map(|count| count.to_string());
        let magnitude =
            |value: Magnitude| Some(wire::Magnitude { mantissa: value.parts().0, exponent: value.parts().1 });
        match totals {
            Totals::Estimate(Estimate { seed, moments }) => Self::Estimate(wire::Estimate {
                seed,
                samples: moments.samples,
                draws: moments.draws,
                sum: magnitude(moments.sum),
                squares: magnitude(moments.squares),
                largest: magnitude(moments.largest),
            }),
            Totals::Bound(LowerBound { at_least, left_out, is_complete }) => Self::Bound(wire::LowerBound {
                at_least: at_least.to_string(),
                left_out: left_out.concat(),
                is_complete,
            }),
            Totals::Exact(exact) => Self::Exact(wire::ExactTotals {
                solutions: exact.solutions.to_string(),
                up_to_symmetry: text(exact.up_to_symmetry),
                canonical: text(exact.canonical),
                canonical_at_least: exact.canonical_at_least.to_string(),
                cycles: text(exact.cycles),
            }),
        }
    }
}

impl TryFrom<WireTotals> for Totals {
    type Error = tonic::Status;

    fn try_from(totals: WireTotals) -> Checked<Self> {
        let count = |text: Option<String>| text.as_deref().map(number).transpose();
        Ok(match totals {
            WireTotals::Estimate(wire::Estimate { seed, samples, draws, sum, squares, largest }) => {
                let magnitude = |value: wire::Magnitude| Magnitude::new(value.mantissa, value.exponent);
                let [sum, squares, largest] =
                    [sum, squares, largest].map(|value| value.map(magnitude).unwrap_or_default());
                Self::Estimate(Estimate { seed, moments: Moments { samples, draws, sum, squares, largest } })
            }
            WireTotals::Bound(wire::LowerBound { at_least, left_out, is_complete }) => {
                Self::Bound(LowerBound {
                    at_least: number(&at_least)?,
                    left_out: left_out.as_chunks().0.into(),
                    is_complete,
                })
            }
            WireTotals::Exact(exact) => Self::Exact(ExactTotals {
                solutions: number(&exact.solutions)?,
                up_to_symmetry: count(exact.up_to_symmetry)?,
                canonical: count(exact.canonical)?,
                canonical_at_least: number(&exact.canonical_at_least)?,
                cycles: count(exact.cycles)?,
            }),
        })
    }
}

impl From<WorkerStatus> for wire::WorkerStatus {
    fn from(worker: WorkerStatus) -> Self {
        let WorkerStatus { author, threads, units_leased, units_done, units_per_minute, seconds_since_seen } =
            worker;
        let Author { owner, worker: name } = author;
        Self { owner, name, threads, units_leased, units_done, units_per_minute, seconds_since_seen }
    }
}

impl From<wire::WorkerStatus> for WorkerStatus {
    fn from(worker: wire::WorkerStatus) -> Self {
        let wire::WorkerStatus {
            threads,
            units_leased,
            units_done,
            units_per_minute,
            seconds_since_seen,
            ..
        } = worker;
        let author = Author { owner: worker.owner, worker: worker.name };
        Self { author, threads, units_leased, units_done, units_per_minute, seconds_since_seen }
    }
}

impl From<OwnerStatus> for wire::OwnerStatus {
    fn from(OwnerStatus { name, units_done, core_seconds }: OwnerStatus) -> Self {
        Self { name, units_done, core_seconds }
    }
}

impl From<wire::OwnerStatus> for OwnerStatus {
    fn from(wire::OwnerStatus { name, units_done, core_seconds }: wire::OwnerStatus) -> Self {
        Self { name, units_done, core_seconds }
    }
}

impl From<Quarantine> for wire::Quarantine {
    fn from(Quarantine { author: Author { owner, worker }, reason }: Quarantine) -> Self {
        Self { owner, worker, reason }
    }
}

impl From<wire::Quarantine> for Quarantine {
    fn from(wire::Quarantine { owner, worker, reason }: wire::Quarantine) -> Self {
        Self { author: Author { owner, worker }, reason }
    }
}

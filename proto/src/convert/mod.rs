//! Between wire types and the product's own. Whatever arrives is validated here.

mod bundles;
mod overview;
mod status;

use std::time::Duration;

use leapcount_shared::{
    Author, Finding, Heartbeat, Job, JobState, Lease, Orders, Outcome, Report, Sample, Submission, UnitKey,
    UnitName, Verdict,
};
use num_bigint::BigUint;

use crate::wire::report_reply::Verdict as WireVerdict;
use crate::{PROTOCOL, wire};

type Checked<T> = Result<T, tonic::Status>;

/// The worker of a report that names none.
const UNNAMED: &str = "unnamed";

fn invalid(message: impl Into<String>) -> tonic::Status {
    tonic::Status::invalid_argument(message)
}

fn number(text: &str) -> Checked<BigUint> {
    Finding::parse_count(text).ok_or_else(|| invalid("a count is not a decimal number"))
}

fn owner(name: String) -> Checked<String> {
    let name = if name.is_empty() { Author::DEFAULT_OWNER.into() } else { name };
    Author::check_name(&name).map(|()| name).map_err(invalid)
}

fn author(claimed_owner: String, worker: String) -> Checked<Author> {
    Author::check_name(&worker).map_err(invalid)?;
    Ok(Author { owner: owner(claimed_owner)?, worker })
}

fn hash(bytes: &[u8]) -> Checked<[u8; 32]> {
    bytes.try_into().map_err(|_| invalid("a hash is not 32 bytes"))
}

fn job(text: String) -> Checked<Job> {
    Job::parse(text).map_err(|error| tonic::Status::failed_precondition(error.to_string()))
}

fn all<From: TryInto<Into, Error = tonic::Status>, Into>(items: Vec<From>) -> Checked<Vec<Into>> {
    items.into_iter().map(TryInto::try_into).collect()
}

fn each<From: Into<To>, To>(items: Vec<From>) -> Vec<To> {
    items.into_iter().map(Into::into).collect()
}

impl From<UnitName> for wire::UnitName {
    fn from(name: UnitName) -> Self {
        Self { job_hash: name.job_hash.into(), key: name.key.0 }
    }
}

impl TryFrom<wire::UnitName> for UnitName {
    type Error = tonic::Status;

    fn try_from(name: wire::UnitName) -> Checked<Self> {
        Ok(Self { job_hash: hash(&name.job_hash)?, key: UnitKey(name.key) })
    }
}

impl From<Heartbeat> for wire::LeaseRequest {
    fn from(
        Heartbeat { session, author, threads, memory, held, exit_when_done, leaving }: Heartbeat,
    ) -> Self {
        let Author { owner, worker: name } = author;
        Self {
            protocol: PROTOCOL,
            session,
            owner,
            name,
            threads,
            memory,
            held: each(held),
            exit_when_done,
            leaving,
        }
    }
}

impl TryFrom<wire::LeaseRequest> for Heartbeat {
    type Error = tonic::Status;

    fn try_from(request: wire::LeaseRequest) -> Checked<Self> {
        let wire::LeaseRequest {
            protocol,
            session,
            owner,
            name,
            threads,
            memory,
            held,
            exit_when_done,
            leaving,
        } = request;
        if protocol != PROTOCOL {
            return Err(tonic::Status::failed_precondition(format!(
                "the worker speaks protocol {protocol} and the coordinator {PROTOCOL}; upgrade the older one"
            )));
        }
        if !(1..=Self::MAX_THREADS).contains(&threads) || held.len() > 4 * Self::MAX_THREADS as usize {
            return Err(invalid(format!("give a worker 1 to {} threads", Self::MAX_THREADS)));
        }
        Ok(Self {
            session,
            author: author(owner, name)?,
            threads,
            memory,
            held: all(held)?,
            exit_when_done,
            leaving,
        })
    }
}

impl From<Orders> for wire::LeaseReply {
    fn from(Orders { leases, cancel, all_done }: Orders) -> Self {
        let lease = |Lease { name, body }| wire::Lease { name: Some(name.into()), body };
        Self { leases: leases.into_iter().map(lease).collect(), cancel: each(cancel), all_done }
    }
}

impl TryFrom<wire::LeaseReply> for Orders {
    type Error = tonic::Status;

    fn try_from(wire::LeaseReply { leases, cancel, all_done }: wire::LeaseReply) -> Checked<Self> {
        let lease =
            |wire::Lease { name, body }| Ok(Lease { name: name.unwrap_or_default().try_into()?, body });
        Ok(Self {
            leases: leases.into_iter().map(lease).collect::<Checked<_>>()?,
            cancel: all(cancel)?,
            all_done,
        })
    }
}

impl From<Report> for wire::ReportRequest {
    fn from(Report { session, author, name, outcome, checksum, took }: Report) -> Self {
        let Outcome { finding: Finding { count, work, detail }, samples } = outcome;
        Self {
            session,
            owner: author.owner,
            worker: author.worker,
            name: Some(name.into()),
            count: count.to_string(),
            work,
            detail,
            samples: samples.into_iter().map(|cells| wire::Path { cells }).collect(),
            checksum: checksum.as_bytes().into(),
            micros: took.as_micros() as u64,
        }
    }
}

impl TryFrom<wire::ReportRequest> for Report {
    type Error = tonic::Status;

    fn try_from(request: wire::ReportRequest) -> Checked<Self> {
        let finding = Finding { count: number(&request.count)?, work: request.work, detail: request.detail };
        Ok(Self {
            session: request.session,
            author: author(
                request.owner,
                Some(request.worker).filter(|name| !name.is_empty()).unwrap_or(UNNAMED.into()),
            )?,
            name: request.name.unwrap_or_default().try_into()?,
            outcome: Outcome {
                finding,
                samples: request.samples.into_iter().map(|path| path.cells).collect(),
            },
            checksum: hash(&request.checksum)?.into(),
            took: Duration::from_micros(request.micros),
        })
    }
}

impl From<Verdict> for wire::ReportReply {
    fn from(verdict: Verdict) -> Self {
        let (verdict, reason) = match verdict {
            Verdict::Accepted => (WireVerdict::Accepted, String::new()),
            Verdict::NotNeeded => (WireVerdict::NotNeeded, String::new()),
            Verdict::Rejected(reason) => (WireVerdict::Rejected, reason),
        };
        Self { verdict: verdict.into(), reason }
    }
}

impl From<wire::ReportReply> for Verdict {
    fn from(reply: wire::ReportReply) -> Self {
        match reply.verdict() {
            WireVerdict::Accepted => Self::Accepted,
            WireVerdict::NotNeeded => Self::NotNeeded,
            WireVerdict::Rejected | WireVerdict::Unspecified => Self::Rejected(reply.reason),
        }
    }
}

impl TryFrom<wire::GetJobReply> for Job {
    type Error = tonic::Status;

    fn try_from(reply: wire::GetJobReply) -> Checked<Self> {
        job(reply.job)
    }
}

impl From<Submission> for wire::SubmitRequest {
    fn from(Submission { job, weight, max_samples, replicas }: Submission) -> Self {
        Self { job: job.text().into(), weight, max_samples, replicas }
    }
}

impl TryFrom<wire::SubmitRequest> for Submission {
    type Error = tonic::Status;

    fn try_from(
        wire::SubmitRequest { job: text, weight, max_samples, replicas }: wire::SubmitRequest,
    ) -> Checked<Self> {
        let submission = Self { job: job(text)?, weight, max_samples, replicas: replicas.max(1) };
        submission.check().map_err(invalid)?;
        Ok(submission)
    }
}

impl From<JobState> for wire::JobState {
    fn from(state: JobState) -> Self {
        match state {
            JobState::Running => Self::Running,
            JobState::Paused => Self::Paused,
            JobState::Cancelled => Self::Cancelled,
            JobState::Done => Self::Done,
        }
    }
}

impl TryFrom<wire::JobState> for JobState {
    type Error = tonic::Status;

    fn try_from(state: wire::JobState) -> Checked<Self> {
        let known = [Self::Running, Self::Paused, Self::Cancelled, Self::Done];
        known
            .into_iter()
            .find(|&known| state == known.into())
            .ok_or_else(|| invalid("a job's state is unknown"))
    }
}

impl From<Sample> for wire::samples_reply::Sample {
    fn from(Sample { unit, path }: Sample) -> Self {
        Self { unit: unit.0, path: Some(wire::Path { cells: path }) }
    }
}

impl From<wire::samples_reply::Sample> for Sample {
    fn from(sample: wire::samples_reply::Sample) -> Self {
        Self { unit: UnitKey(sample.unit), path: sample.path.unwrap_or_default().cells }
    }
}

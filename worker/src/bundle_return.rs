//! Hands the outcomes of bundles back to their coordinator.

use std::collections::HashMap;
use std::path::Path;

use leapcount_proto::Client;
use leapcount_shared::{Report, Verdict};
use tonic::Code;

use crate::outcome_file::OutcomeFile;

/// If the coordinator will not look at so many lines before it looks at one, they are not damaged:
/// the file or the token is the wrong one.
const MOST_REFUSALS_AT_FIRST: u64 = 8;

/// Why a file of outcomes was not handed back to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReturnError {
    /// The outcomes belong to another coordinator.
    #[error("this coordinator has no such job")]
    UnknownJob,
    /// A call to the coordinator failed.
    #[error(transparent)]
    Call(#[from] tonic::Status),
}

/// What a coordinator made of the outcomes that it was handed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Returned {
    /// Those that it counted, or took as a copy.
    pub accepted: u64,
    /// Those that it had already, or no longer wants.
    pub not_needed: u64,
    /// Those that failed its checks.
    pub rejected: u64,
    /// The lines that were too damaged to be handed in.
    pub damaged: u64,
}

impl std::ops::AddAssign for Returned {
    fn add_assign(&mut self, more: Self) {
        self.accepted += more.accepted;
        self.not_needed += more.not_needed;
        self.rejected += more.rejected;
        self.damaged += more.damaged;
    }
}

/// Reports each outcome. Doing it twice is harmless. `name` names the file in the log, where each
/// rejection is explained.
pub async fn return_outcomes(
    client: &Client,
    file: OutcomeFile,
    name: &Path,
) -> Result<Returned, ReturnError> {
    let (mut returned, mut known_jobs) = (Returned::default(), HashMap::new());
    let lines = file.reports.len() as u64;
    // One at a time: a unit exists only once the outcome that it was split from is in.
    for (tried, report) in (1..).zip(file.reports) {
        let key = report.name.key.clone();
        match hand_in(client, report, &mut known_jobs).await {
            Ok(Verdict::Accepted) => returned.accepted += 1,
            Ok(Verdict::NotNeeded) => returned.not_needed += 1,
            Ok(Verdict::Rejected(reason)) => {
                tracing::warn!("{}: the outcome of unit {key} was rejected: {reason}", name.display());
                returned.rejected += 1;
            }
            Err(error) => {
                returned.damaged += 1;
                let all_fail = returned.damaged == tried && tried == lines.min(MOST_REFUSALS_AT_FIRST);
                if all_fail || !may_be_damage(&error) {
                    return Err(error);
                }
            }
        }
    }
    if returned.damaged > 0 {
        tracing::warn!(
            "{}: {} of its lines name another job or owner, and are left out",
            name.display(),
            returned.damaged
        );
    }
    Ok(Returned { damaged: returned.damaged + file.damaged_lines, ..returned })
}

/// A job's hash and an owner's name are not covered by the checksum that the coordinator checks first.
fn may_be_damage(error: &ReturnError) -> bool {
    match error {
        ReturnError::UnknownJob => true,
        ReturnError::Call(status) => [Code::InvalidArgument, Code::PermissionDenied].contains(&status.code()),
    }
}

async fn hand_in(
    client: &Client,
    report: Report,
    known_jobs: &mut HashMap<[u8; 32], bool>,
) -> Result<Verdict, ReturnError> {
    let hash = report.name.job_hash;
    // Otherwise the wrong coordinator would pass for one that has these outcomes already.
    let is_known = match known_jobs.get(&hash) {
        Some(&is_known) => is_known,
        None => match client.job(hash).await {
            Err(status) if status.code() != Code::NotFound => return Err(status.into()),
            job => job.is_ok(),
        },
    };
    known_jobs.insert(hash, is_known);
    if is_known { Ok(client.report(report).await?) } else { Err(ReturnError::UnknownJob) }
}

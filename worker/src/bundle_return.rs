//! Hands the outcomes of bundles back to their coordinator.

use std::collections::HashSet;
use std::io::BufRead;
use std::path::Path;

use leapcount_proto::Client;
use leapcount_shared::Verdict;
use tonic::Code;

use crate::bundle_files::{BundleError, read_outcomes};

/// Why a file of outcomes was not handed back to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReturnError {
    /// A line of the file is no outcome.
    #[error(transparent)]
    Unreadable(#[from] BundleError),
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
}

impl std::ops::AddAssign for Returned {
    fn add_assign(&mut self, more: Self) {
        self.accepted += more.accepted;
        self.not_needed += more.not_needed;
        self.rejected += more.rejected;
    }
}

/// Reports each outcome of a file that [`run_bundle`](crate::run_bundle) wrote. Doing it twice is
/// harmless. `name` names the file in the log, where each rejection is explained.
pub async fn return_outcomes(
    client: &Client,
    file: impl BufRead,
    name: &Path,
) -> Result<Returned, ReturnError> {
    let (mut returned, mut known_jobs) = (Returned::default(), HashSet::new());
    // One at a time: a unit exists only once the outcome that it was split from is in.
    for report in read_outcomes(file) {
        let report = report?;
        // Otherwise the wrong coordinator would pass for one that has these outcomes already.
        if known_jobs.insert(report.name.job_hash) {
            client.job(report.name.job_hash).await.map_err(|status| match status.code() {
                Code::NotFound => ReturnError::UnknownJob,
                _ => status.into(),
            })?;
        }
        let key = report.name.key.clone();
        match client.report(report).await? {
            Verdict::Accepted => returned.accepted += 1,
            Verdict::NotNeeded => returned.not_needed += 1,
            Verdict::Rejected(reason) => {
                tracing::warn!("{}: the outcome of unit {key} was rejected: {reason}", name.display());
                returned.rejected += 1;
            }
        }
    }
    Ok(returned)
}

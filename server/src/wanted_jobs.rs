//! Which of the wanted jobs a database takes, given those that it holds.

use std::path::Path;

use leapcount_shared::{Job, JobState, JobStatus, Submission};

use crate::error::ServerError;

/// Which stored jobs are resumed in place of the wanted ones. A new database takes them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resume {
    /// Whatever the database holds.
    #[default]
    AnyJobs,
    /// Any jobs of the wanted puzzle. A database that has none is refused.
    SamePuzzle,
    /// A job of the same puzzle and method, whatever its settings. Other methods are added, and a
    /// database that lacks the puzzle is refused.
    SameMethod,
}

/// The jobs to submit. The first of `wanted` speaks for the puzzle and the replicas of all.
pub(crate) fn jobs_to_add(
    mut wanted: Vec<Submission>,
    resume: Resume,
    stored: &[JobStatus],
    database: &Path,
) -> Result<Vec<Submission>, ServerError> {
    let (Some(first_wanted), Some(first_stored)) = (wanted.first(), stored.first()) else {
        return Ok(wanted);
    };
    let uncancelled = || stored.iter().filter(|status| status.state != JobState::Cancelled);
    let mut resumed = uncancelled()
        .filter(|status| resume != Resume::SameMethod || has_same_method(&status.job, &first_wanted.job));
    if let Some(status) = resumed.find(|status| status.replicas < first_wanted.replicas) {
        return Err(ServerError::FewerReplicas { job: status.id, replicas: status.replicas });
    }
    let puzzle = first_wanted.job.puzzle();
    if resume != Resume::AnyJobs && stored.iter().all(|status| status.job.puzzle() != puzzle) {
        return Err(ServerError::OtherPuzzle {
            database: database.into(),
            stored: first_stored.job.puzzle().clone().into(),
            wanted: puzzle.clone().into(),
        });
    }
    wanted.retain(|Submission { job, .. }| resume == Resume::SameMethod && !is_among(job, uncancelled()));
    Ok(wanted)
}

fn has_same_method(a: &Job, b: &Job) -> bool {
    a.method_name() == b.method_name()
}

/// Logs it if the stored job has other settings, since the wanted ones are then ignored.
fn is_among<'a>(job: &Job, stored: impl Iterator<Item = &'a JobStatus>) -> bool {
    let alike: Vec<&JobStatus> = stored
        .filter(|status| status.job.puzzle() == job.puzzle() && has_same_method(&status.job, job))
        .collect();
    let Some(first) = alike.first() else { return false };
    if alike.iter().all(|status| *status.job != *job) {
        tracing::info!("job {} keeps the settings that it began with", first.id);
    }
    true
}

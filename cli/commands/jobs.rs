//! `submit` and `job`, and the jobs that a command line names.

use leapcount_methods::dfs;
use leapcount_shared::{JobState, Submission};
use serde_json::json;

use crate::arguments::{ControlJob, JobAction, JobArguments, Submit};
use crate::failure::Done;
use crate::output::Output;

/// The jobs that the arguments name. Each is known to be one that this program can run.
pub(super) fn submissions(arguments: &JobArguments) -> Done<Vec<Submission>> {
    let &JobArguments { weight, max_samples, replicas, .. } = arguments;
    let jobs = arguments.options().jobs(&arguments.puzzle.puzzle()?)?;
    Ok(jobs.into_iter().map(|job| Submission { job, weight, max_samples, replicas }).collect())
}

pub(super) async fn submit(Submit { remote, mut job }: Submit, output: Output) -> Done {
    // One job, even on the puzzle that has a campaign.
    job.method.get_or_insert(dfs::METHOD.name.into());
    let submission = submissions(&job)?.remove(0);
    let title = format!("{}, by {}", submission.job.puzzle(), submission.job.method_name());
    let (id, is_new) = remote.client()?.submit(submission).await.map_err(remote.failed())?;
    let verb = if is_new { "is" } else { "was already" };
    output.print(|| json!({ "id": id, "is_new": is_new }), || format!("job {id} {verb} {title}"))
}

pub(super) async fn control(ControlJob { action, id, remote }: ControlJob, output: Output) -> Done {
    let state = match action {
        JobAction::Pause => JobState::Paused,
        JobAction::Resume => JobState::Running,
        JobAction::Cancel => JobState::Cancelled,
    };
    remote.client()?.control(id, state).await.map_err(remote.failed())?;
    output.print(|| json!({ "id": id, "state": state.to_string() }), || format!("job {id} is {state}"))
}

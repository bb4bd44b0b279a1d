//! `submit` and `job`, and the jobs that a command line names.

use std::sync::atomic::AtomicBool;

use leapcount_engine::{Crew, bound_settings, prepare};
use leapcount_shared::{Job, JobState, MethodSettings, Puzzle, Submission};
use serde_json::json;

use super::engines::{JOB_UNIT_BYTES, exact_job};
use crate::arguments::{ControlJob, CountMethod, JobAction, JobArguments, JobMethod, Submit};
use crate::failure::Done;
use crate::output::Output;

/// What is run on the 10×10 puzzle when no method is named.
const CAMPAIGN: [JobMethod; 3] = [JobMethod::Dfs, JobMethod::Estimate, JobMethod::Bound];

/// The jobs that the arguments name. Each is known to be one that this program can run.
pub(super) fn submissions(arguments: &JobArguments) -> Done<Vec<Submission>> {
    let puzzle = arguments.puzzle.puzzle()?;
    let unit_bytes = arguments.tuning.unit_memory.unwrap_or(JOB_UNIT_BYTES);
    let submission = |method| {
        let never = AtomicBool::new(false);
        let exact = |method| exact_job(&puzzle, method, &arguments.tuning, unit_bytes, Crew::alone(&never));
        let job = match method {
            JobMethod::Dfs => exact(CountMethod::Dfs)?.0,
            JobMethod::Frontier => exact(CountMethod::Frontier)?.0,
            JobMethod::Bound => Job::new(
                puzzle.clone(),
                MethodSettings::Bound(bound_settings(&puzzle, arguments.sampling.seed, unit_bytes)?),
            ),
            JobMethod::Estimate => {
                Job::new(puzzle.clone(), MethodSettings::Estimate(arguments.sampling.settings(&puzzle)))
            }
        };
        prepare(&job)?;
        Ok(Submission {
            job,
            weight: arguments.weight,
            max_samples: arguments.max_samples,
            replicas: arguments.replicas,
        })
    };
    match arguments.method {
        None if puzzle == Puzzle::default() => CAMPAIGN.into_iter().map(submission).collect(),
        method => Ok(vec![submission(method.unwrap_or(JobMethod::Dfs))?]),
    }
}

pub(super) async fn submit(Submit { remote, mut job }: Submit, output: Output) -> Done {
    job.method.get_or_insert(JobMethod::Dfs);
    let submission = submissions(&job)?.remove(0);
    let title = format!("{}, by {}", submission.job.puzzle(), submission.job.method().name());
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

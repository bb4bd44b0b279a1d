//! `submit` and `job`, and the jobs that a command line names.

use std::time::Duration;

use leapcount_methods::dfs;
use leapcount_shared::{Job, JobOverview, JobState, JobStatus, Puzzle, Submission};
use serde_json::json;

use crate::arguments::{ControlJob, DEFAULT_MAX_SAMPLES, JobAction, JobArguments, Submit};
use crate::failure::{Done, Failure};
use crate::output::Output;

/// The jobs that the arguments name. Each is known to be one that this program can run.
/// `time` limits the search for their settings.
pub(super) fn submissions(
    arguments: &JobArguments,
    puzzle: &Puzzle,
    time: Option<Duration>,
) -> Done<Vec<Submission>> {
    let &JobArguments { weight, max_samples, replicas, .. } = arguments;
    let submission = |(job, share): (_, u32)| Submission {
        job,
        weight: (weight.unwrap_or(1) * share).min(Submission::MAX_WEIGHT),
        max_samples: max_samples.unwrap_or(DEFAULT_MAX_SAMPLES),
        replicas: replicas.unwrap_or(1),
    };
    Ok(arguments.options().weighted_jobs(puzzle, time)?.into_iter().map(submission).collect())
}

pub(super) async fn submit(Submit { remote, mut job }: Submit, output: Output) -> Done {
    let puzzle = job.puzzle.puzzle()?;
    // One job, even on the puzzle that has a campaign.
    if puzzle == Puzzle::default() {
        job.method.get_or_insert(dfs::METHOD.name.into());
    }
    let (wanted, client) = (submissions(&job, &puzzle, None)?, remote.client()?);
    let (mut results, mut lines) = (Vec::new(), Vec::new());
    for mut submission in wanted {
        let jobs = client.overview().await.map_err(remote.failed())?.jobs;
        // The same command names the same job, even after an upgrade.
        let is_stored = |earlier: &Job| {
            jobs.iter()
                .any(|stored| *stored.status.job == *earlier && stored.status.state != JobState::Cancelled)
        };
        submission.job =
            job.options().earlier_default(&submission.job).filter(is_stored).unwrap_or(submission.job);
        let (id, is_new) = client.submit(submission.clone()).await.map_err(remote.failed())?;
        let stored = jobs.iter().filter(|stored| stored.status.id == id && !is_new);
        let ignored: Vec<_> = stored.flat_map(|stored| not_applied(&job, stored)).collect();
        let (verb, method) = (if is_new { "is" } else { "was already" }, submission.job.method_name());
        lines.push(format!("job {id} {verb} {puzzle}, by {method}"));
        lines.extend(ignored.iter().map(|(flag, reason)| format!("  --{flag} was not applied: {reason}")));
        let is_alike = |other: &&JobStatus| {
            other.id != id
                && !other.state.is_over()
                && (other.job.puzzle(), other.job.method_name()) == (&puzzle, method)
        };
        lines.extend(jobs.iter().map(|other| &other.status).find(is_alike).filter(|_| is_new).map(|other| {
            format!(
                "  job {} goes on beside it: it has that puzzle and method, with other settings",
                other.id
            )
        }));
        if is_new && let Some(total) = jobs.iter().find(|other| has_total_of(&other.status, &puzzle)) {
            let total = total.status.id;
            lines.push(format!(
                "  it is a cross-check, since job {total} has the total; `leapcount job cancel {id}` ends it"
            ));
        }
        let flags: Vec<&str> = ignored.iter().map(|&(flag, _)| flag).collect();
        results.push(json!({ "id": id, "is_new": is_new, "method": method, "not_applied": flags }));
    }
    let mut first = results.remove(0);
    first["beside"] = results.into();
    output.print(|| first, || lines.join("\n"))
}

fn has_total_of(job: &JobStatus, puzzle: &Puzzle) -> bool {
    job.job.puzzle() == puzzle && job.totals.total().is_some()
}

/// The flags of a repeated submission that its job does not follow, each with the reason.
fn not_applied(given: &JobArguments, stored: &JobOverview) -> Vec<(&'static str, String)> {
    let JobStatus { id, weight, replicas, .. } = stored.status;
    let other_than = |given: Option<u32>, kept: u32| given.filter(|&given| given != kept);
    let reasons = [
        (
            "weight",
            other_than(given.weight, weight).map(|given| {
                format!("the job's weight is {weight}; `leapcount job weight {id} {given}` changes it")
            }),
        ),
        ("replicas", other_than(given.replicas, replicas).map(|_| format!("the job keeps its {replicas}"))),
        (
            "max-samples",
            given
                .max_samples
                .filter(|&given| Some(given) != stored.max_samples)
                .map(|_| "the job keeps the number that it began with".into()),
        ),
    ];
    reasons.into_iter().filter_map(|(flag, reason)| Some((flag, reason?))).collect()
}

pub(super) async fn control(ControlJob { action, id, weight, origin }: ControlJob, output: Output) -> Done {
    let state = match (action, weight) {
        (JobAction::Pause, None) => JobState::Paused,
        (JobAction::Resume, None) => JobState::Running,
        (JobAction::Cancel, None) => JobState::Cancelled,
        (JobAction::Weight, Some(weight)) => {
            origin.admin()?.set_weight(id, weight).await?;
            return output
                .print(|| json!({ "id": id, "weight": weight }), || format!("job {id} has weight {weight}"));
        }
        _ => {
            return Err(Failure::bad_input(
                "write `job weight ID N`, or pause, resume or cancel with one ID",
            ));
        }
    };
    origin.admin()?.control(id, state).await?;
    output.print(|| json!({ "id": id, "state": state.to_string() }), || format!("job {id} is {state}"))
}

//! `status` and `samples`, from a coordinator or from a database.

use std::time::Duration;

use leapcount_coordinator::{Admin, AdminError};
use leapcount_proto::CallError;
use leapcount_report::{json, text};
use leapcount_shared::formats::write_path;
use leapcount_shared::{Overview, Sample};
use serde_json::{Value, json};

use crate::arguments::{Samples, ShowStatus};
use crate::failure::{Done, Failure};
use crate::output::Output;
use crate::output::progress::ProgressDisplay;
use crate::signals::interruption;

const WATCH_INTERVAL: Duration = Duration::from_secs(1);

pub(super) async fn status(ShowStatus { origin, watch }: ShowStatus, output: Output) -> Done {
    let admin = origin.admin()?;
    let (mut status, is_live) =
        admin.read().await.map(|reading| (reading.overview().clone(), reading.is_live()))?;
    if watch {
        interruption().run_until_cancelled(follow(&admin, &mut status)).await.transpose()?;
    }
    let workers =
        || if is_live { text::workers(&status.workers) } else { "no coordinator is running\n".into() };
    output.print(
        || json::overview(&status),
        || {
            format!(
                "{}{}{}\n{}{}",
                text::answers(&status),
                text::prospects(&status),
                text::job_blocks(&status),
                workers(),
                text::owners(&status.owners)
            )
        },
    )
}

/// Keeps `status` up to date until every job is over, through any restart of the coordinator.
async fn follow(admin: &Admin, status: &mut Overview) -> Done {
    let mut progress = ProgressDisplay::new();
    while !status.all_over() {
        tokio::time::sleep(WATCH_INTERVAL).await;
        let news = match admin.read().await {
            Ok(reading) => {
                *status = reading.overview().clone();
                text::progress_lines(status)
            }
            Err(AdminError::Call(outage @ CallError::NoAnswer { .. })) => outage.to_string(),
            Err(error) => return Err(error.into()),
        };
        progress.show(status.least_share(), || news);
    }
    Ok(())
}

pub(super) async fn samples(Samples { origin, job, limit, print, id }: Samples, output: Output) -> Done {
    let reading = origin.admin()?.read().await?;
    let kept = reading.samples(job, limit.filter(|_| id.is_none()).unwrap_or(u32::MAX)).await?;
    let Some(puzzle) = reading
        .overview()
        .jobs
        .iter()
        .find(|known| known.status.id == job)
        .map(|known| known.status.job.puzzle())
    else {
        return Err(Failure::Interrupted(format!("job {job} has only just been submitted; ask again")));
    };
    let is_wanted = |(name, _): &(String, _)| name.starts_with(id.as_deref().unwrap_or(""));
    let legal = kept.iter().filter(|sample| puzzle.check_solution(&sample.path).is_ok());
    let named = legal.map(|sample| (puzzle.solution_id(&sample.path).to_string(), sample));
    let shown: Vec<(String, &Sample)> =
        named.filter(is_wanted).take(limit.map_or(usize::MAX, |limit| limit as usize)).collect();
    if let Some(id) = id.as_ref().filter(|_| shown.is_empty()) {
        return Err(Failure::No(format!(
            "job {job} keeps no sample whose id begins with {id:?}; list them without an id"
        )));
    }
    let object = |(name, sample): &(String, &Sample)| json!({ "id": name, "unit": sample.unit.to_string(), "path": json::path(puzzle.board(), &sample.path) });
    let entry = |(name, sample): &(String, &Sample)| {
        let [first, last] =
            [0, sample.path.len() - 1].map(|position| puzzle.board().cell_name(sample.path[position]));
        let grid = if print || id.is_some() {
            write_path(puzzle.board(), &sample.path) + "\n"
        } else {
            String::new()
        };
        format!("{name}  from {first} to {last}\n{grid}")
    };
    output.print(
        || json!({ "samples": shown.iter().map(object).collect::<Value>() }),
        || {
            if shown.is_empty() {
                format!("job {job} keeps no samples")
            } else {
                shown.iter().map(entry).collect()
            }
        },
    )
}

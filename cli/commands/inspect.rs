//! `status` and `samples`, from a coordinator or from a database.

use std::time::{Duration, Instant};

use leapcount_coordinator::{Access, Books, StoreError};
use leapcount_proto::{Client, Credentials};
use leapcount_report::outlook::least_share;
use leapcount_report::{json, text};
use leapcount_shared::formats::write_path;
use leapcount_shared::{JobId, Sample, Status};
use serde_json::{Value, json};

use crate::arguments::{Origin, Samples, ShowStatus};
use crate::failure::{Done, Failure};
use crate::output::Output;
use crate::output::progress::Progress;
use crate::signals::interruption;

const WATCH_INTERVAL: Duration = Duration::from_secs(1);
/// How long a coordinator that holds a database may take to start listening.
const STARTUP_PATIENCE: Duration = Duration::from_secs(15);

pub(super) enum Source {
    Live { client: Client, address: String },
    Stored(Box<Books>),
}

impl Source {
    pub(super) async fn open(origin: &Origin) -> Done<(Self, Status)> {
        let Some(path) = &origin.db else {
            return Self::live(origin.remote.client()?, origin.remote.coordinator.clone()).await;
        };
        let began = Instant::now();
        loop {
            let failure = match Books::inspect(path) {
                Ok(mut books) => {
                    return Ok(books.status().map(|status| (Self::Stored(books.into()), status))?);
                }
                Err(StoreError::Locked { address: Some(address), .. }) => {
                    let token =
                        if address.starts_with("https") { Access::of(path)?.operator_token()? } else { None };
                    let is_starting = address.starts_with("https") && token.is_none();
                    let client = Client::new(&address, Credentials { token, ..Credentials::default() })?;
                    match Self::live(client, address).await {
                        Err(failure @ Failure::Interrupted(_)) => failure,
                        Err(failure) if is_starting => failure,
                        answer => return answer,
                    }
                }
                Err(error @ StoreError::Locked { .. }) => error.into(),
                Err(error) => return Err(error.into()),
            };
            if began.elapsed() > STARTUP_PATIENCE {
                return Err(failure);
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    async fn live(client: Client, address: String) -> Done<(Self, Status)> {
        let status = client.status().await.map_err(|status| Failure::of_call(&address, &status))?;
        Ok((Self::Live { client, address }, status))
    }

    async fn samples(&self, id: JobId, limit: u32) -> Done<Vec<Sample>> {
        match self {
            Self::Live { client, address } => {
                client.samples(id, limit).await.map_err(|status| Failure::of_call(address, &status))
            }
            Self::Stored(books) => Ok(books.samples(id, 0, limit as usize)?),
        }
    }
}

pub(super) async fn status(ShowStatus { origin, watch }: ShowStatus, output: Output) -> Done {
    let (source, mut status) = Source::open(&origin).await?;
    let is_live = matches!(source, Source::Live { .. });
    drop(source);
    if watch {
        interruption().run_until_cancelled(follow(&origin, &mut status)).await.transpose()?;
    }
    let workers =
        || if is_live { text::workers(&status.workers) } else { "no coordinator is running\n".into() };
    output.print(
        || json::status(&status),
        || format!("{}\n{}{}", text::jobs(&status), workers(), text::owners(&status.owners)),
    )
}

/// Keeps `status` up to date until every job is over, through any restart of the coordinator.
async fn follow(origin: &Origin, status: &mut Status) -> Done {
    let mut progress = Progress::new();
    while !status.all_over() {
        tokio::time::sleep(WATCH_INTERVAL).await;
        let news = match Source::open(origin).await {
            Ok((_, latest)) => {
                *status = latest;
                text::progress(status)
            }
            Err(Failure::Interrupted(outage)) => outage,
            Err(failure) => return Err(failure),
        };
        progress.show(least_share(&status.jobs), || news);
    }
    Ok(())
}

pub(super) async fn samples(Samples { origin, job, limit, print, id }: Samples, output: Output) -> Done {
    let (source, status) = Source::open(&origin).await?;
    let kept = source.samples(job, limit.filter(|_| id.is_none()).unwrap_or(u32::MAX)).await?;
    let Some(puzzle) = status.jobs.iter().find(|status| status.id == job).map(|status| status.job.puzzle())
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

//! `bundle`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use leapcount_engine::{Crew, memory, prepare};
use leapcount_report::numbers::{counted, grouped};
use leapcount_shared::{Bundle, Checkout, JobId, JobState, JobStatus, Overview};
use leapcount_worker::{
    BundleRun, OutcomeFile, ReturnError, Returned, deal_bundle, decode_bundle, encode_bundle, host_name,
    return_outcomes, run_bundle, self_test,
};
use serde_json::json;

use crate::arguments::{BundleCommand, CheckOut, Return, RunBundle};
use crate::courtesy::apply_priority;
use crate::drafts::Draft;
use crate::failure::{Done, Failure};
use crate::files::{in_file, open, read_bytes, unwritable};
use crate::output::Output;
use crate::signals::{Stop, time_flag};

const USUAL_UNITS: u32 = 64;
/// For running the units of damaged lines again.
const MENDING_TIME: Duration = Duration::from_secs(3600);

pub(super) async fn bundle(command: BundleCommand, output: Output) -> Done {
    match command {
        BundleCommand::Checkout(arguments) => check_out(arguments, output).await,
        BundleCommand::Run(arguments) => run(&arguments, output),
        BundleCommand::Return(arguments) => hand_back(arguments, output).await,
    }
}

async fn check_out(
    CheckOut { out, bundles, units, job, hold, owner, remote }: CheckOut,
    output: Output,
) -> Done {
    let client = remote.client()?;
    let entries = std::fs::create_dir_all(&out).and_then(|()| out.read_dir());
    if entries.map_err(|error| unwritable(&out, &error))?.next().is_some() {
        return Err(Failure::BadInput(format!("{out:?} is not empty; give --out a new folder")));
    }
    let units = match units {
        Some(units) => units,
        None => usual_units(&client.overview().await.map_err(remote.failed())?, job),
    };
    let checkout = Checkout { job, owner, units: (bundles * units).min(Checkout::MAX_UNITS), hold };
    let all = client.check_out(checkout).await.map_err(remote.failed())?;
    let mut files = Vec::new();
    for (number, bundle) in (1..).zip(deal_bundle(&all, bundles as usize)) {
        let path = out.join(format!("{number}.bundle"));
        Draft::new(&path)?.finish_with(&encode_bundle(bundle))?;
        files.push(path.display().to_string());
    }
    let count = files.len();
    output.print(
        || json!({ "bundles": files, "units": all.units.len() }),
        || format!("wrote {} with {} to {out:?}", counted(count, "bundle"), counted(all.units.len(), "unit")),
    )?;
    if count == 0 {
        Err(Failure::No("no unit waits for this owner; `leapcount status` says why".into()))
    } else {
        Ok(())
    }
}

/// Batches count only in order, so the bundles must take them all to go far.
fn usual_units(overview: &Overview, id: Option<JobId>) -> u32 {
    let is_meant = |job: &&JobStatus| id.map_or(job.state == JobState::Running, |id| job.id == id);
    let job = overview.jobs.iter().map(|job| &job.status).find(is_meant);
    let is_in_order =
        job.and_then(|job| prepare(&job.job).ok()).is_some_and(|method| method.counts_in_order());
    if is_in_order { Checkout::MAX_UNITS } else { USUAL_UNITS }
}

fn read_bundle(path: &Path) -> Done<Bundle> {
    decode_bundle(&read_bytes(path)?).map_err(|error| in_file(path, error))
}

fn outcomes_of(bundle: &Path) -> PathBuf {
    bundle.with_extension("outcomes")
}

fn run(RunBundle { file, out, working }: &RunBundle, output: Output) -> Done {
    let bundle = read_bundle(file)?;
    apply_priority(working.priority);
    let name = working.name.clone().unwrap_or_else(host_name);
    let (threads, memory) = (working.threads.get(), memory::for_states(working.memory.get()));
    self_test()?;
    // Reading a large file of earlier outcomes takes seconds, and even a kill loses none of them.
    let stop = Stop::briefly_on_signal_or_after(working.max_runtime);
    let out = out.clone().unwrap_or_else(|| outcomes_of(file));
    tracing::info!(
        "running {} of {}, and what follows from them",
        counted(bundle.units.len(), "unit"),
        bundle.job.puzzle()
    );
    let BundleRun { outcomes, is_finished } = run_bundle(bundle, &out, name, (threads, memory), stop.flag())
        .map_err(|error| in_file(file, error))?;
    let kept = format!("{out:?} holds {}", counted(outcomes, "outcome"));
    if stop.is_interrupted() && !is_finished {
        return Err(Failure::Interrupted(format!("interrupted; {kept}, and the same command goes on")));
    }
    output.print(
        || json!({ "out": out.to_string_lossy(), "outcomes": outcomes, "is_finished": is_finished }),
        || format!("{}; {kept}", if is_finished { "the bundle is finished" } else { "the time is up" }),
    )
}

async fn hand_back(Return { files, remote }: Return, output: Output) -> Done {
    let (client, mut returned, mut may_be_stranded) = (remote.client()?, Returned::default(), false);
    let (mending_is_over, mut is_unmended) = (time_flag(MENDING_TIME), false);
    for given in &files {
        let is_bundle = given.extension().is_some_and(|extension| extension == "bundle");
        let bundle = is_bundle.then(|| read_bundle(given)).transpose()?;
        let file = &if is_bundle { outcomes_of(given) } else { given.clone() };
        // A bundle that was never run has no outcomes, and only frees its units.
        if !is_bundle || file.exists() {
            let mut outcomes = OutcomeFile::read(open(file)?, file).map_err(|error| in_file(file, error))?;
            let beside = bundle.clone().or_else(|| read_bundle(&file.with_extension("bundle")).ok());
            if let Some(bundle) = &beside {
                let memory = memory::for_states(memory::safe_share());
                is_unmended |= !outcomes.mend(bundle, memory, Crew::alone(&mending_is_over));
            }
            let own = return_outcomes(&client, outcomes, file).await.map_err(|error| match error {
                ReturnError::Call(status) => remote.failed()(status),
                ReturnError::UnknownJob => in_file(file, format_args!("{error}; check --coordinator")),
                _ => in_file(file, error),
            })?;
            may_be_stranded |= beside.is_none() && own.damaged > 0 && own.not_needed > 0;
            returned += own;
        }
        if let Some(bundle) = bundle {
            client.check_in(bundle).await.map_err(remote.failed())?;
        }
    }
    let Returned { accepted, not_needed, rejected, damaged, .. } = returned;
    let lost = if damaged > 0 { format!(", {} damaged", counted(damaged, "line")) } else { String::new() };
    output.print(
        || json!({ "accepted": accepted, "not_needed": not_needed, "rejected": rejected, "damaged": damaged }),
        || {
            format!(
                "{} accepted, {} not needed, {} rejected{lost}",
                counted(accepted, "outcome"),
                grouped(not_needed),
                grouped(rejected)
            )
        },
    )?;
    if rejected > 0 {
        Err(Failure::No("some outcomes were rejected; their units will be done again".into()))
    } else if is_unmended {
        Err(Failure::No(
            "outcomes that follow from a lost line cannot count yet, and this machine lacks the memory or the time to \
             run its unit; give the bundle to `leapcount bundle run` again, and then return it".into(),
        ))
    } else if may_be_stranded {
        Err(Failure::No(
            "outcomes that follow from a damaged line cannot count yet; put the .bundle beside the file, and return it again".into(),
        ))
    } else {
        Ok(())
    }
}

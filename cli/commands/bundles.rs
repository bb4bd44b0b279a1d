//! `bundle`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use leapcount_report::numbers::{counted, grouped};
use leapcount_shared::{Bundle, Checkout, Verdict};
use leapcount_worker::{
    BundleRun, WorkerSettings, decode_bundle, encode_bundle, read_outcomes, run_bundle, self_test,
};
use serde_json::json;

use super::worker::settings;
use crate::arguments::quantities::FOREVER;
use crate::arguments::{BundleCommand, CheckOut, Return, RunBundle};
use crate::failure::{Done, Failure};
use crate::files::{Draft, in_file, open, read_bytes, unwritable};
use crate::output::Output;
use crate::signals::interruption;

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
    let checkout = Checkout { job, owner, units: (bundles * units).min(Checkout::MAX_UNITS), hold };
    let all = client.check_out(checkout).await.map_err(remote.failed())?;
    let (count, mut files) = (all.units.len().min(bundles as usize), Vec::new());
    for index in 0..count {
        // Dealt like cards, since the first units are the largest.
        let units = all.units.iter().skip(index).step_by(count).cloned().collect();
        let path = out.join(format!("{}.bundle", index + 1));
        Draft::new(&path)?.finish_with(&encode_bundle(Bundle {
            job: all.job.clone(),
            owner: all.owner.clone(),
            units,
        }))?;
        files.push(path.display().to_string());
    }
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

fn read_bundle(path: &Path) -> Done<Bundle> {
    decode_bundle(&read_bytes(path)?).map_err(|error| in_file(path, error))
}

fn outcomes_of(bundle: &Path) -> PathBuf {
    bundle.with_extension("outcomes")
}

fn run(RunBundle { file, out, working }: &RunBundle, output: Output) -> Done {
    let bundle = read_bundle(file)?;
    let WorkerSettings { author, threads, memory, .. } = settings(working, bundle.owner.clone());
    self_test()?;
    let (interrupted, cancel) = (interruption(), Arc::<AtomicBool>::default());
    let (signal, flag, time) = (interrupted.clone(), cancel.clone(), working.max_runtime.unwrap_or(FOREVER));
    tokio::spawn(async move {
        let _out_of_time = tokio::time::timeout(time, signal.cancelled()).await;
        flag.store(true, Ordering::Relaxed);
    });
    let out = out.clone().unwrap_or_else(|| outcomes_of(file));
    tracing::info!(
        "running {} of {}, and all that is split from them",
        counted(bundle.units.len(), "unit"),
        bundle.job.puzzle()
    );
    let BundleRun { outcomes, is_finished } =
        run_bundle(bundle, &out, author.worker, (threads, memory), &cancel)
            .map_err(|error| in_file(file, error))?;
    let kept = format!("{out:?} holds {}", counted(outcomes, "outcome"));
    if interrupted.is_cancelled() && !is_finished {
        return Err(Failure::Interrupted(format!("interrupted; {kept}, and the same command goes on")));
    }
    output.print(
        || json!({ "out": out.to_string_lossy(), "outcomes": outcomes, "is_finished": is_finished }),
        || format!("{}; {kept}", if is_finished { "the bundle is finished" } else { "the time is up" }),
    )
}

async fn hand_back(Return { files, remote }: Return, output: Output) -> Done {
    let (client, [mut accepted, mut not_needed, mut rejected]) = (remote.client()?, [0u64; 3]);
    let mut known_jobs = HashSet::new();
    for given in &files {
        let is_bundle = given.extension().is_some_and(|extension| extension == "bundle");
        let bundle = is_bundle.then(|| read_bundle(given)).transpose()?;
        let file = &if is_bundle { outcomes_of(given) } else { given.clone() };
        let outcomes = (!is_bundle || file.exists()).then(|| open(file)).transpose()?;
        // One at a time: a unit exists only once the outcome that it was split from is in.
        for report in outcomes.into_iter().flat_map(read_outcomes) {
            let report = report.map_err(|error| in_file(file, error))?;
            let key = report.name.key.clone();
            // Otherwise the wrong coordinator would pass for one that has these outcomes already.
            if known_jobs.insert(report.name.job_hash) {
                client.job(report.name.job_hash).await.map_err(|status| match status.code() {
                    tonic::Code::NotFound => {
                        in_file(file, "this coordinator has no such job; check --coordinator")
                    }
                    _ => remote.failed()(status),
                })?;
            }
            match client.report(report).await.map_err(remote.failed())? {
                Verdict::Accepted => accepted += 1,
                Verdict::NotNeeded => not_needed += 1,
                Verdict::Rejected(reason) => {
                    tracing::warn!("{}: the outcome of unit {key} was rejected: {reason}", file.display());
                    rejected += 1;
                }
            }
        }
        if let Some(bundle) = bundle {
            client.check_in(bundle).await.map_err(remote.failed())?;
        }
    }
    output.print(
        || json!({ "accepted": accepted, "not_needed": not_needed, "rejected": rejected }),
        || {
            format!(
                "{} accepted, {} not needed, {} rejected",
                counted(accepted, "outcome"),
                grouped(not_needed),
                grouped(rejected)
            )
        },
    )?;
    if rejected > 0 {
        Err(Failure::No("some outcomes were rejected; their units will be done again".into()))
    } else {
        Ok(())
    }
}

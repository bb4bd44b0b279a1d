//! `worker`.

use std::path::Path;

use leapcount_proto::Client;
use leapcount_report::numbers::counted;
use leapcount_shared::Author;
use leapcount_worker::{Ending, Spool, WorkerSettings, host_name, work};
use serde_json::json;

use crate::arguments::{Priority, Worker};
use crate::courtesy::apply_priority;
use crate::failure::{Done, Failure};
use crate::output::Output;
use crate::signals::Stop;
use leapcount_engine::memory;

pub(super) async fn worker(
    Worker { remote, working, owner, state_dir, exit_when_done, idle_timeout, .. }: Worker,
    output: Output,
) -> Done {
    let credentials = remote.credentials()?;
    let stop = Stop::on_signal_or_after(working.max_runtime);
    let client = Client::new(&remote.coordinator, credentials.clone())?;
    let spool = match &state_dir {
        Some(folder) => Some(named_spool(folder)?),
        None => Spool::open_default(&remote.coordinator, credentials.token.as_ref(), &owner).ok(),
    };
    if spool.is_none() {
        tracing::info!("there is no folder to write in, so outcomes wait in memory; --state-dir names one");
    }
    apply_priority(working.priority);
    let settings = WorkerSettings {
        author: Author { owner, worker: working.name.unwrap_or_else(host_name) },
        threads: working.threads.get(),
        memory: memory::for_states(working.memory.get()),
        is_idle_priority: working.priority == Priority::Idle,
        exit_when_done,
        idle_timeout,
        spool,
    };
    tracing::info!(
        "worker {:?} offers {} and {} MiB to {}",
        settings.author.worker,
        counted(settings.threads, "thread"),
        settings.memory >> 20,
        remote.coordinator
    );
    let ending = work(client, settings, stop.wait()).await?;
    let (name, text) = match ending {
        Ending::AllDone => ("all_done", "every job is over"),
        Ending::NoWork => ("idle_timeout", "there was no work until the idle timeout"),
        Ending::Stopped if !stop.is_interrupted() => {
            ("max_runtime", "the time is up; this worker's units go to others")
        }
        Ending::Stopped => {
            return Err(Failure::Interrupted("stopped; this worker's units go to others".into()));
        }
        Ending::NoCoordinator => {
            return Err(Failure::Interrupted(format!(
                "no coordinator answered at {} until the idle timeout; check the address, and that it is running",
                remote.coordinator
            )));
        }
    };
    output.print(|| json!({ "all_done": ending == Ending::AllDone, "ending": name }), || text.into())
}

fn named_spool(folder: &Path) -> Done<Spool> {
    Spool::open(folder).map_err(|error| {
        Failure::BadInput(format!("cannot write in {folder:?} ({error}); give another --state-dir"))
    })
}

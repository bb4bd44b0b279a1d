//! `worker`.

use std::path::PathBuf;

use leapcount_report::numbers::counted;
use leapcount_shared::Author;
use leapcount_worker::{Ending, Spool, WorkerSettings, lower_thread_priority, work};
use serde_json::json;

use crate::arguments::quantities::FOREVER;
use crate::arguments::{Priority, Remote, Worker, Working, quantities};
use crate::failure::{Done, Failure};
use crate::memory;
use crate::output::Output;
use crate::signals::interruption;

pub(super) fn host_name() -> String {
    quantities::name(&gethostname::gethostname().to_string_lossy()).unwrap_or_else(|_| "worker".into())
}

/// Also lowers this thread's priority if the flags say so, since `ps` shows that one.
pub(super) fn settings(
    Working { threads, memory, name, priority, .. }: &Working,
    owner: String,
) -> WorkerSettings {
    if *priority == Priority::Idle {
        lower_thread_priority();
    }
    WorkerSettings {
        author: Author { owner, worker: name.clone().unwrap_or_else(host_name) },
        threads: threads.get(),
        memory: memory::for_states(memory.get()),
        is_idle_priority: *priority == Priority::Idle,
        exit_when_done: false,
        idle_timeout: None,
        spool: None,
    }
}

pub(super) async fn worker(
    Worker { remote, working, owner, state_dir, exit_when_done, idle_timeout }: Worker,
    output: Output,
) -> Done {
    let interrupted = interruption();
    let client = remote.client()?;
    let spool = spool(state_dir, &remote, &owner)?;
    let settings = WorkerSettings { exit_when_done, idle_timeout, spool, ..settings(&working, owner) };
    tracing::info!(
        "worker {:?} offers {} and {} MiB to {}",
        settings.author.worker,
        counted(settings.threads, "thread"),
        settings.memory >> 20,
        remote.coordinator
    );
    let stop = async {
        let _out_of_time =
            tokio::time::timeout(working.max_runtime.unwrap_or(FOREVER), interrupted.cancelled()).await;
    };
    let ending = work(client, settings, stop).await?;
    let (name, text) = match ending {
        Ending::AllDone => ("all_done", "every job is over"),
        Ending::NoWork => ("idle_timeout", "there was no work until the idle timeout"),
        Ending::Stopped if !interrupted.is_cancelled() => {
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

fn spool(state_dir: Option<PathBuf>, remote: &Remote, owner: &str) -> Done<Option<Spool>> {
    if let Some(folder) = state_dir {
        let unwritable = |error| {
            Failure::BadInput(format!("cannot write in {folder:?} ({error}); give another --state-dir"))
        };
        return Spool::open(&folder).map(Some).map_err(unwritable);
    }
    // An outcome must go to its own coordinator, and never be sent in a second owner's name.
    let key = format!("{}\n{}", remote.coordinator, remote.token()?.map_or(owner.into(), |token| token.id()));
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let states = variable("XDG_STATE_HOME").or_else(|| Some(std::env::home_dir()?.join(".local/state")));
    let folder =
        states.map(|states| states.join("leapcount").join(&blake3::hash(key.as_bytes()).to_hex()[..16]));
    let spool = folder.and_then(|folder| Spool::open(&folder).ok());
    if spool.is_none() {
        tracing::info!("there is no folder to write in, so outcomes wait in memory; --state-dir names one");
    }
    Ok(spool)
}

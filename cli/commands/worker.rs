//! `worker`.

use std::path::PathBuf;

use leapcount_proto::Client;
use leapcount_worker::{Ending, Spool, WorkerSettings, work};
use serde_json::json;

use crate::arguments::{Worker, quantities};
use crate::failure::{Done, Failure};
use crate::memory;
use crate::output::Output;
use crate::output::numbers::counted;
use crate::signals::interruption;

pub(super) fn host_name() -> String {
    quantities::name(&gethostname::gethostname().to_string_lossy()).unwrap_or_else(|_| "worker".into())
}

pub(super) async fn worker(
    Worker { remote, threads, memory, name, state_dir, exit_when_done }: Worker,
    output: Output,
) -> Done {
    let client = Client::new(&remote.coordinator)?;
    let open = |folder: PathBuf| {
        Spool::open(&folder).map_err(|error| {
            Failure::BadInput(format!("cannot write in {folder:?} ({error}); give another --state-dir"))
        })
    };
    let settings = WorkerSettings {
        name: name.unwrap_or_else(host_name),
        threads: threads.get(),
        memory: memory::for_states(memory.get()),
        exit_when_done,
        spool: state_dir.map(open).transpose()?,
    };
    let interrupted = interruption();
    tracing::info!(
        "worker {:?} offers {} to {}",
        settings.name,
        counted(settings.threads, "thread"),
        remote.coordinator
    );
    match work(client, settings, interrupted.cancelled()).await? {
        Ending::AllDone => output.print(|| json!({ "all_done": true }), || "every job is over".into()),
        Ending::Stopped => Err(Failure::Interrupted("stopped; this worker's units go to others".into())),
    }
}

//! Keeps what the worker holds in step with what the coordinator wants.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use leapcount_proto::Client;
use leapcount_shared::{Heartbeat, Lease, Orders, UnitName};
use tokio::task::{AbortHandle, JoinSet};

use crate::ending::{Ending, Halt, Refused};
use crate::idleness::tend_idleness;
use crate::runner::Runner;
use crate::self_test::self_test;
use crate::settings::WorkerSettings;

const FAREWELL_TIME: Duration = Duration::from_millis(700);
const PAUSE_AFTER_CRASH: Duration = Duration::from_secs(1);
/// A worker that computed this long for nothing says so.
const NOTABLE_TIME: Duration = Duration::from_secs(30);

/// A unit in hand. Dropping it stops its work.
struct Held {
    cancel: Arc<AtomicBool>,
    task: AbortHandle,
}

impl Drop for Held {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
        self.task.abort();
    }
}

#[derive(Default)]
struct Holdings(Mutex<HashMap<UnitName, Held>>);

impl Holdings {
    fn lock(&self) -> MutexGuard<'_, HashMap<UnitName, Held>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

/// Works until `stop` completes, or until every job is over if the settings say so. It outlives
/// any outage of the coordinator, and hands its units back when it leaves.
pub async fn work(
    client: Client,
    settings: WorkerSettings,
    stop: impl Future<Output = ()>,
) -> Result<Ending, Refused> {
    let mut stop = std::pin::pin!(stop);
    loop {
        match session(client.clone(), settings.clone(), &mut stop).await {
            Ok(ending) => return Ok(ending),
            Err(Halt::Refused(refused)) => return Err(refused),
            // Someone is waiting for the result of a coordinator's own worker.
            Err(Halt::UnitCrashed(crash)) if settings.author.is_coordinator() => return Err(crash.into()),
            // Otherwise one bad unit would end every worker of a fleet in turn. The old session's
            // leases expire, so the coordinator counts the failure, and sets the unit aside.
            Err(Halt::UnitCrashed(crash)) => {
                tracing::error!("{crash}. This worker tests itself, and goes on")
            }
        }
        if tokio::time::timeout(PAUSE_AFTER_CRASH, &mut stop).await.is_ok() {
            return Ok(Ending::Stopped);
        }
    }
}

async fn session(
    client: Client,
    settings: WorkerSettings,
    stop: impl Future<Output = ()>,
) -> Result<Ending, Halt> {
    self_test()?;
    let began = Instant::now();
    let identity = Heartbeat {
        session: fastrand::u64(1..),
        author: settings.author.clone(),
        threads: settings.threads.get() as u32,
        memory: settings.memory,
        exit_when_done: settings.exit_when_done,
        ..Heartbeat::default()
    };
    let idle_timeout = settings.idle_timeout;
    let runner = Arc::new(Runner::new(client.clone(), identity.session, settings));
    let (holdings, is_cut_off) = (Holdings::default(), AtomicBool::new(false));
    let idleness = async {
        while let Some(left) = idle_timeout?.checked_sub(runner.idle_time()) {
            tokio::time::sleep(left).await;
        }
        Some(if is_cut_off.load(Ordering::Relaxed) { Ending::NoCoordinator } else { Ending::NoWork })
    };
    let ending = tokio::select! {
        ending = follow_orders(&client, &identity, &runner, &holdings, &is_cut_off) => ending,
        Some(ending) = idleness => Ok(ending),
        never = tend_idleness(&client, &identity, &runner) => match never {},
        () = stop => Ok(Ending::Stopped),
    };
    let was_busy = !std::mem::take(&mut *holdings.lock()).is_empty();
    if was_busy && !runner.has_finished_a_unit.load(Ordering::Relaxed) && began.elapsed() >= NOTABLE_TIME {
        tracing::warn!(
            "no unit was finished; an old job's units take up to 40 minutes, so give it more time"
        );
    }
    // Without a farewell the leases expire, and the coordinator learns that those units failed.
    let ending = ending?;
    let _unheard =
        tokio::time::timeout(FAREWELL_TIME, client.lease(Heartbeat { leaving: true, ..identity })).await;
    Ok(ending)
}

async fn follow_orders(
    client: &Client,
    identity: &Heartbeat,
    runner: &Arc<Runner>,
    holdings: &Holdings,
    is_cut_off: &AtomicBool,
) -> Result<Ending, Halt> {
    let mut tasks: JoinSet<Result<(), Halt>> = JoinSet::new();
    let drainer = runner.clone();
    tasks.spawn(async move { Ok(drainer.drain_spool().await?) });
    loop {
        let orders = {
            let held = || {
                holdings
                    .lock()
                    .iter()
                    .filter(|(_, held)| !held.task.is_finished())
                    .map(|(name, _)| name.clone())
                    .collect()
            };
            let mut asking = std::pin::pin!(runner.retry.until_answered(
                || client.lease(Heartbeat { held: held(), ..identity.clone() }),
                |cause| {
                    is_cut_off.store(true, Ordering::Relaxed);
                    tracing::warn!("cannot reach the coordinator ({cause}); trying until it answers");
                },
            ));
            loop {
                tokio::select! {
                    orders = &mut asking => break orders?,
                    Some(ended) = tasks.join_next() => match ended {
                        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
                        ended => ended.unwrap_or(Ok(()))?,
                    },
                }
            }
        };
        if is_cut_off.swap(false, Ordering::Relaxed) {
            tracing::info!("reached the coordinator");
        }
        let Orders { leases, cancel, all_done } = orders;
        if all_done {
            return Ok(Ending::AllDone);
        }
        let mut holdings = holdings.lock();
        holdings.retain(|name, held| !held.task.is_finished() && !cancel.contains(name));
        for lease in leases {
            holdings.entry(lease.name.clone()).or_insert_with(|| start(&mut tasks, runner.clone(), lease));
        }
    }
}

fn start(tasks: &mut JoinSet<Result<(), Halt>>, runner: Arc<Runner>, lease: Lease) -> Held {
    let cancel = Arc::new(AtomicBool::new(false));
    Held { cancel: cancel.clone(), task: tasks.spawn(async move { runner.serve(lease, cancel).await }) }
}

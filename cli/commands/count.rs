//! `count`: a whole job in memory.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use leapcount_engine::{dfs_settings, prepare, run_locally};
use leapcount_ledger::Tiling;
use leapcount_shared::{Job, Totals};

use crate::arguments::{Count, CountMethod};
use crate::failure::Done;
use crate::output::numbers::counted;
use crate::output::progress::Progress;
use crate::output::{Output, json, text};
use crate::signals::interruption;

pub(super) async fn count(arguments: Count, output: Output) -> Done {
    let settings = match arguments.method {
        CountMethod::Auto | CountMethod::Dfs => dfs_settings(arguments.tuning.unit_nodes),
    };
    let job = Job::new(arguments.puzzle.puzzle()?, settings);
    let totals = run_in_memory(&job, arguments.threads.get())?;
    let puzzle = job.puzzle();
    output.print(
        || json::totals(&totals, puzzle.is_closed()),
        || format!("{puzzle}\n{}", text::totals(&totals)),
    )
}

/// Runs a job on this thread and others, and checks that its units tiled the search.
fn run_in_memory(job: &Job, threads: NonZeroUsize) -> Done<Totals> {
    let method = prepare(job)?;
    let cancel = Arc::new(AtomicBool::new(false));
    let (interrupted, flag) = (interruption(), cancel.clone());
    tokio::spawn(async move {
        interrupted.cancelled().await;
        flag.store(true, Ordering::Relaxed);
    });
    let mut progress = Progress::new();
    let mut ledger = BTreeMap::new();
    let totals = run_locally(method.as_ref(), threads, &cancel, |unit, outcome, merger| {
        ledger.entry(unit.key.clone()).or_insert_with(Vec::new).push((unit.clone(), outcome.finding.clone()));
        progress.show(None, || {
            format!("{}, {}", text::headline(&merger.totals_so_far()), counted(ledger.len(), "unit"))
        });
    })?;
    let mut tiling = Tiling::new(job);
    ledger.values().flatten().try_for_each(|(unit, finding)| tiling.add(unit, Some(finding)))?;
    tiling.finish()?;
    Ok(totals)
}

//! `count`, `estimate`, `bound`, `certify` and `plan`, which need no database.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

use leapcount_engine::{Error, Options, Progress, Unsupported, UnsupportedKind};
use leapcount_report::numbers::counted;
use leapcount_report::{json, text};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::ledgers::finished_covers;
use crate::arguments::{Bound, Certify, Count, Estimate, Plan};
use crate::failure::{Done, Failure};
use crate::output::Output;
use crate::output::progress::ProgressDisplay;
use crate::signals::{cancel_flag, patient_flag};

const COVERS_INTERRUPTED: &str =
    "interrupted; `leapcount run --method covers` counts the covers in a way that can resume";

#[derive(Serialize)]
struct CountFields<'a> {
    #[serde(flatten)]
    totals: &'a Map<String, Value>,
    method: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    per_start: Option<Value>,
}

pub(super) fn count(arguments: &Count, output: Output) -> Done {
    let puzzle = arguments.puzzle.puzzle()?;
    let describe = |report: &Progress<'_>| {
        let remaining = text::remaining(report.outlook, report.cores);
        format!("{}, {}{remaining}", report.headline, counted(report.units, "unit"))
    };
    if arguments.covers {
        let covers = watched(arguments.options(), &cancel_flag(), describe, COVERS_INTERRUPTED, |options| {
            options.count_covers(&puzzle).map_err(for_covers)
        })?;
        return output.print(
            || json!(covers.summary().fields()),
            || format!("{puzzle}\n{}", text::rows(covers.summary())),
        );
    }
    let interrupted = "interrupted; with --db DIR, the same command saves its work and can resume";
    let (count, starts) = watched(arguments.options(), &cancel_flag(), describe, interrupted, |options| {
        let count = options.count(&puzzle)?;
        let starts = arguments.per_start.then(|| options.count_by_start(&puzzle, &count)).transpose()?;
        Ok((count, starts))
    })?;
    let (board, method) = (puzzle.board(), count.method());
    let per_start = starts.as_ref().map(|starts| json::by_cell(board, starts));
    let table =
        starts.iter().map(|starts| format!("\nsolutions by starting cell\n{}", text::by_cell(board, starts)));
    output.print(
        || json!(CountFields { totals: count.summary().fields(), method, per_start }),
        || format!("{puzzle}, by {method}\n{}{}", text::rows(count.summary()), table.collect::<String>()),
    )
}

pub(super) fn estimate(arguments: &Estimate, output: Output) -> Done {
    let puzzle = arguments.puzzle.puzzle()?;
    let estimate =
        watched(arguments.options(), &patient_flag(), briefly, "interrupted during the pilot", |options| {
            options.estimate(&puzzle)
        })?;
    if let Some(warning) = estimate.warning().filter(|_| output.json) {
        tracing::warn!("{warning}");
    }
    output.print(
        || json!(estimate.summary().fields()),
        || format!("{puzzle}\n{}", text::rows(estimate.summary())),
    )?;
    if estimate.was_cancelled() {
        return Err(Failure::Interrupted("interrupted; the result is from the samples so far".into()));
    }
    Ok(())
}

pub(super) fn bound(arguments: &Bound, output: Output) -> Done {
    let puzzle = arguments.puzzle.puzzle()?;
    let bound = watched(arguments.options(), &patient_flag(), briefly, "interrupted", |options| {
        options.bound(&puzzle)
    })?;
    output
        .print(|| json!(bound.summary().fields()), || format!("{puzzle}\n{}", text::rows(bound.summary())))?;
    if bound.was_cancelled() {
        return Err(Failure::Interrupted("interrupted; the bound so far holds".into()));
    }
    Ok(())
}

pub(super) fn certify(arguments: &Certify, output: Output) -> Done {
    let puzzle = arguments.puzzle.puzzle()?;
    let covers = arguments.ledger.as_deref().map(|ledger| finished_covers(ledger, &puzzle)).transpose()?;
    let certificate = watched(
        arguments.options(),
        &patient_flag(),
        briefly,
        COVERS_INTERRUPTED,
        |options| match &covers {
            Some(covers) => options.certify_from(covers),
            None => options.certify(&puzzle).map_err(for_covers),
        },
    )?;
    if covers.is_some() {
        tracing::info!(
            "the upper ends trust the ledger's counts; `leapcount verify --recompute` checks those"
        );
    }
    let summary = certificate.summary();
    output.print(|| json!(summary.fields()), || format!("{puzzle}\n{}", text::rows(summary)))?;
    if certificate.was_cancelled() {
        return Err(Failure::Interrupted("interrupted; the interval so far holds".into()));
    }
    Ok(())
}

/// The remedy for a long count of covers is not that for a long count of solutions.
fn for_covers(error: Error) -> Error {
    let Error::TooLong { forecast, .. } = error else { return error };
    let text = format!(
        "{forecast}. Count them with `leapcount run --method covers`, which can resume and use more machines, and \
         give its ledger to `certify --ledger`; or use --force. `leapcount estimate` certifies a lower bound without them"
    );
    Unsupported::new(UnsupportedKind::Setting, text).into()
}

pub(super) fn plan(arguments: &Plan, output: Output) -> Done {
    let puzzle = arguments.puzzle.puzzle()?;
    let plan = arguments.options().cancel_on(&cancel_flag()).plan(&puzzle)?;
    output.print(|| json::plan(&plan), || text::plan(&puzzle, &plan))
}

fn briefly(report: &Progress<'_>) -> String {
    format!("{}{}", report.headline, text::remaining(report.outlook, report.cores))
}

/// Runs the work with a progress bar, until a signal comes. `interrupted` is then the message.
fn watched<T>(
    options: Options<'static>,
    cancel: &AtomicBool,
    describe: impl Fn(&Progress<'_>) -> String + Sync,
    interrupted: &str,
    work: impl FnOnce(&Options<'_>) -> Result<T, Error>,
) -> Done<T> {
    let display = Mutex::new(ProgressDisplay::new());
    let show = |report: &Progress<'_>| {
        display.lock().unwrap_or_else(PoisonError::into_inner).show(report.share, || describe(report));
    };
    work(&options.cancel_on(cancel).on_progress(&show)).map_err(|error| match error {
        Error::Cancelled => Failure::Interrupted(interrupted.into()),
        other => other.into(),
    })
}

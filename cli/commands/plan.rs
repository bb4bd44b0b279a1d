//! `plan`: what a job would cost, forecast from a short trial.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use leapcount_engine::{TreeSize, dfs_memory, dfs_settings};
use leapcount_shared::{Job, Magnitude, MethodSettings, Puzzle};
use serde_json::json;

use super::in_memory::{Ended, Standing, cancel_flag, run_in_memory};
use crate::arguments::{CountMethod, Plan};
use crate::failure::{Done, Failure};
use crate::output::numbers::{long_time, roughly};
use crate::output::text::row;
use crate::output::{Output, json};

const TRIAL_SECONDS: f64 = 3.0;
/// Small units let the trial visit many parts of the tree.
const TRIAL_UNIT_NODES: u64 = 1 << 20;

struct Forecast {
    method: &'static str,
    units: Magnitude,
    core_seconds: Magnitude,
    memory_bytes: f64,
    basis: String,
}

pub(super) fn plan(arguments: &Plan, output: Output) -> Done {
    let puzzle = arguments.puzzle.puzzle()?;
    let Forecast { method, units, core_seconds, memory_bytes, basis } = match arguments.method {
        CountMethod::Auto | CountMethod::Dfs => dfs(&puzzle, arguments.tuning.unit_nodes)?,
    };
    output.print(
        || {
            json!({
                "method": method,
                "units": json::number(units),
                "core_seconds": json::number(core_seconds),
                "log10_core_seconds": core_seconds.log10(),
                "memory_bytes": memory_bytes,
                "basis": basis,
            })
        },
        || {
            [
                format!("{puzzle}, by {method} (forecast)\n"),
                row("units", roughly(units)),
                row("core time", long_time(core_seconds)),
                row(
                    "memory a thread",
                    format!("{} MiB", roughly((memory_bytes / 1_048_576.0).ceil().into())),
                ),
                row("basis", &basis),
            ]
            .concat()
        },
    )
}

fn dfs(puzzle: &Puzzle, unit_nodes: Option<u64>) -> Done<Forecast> {
    let job = Job::new(puzzle.clone(), dfs_settings(unit_nodes));
    let MethodSettings::Dfs(settings) = job.method() else { unreachable!("the job was just made") };
    let first_units = leapcount_engine::prepare(&job)?.roots().len() as f64;
    let trial = Job::new(puzzle.clone(), dfs_settings(Some(TRIAL_UNIT_NODES)));
    let until_time = |standing: &Standing| {
        if standing.seconds < TRIAL_SECONDS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let (standing, left, basis) = match run_in_memory(&trial, NonZeroUsize::MIN, &cancel_flag(), until_time)?
    {
        Ended::Done(standing) => (standing, Magnitude::default(), "a trial counted it all".into()),
        Ended::Stopped(standing) => {
            let Some((size, exact)) = TreeSize::of(puzzle).zip(standing.totals.exact()) else {
                return Err(Failure::No(
                    "no sample reached a solution, so there is no forecast; try `leapcount count`".into(),
                ));
            };
            let left = size.outlook(&exact.solutions, standing.seconds).core_seconds_left;
            (
                standing,
                left,
                format!("about {} solutions, at the rate of a short trial on this machine", roughly(size.0)),
            )
        }
        Ended::Interrupted(_) => return Err(Failure::Interrupted("interrupted".into())),
    };
    let core_seconds = left + standing.seconds.into();
    let units_a_second = standing.work / settings.unit_nodes as f64 / standing.seconds.max(1e-9);
    let units = core_seconds * units_a_second.into() + first_units.into();
    Ok(Forecast {
        method: "dfs",
        units,
        core_seconds,
        memory_bytes: dfs_memory(puzzle, settings) as f64,
        basis,
    })
}

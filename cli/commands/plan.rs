//! `plan`: what a job would cost, forecast from a short trial.

use std::ops::ControlFlow;
use std::time::Duration;

use leapcount_engine::{Crew, SweepForecast, TreeSize, dfs_memory, dfs_settings, forecast_sweep, prepare};
use leapcount_report::json;
use leapcount_report::numbers::{counted, long_time, roughly};
use leapcount_report::text::row;
use leapcount_shared::dfs::DfsSettings;
use leapcount_shared::frontier::FrontierSettings;
use leapcount_shared::{Job, Magnitude, MethodSettings, Puzzle};
use serde_json::json;

use super::engines::{JOB_UNIT_BYTES, exact_job};
use super::in_memory::{Ended, Standing, cancel_flag, run_in_memory};
use crate::arguments::Plan;
use crate::failure::{Done, Failure};
use crate::output::Output;

const TRIAL_SECONDS: f64 = 3.0;
const PROBING_TIME: Duration = Duration::from_secs(12);
/// Small units let the trial visit many parts of the tree.
const TRIAL_UNIT_NODES: u64 = 1 << 20;

struct Forecast {
    units: Magnitude,
    core_seconds: Magnitude,
    memory_bytes: f64,
    basis: String,
}

pub(super) fn plan(arguments: &Plan, output: Output) -> Done {
    let puzzle = arguments.puzzle.puzzle()?;
    let cancel = cancel_flag();
    let crew = Crew::alone(&cancel);
    let unit_bytes = arguments.tuning.unit_memory.unwrap_or(JOB_UNIT_BYTES);
    let (job, _) = exact_job(&puzzle, arguments.method, &arguments.tuning, unit_bytes, crew)?;
    let method = job.method().name();
    let Forecast { units, core_seconds, memory_bytes, basis } = match job.method() {
        MethodSettings::Frontier(settings) => frontier(&puzzle, settings, crew)?,
        MethodSettings::Dfs(settings) => dfs(&job, settings, crew)?,
        _ => unreachable!("only exact jobs are planned"),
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

fn frontier(puzzle: &Puzzle, settings: &FrontierSettings, crew: Crew<'_>) -> Done<Forecast> {
    let SweepForecast { units, core_seconds, bytes, probes, is_extrapolated } =
        forecast_sweep(puzzle, settings, PROBING_TIME, crew)?;
    let basis = if is_extrapolated {
        format!("extrapolated from {}, timed on this machine", counted(probes, "sampled slice"))
    } else {
        "a trial counted it all".into()
    };
    Ok(Forecast { units: units.into(), core_seconds: core_seconds.into(), memory_bytes: bytes, basis })
}

fn dfs(job: &Job, settings: &DfsSettings, crew: Crew<'_>) -> Done<Forecast> {
    let puzzle = job.puzzle();
    let first_units = prepare(job)?.roots().len() as f64;
    let trial = Job::new(puzzle.clone(), dfs_settings(Some(TRIAL_UNIT_NODES)));
    let until_time = |standing: &Standing| {
        if standing.seconds < TRIAL_SECONDS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let (standing, left, basis) = match run_in_memory(&trial, crew, until_time)? {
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
    Ok(Forecast { units, core_seconds, memory_bytes: dfs_memory(puzzle, settings) as f64, basis })
}

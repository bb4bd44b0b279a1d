//! `estimate`: an unbiased estimate in memory.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use leapcount_engine::{Crew, estimate_settings, pilot};
use leapcount_report::numbers::counted;
use leapcount_report::outlook::outlook;
use leapcount_report::{json, text};
use leapcount_shared::estimate::EstimateSettings;
use leapcount_shared::{Job, MethodSettings, Puzzle};

use super::in_memory::{Ended, Standing, cancel_flag, run_in_memory};
use crate::arguments::Estimate;
use crate::failure::{Done, Failure};
use crate::output::Output;
use crate::output::progress::Progress;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// Units here are this much smaller than a cluster's, so that short runs use every thread.
const SMALLER_UNITS: u64 = 32;
/// The pilot knows the variance well enough once its own error is this small.
const PILOT_ERROR: f64 = 0.02;
const LARGEST_PILOT_IN_UNITS: u64 = 128;
/// Covers the pilot's error in the variance.
const SAMPLE_MARGIN: f64 = 1.15;

pub(super) fn estimate(arguments: &Estimate, output: Output) -> Done {
    let puzzle = arguments.puzzle.puzzle()?;
    let cancel = cancel_flag();
    let mut settings = arguments.sampling.settings(&puzzle);
    if arguments.sampling.unit_samples.is_none() {
        settings.unit_samples = settings.unit_samples.div_ceil(SMALLER_UNITS);
    }
    if let Some(precision) = arguments.precision {
        settings.samples = Some(samples_for(precision, &puzzle, settings, &cancel)?);
    }
    let time = settings.samples.is_none().then(|| arguments.time.unwrap_or(DEFAULT_TIME).as_secs_f64());
    if time.is_some() && settings.unit_samples > estimate_settings(&puzzle, None, 0).unit_samples {
        return Err(Failure::bad_input(
            "--unit-samples is too large to stop on time; lower it, or give --samples",
        ));
    }
    let job = Job::new(puzzle, MethodSettings::Estimate(settings));
    let mut progress = Progress::new();
    let ended = run_in_memory(
        &job,
        Crew::new(arguments.threads.get(), &cancel),
        |Standing { totals, seconds, .. }| {
            let outlook = outlook(&job, totals, None, *seconds);
            let share = time.map(|time| seconds / time).or(outlook.map(|outlook| outlook.share_done));
            progress.show(share, || text::headline(totals) + &text::remaining(outlook, 1.0));
            let has_samples = totals.estimate().is_some_and(|estimate| estimate.moments.samples > 0);
            if has_samples && time.is_some_and(|time| *seconds >= time) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        },
    )?;
    drop(progress);
    let totals = &ended.standing().totals;
    if let Some(warning) = totals.estimate().as_ref().and_then(text::warning).filter(|_| output.json) {
        tracing::warn!("{warning}");
    }
    output.print(
        || json::totals(totals, job.puzzle()),
        || format!("{}\n{}", job.puzzle(), text::totals(totals)),
    )?;
    match ended {
        Ended::Interrupted(_) => {
            Err(Failure::Interrupted("interrupted; the result is from the samples so far".into()))
        }
        _ => Ok(()),
    }
}

/// Stopping when the error looks small would bias the estimate, so a discarded pilot fixes the
/// number of samples beforehand.
fn samples_for(
    precision: f64,
    puzzle: &Puzzle,
    settings: EstimateSettings,
    cancel: &AtomicBool,
) -> Done<u64> {
    let mut grow = pilot(puzzle, settings)?;
    loop {
        let trial = grow(cancel);
        if cancel.load(Ordering::Relaxed) {
            return Err(Failure::Interrupted("interrupted during the pilot".into()));
        }
        let (samples, error) = (trial.moments.samples, trial.relative_error());
        let is_sharp = error.is_some_and(|error| error <= PILOT_ERROR) && !trial.is_heavy_tailed();
        if is_sharp && samples >= settings.unit_samples
            || samples >= LARGEST_PILOT_IN_UNITS.saturating_mul(settings.unit_samples)
        {
            let factor = error.map_or(1.0, |error| SAMPLE_MARGIN * (error / precision) * (error / precision));
            let needed = samples.max((samples as f64 * factor) as u64);
            tracing::info!(
                "a pilot of {} asks for {}",
                counted(samples, "sample"),
                counted(needed, "sample")
            );
            return Ok(needed);
        }
    }
}

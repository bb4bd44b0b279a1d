//! Forecasts a frontier job by sampling its slices.
//!
//! Each probe follows random answers down the tree of cuts. At the first slice that should fit a
//! unit it notes the model's work, weighted by one over the probe's probability. Further down it
//! times a small slice, which turns the model's states into seconds. Smaller slices are
//! cheaper for each state, so a short forecast reads low.

use std::time::{Duration, Instant};

use leapcount_puzzle::Puzzle;

use super::kernel::slices::Slicer;
use super::kernel::{Frontier, model_states};
use super::settings::FrontierSettings;
use crate::summary::numbers::counted;
use crate::toolkit::Random;
use crate::{Crew, Error, Magnitude, Plan, Unsupported};

/// Of the model's largest layer. Measured on boards with the default moves.
const BYTES_PER_STATE: f64 = 9.0;
/// The model's states that one core counts in a second, roughly.
const STATES_A_SECOND: f64 = 1.5e8;
const LEAST_PROBES: f64 = 3.0;
const PLANNING_TIME: Duration = Duration::from_secs(12);
const QUICK_PROBING_TIME: Duration = Duration::from_secs(1);
/// A rough guess is trusted to be within this factor.
const ROUGHNESS: f64 = 10.0;

/// What the probes of a sweep found.
#[derive(Clone, Copy, Debug, Default)]
pub struct SweepForecast {
    /// How many units the job would have.
    pub units: f64,
    /// The time that one core would need.
    pub core_seconds: f64,
    /// The memory of the largest unit.
    pub bytes: f64,
    /// How many slices were sampled.
    pub probes: u64,
    /// False only if the one probe counted everything.
    pub is_extrapolated: bool,
}

/// Forecasts the count of all solutions, in about this much time. The symmetric ones cost far less.
pub fn forecast_sweep(
    puzzle: &Puzzle,
    settings: &FrontierSettings,
    time: Duration,
    crew: Crew<'_>,
) -> Result<SweepForecast, Unsupported> {
    let slicers = Frontier::new(puzzle, settings)?.slicers;
    let forecast = probe(&slicers[0], settings.unit_bytes, time, crew);
    Ok(SweepForecast { units: forecast.units + (slicers.len() - 1) as f64, ..forecast })
}

pub(super) fn rough_core_seconds(puzzle: &Puzzle, settings: &FrontierSettings) -> f64 {
    model_states(puzzle, settings).map_or(f64::INFINITY, |states| states / STATES_A_SECOND)
}

/// A sweep that is clearly under the limit is not probed.
pub(super) fn core_seconds_in_advance(
    puzzle: &Puzzle,
    settings: &FrontierSettings,
    limit: f64,
    crew: Crew<'_>,
) -> Result<Magnitude, Unsupported> {
    let rough = rough_core_seconds(puzzle, settings);
    if rough * ROUGHNESS <= limit {
        return Ok(rough.into());
    }
    Ok(forecast_sweep(puzzle, settings, QUICK_PROBING_TIME, crew)?.core_seconds.into())
}

pub(super) fn plan(puzzle: &Puzzle, settings: &FrontierSettings, crew: Crew<'_>) -> Result<Plan, Error> {
    let SweepForecast { units, core_seconds, bytes, probes, is_extrapolated } =
        forecast_sweep(puzzle, settings, PLANNING_TIME, crew)?;
    if crew.is_cancelled() {
        return Err(Error::Cancelled);
    }
    let basis = if is_extrapolated {
        format!("extrapolated from {}, timed on this machine", counted(probes, "sampled slice"))
    } else {
        "a trial counted it all".into()
    };
    Ok(Plan {
        units: units.into(),
        core_seconds: core_seconds.into(),
        memory_bytes: bytes,
        basis,
        ..Plan::default()
    })
}

fn probe(slicer: &Slicer, unit_bytes: u64, time: Duration, crew: Crew<'_>) -> SweepForecast {
    let (began, mut sum) = (Instant::now(), SweepForecast::default());
    let (mut states, mut timed_states, mut timed_seconds) = (0.0, 0.0, 0.0);
    while sum.probes == 0 || began.elapsed() < time && sum.is_extrapolated && !crew.is_cancelled() {
        let mut random = Random::new([sum.probes, 0, 0]);
        let (mut answers, mut layers, mut weight, mut is_unit_found) =
            (Vec::new(), slicer.model(&[]), 1.0, false);
        loop {
            let work: f64 = layers.iter().sum();
            let bytes = BYTES_PER_STATE * layers.iter().copied().fold(0.0, f64::max);
            let fits = bytes <= unit_bytes as f64;
            let cut = (!fits || work > time.as_secs_f64() * STATES_A_SECOND / LEAST_PROBES)
                .then(|| slicer.best_cut(&answers))
                .flatten();
            if !is_unit_found {
                sum.units += weight;
                is_unit_found = fits || cut.is_none();
                if is_unit_found {
                    (states, sum.bytes) = (states + weight * work, sum.bytes.max(bytes));
                }
            }
            let Some(cut) = cut else {
                let timer = Instant::now();
                slicer.count(&answers, unit_bytes, Crew::alone(crew.cancel));
                (timed_states, timed_seconds) =
                    (timed_states + work, timed_seconds + timer.elapsed().as_secs_f64());
                break;
            };
            sum.is_extrapolated = true;
            let mut parts = slicer.parts(&answers, cut);
            let works = parts.each_ref().map(|layers| layers.iter().sum::<f64>());
            let roll = random.fraction() * works.iter().sum::<f64>();
            let answer = usize::from(roll >= works[0]) + usize::from(roll >= works[0] + works[1]);
            weight *= works.iter().sum::<f64>() / works[answer];
            answers.push((cut, answer as u8));
            layers = std::mem::take(&mut parts[answer]);
        }
        sum.probes += 1;
    }
    let probes = sum.probes as f64;
    SweepForecast {
        units: sum.units / probes,
        core_seconds: states / probes * timed_seconds / timed_states.max(1.0),
        ..sum
    }
}

//! Forecasts a job of engine 1 by sampling its slices.
//!
//! Each probe follows random answers down the tree of cuts. At the first slice that should fit a
//! unit it notes the model's work, weighted by one over the probe's probability. Further down it
//! times a small slice, which turns the model's states into seconds. Smaller slices are
//! cheaper for each state, so a short forecast reads low.

use std::time::{Duration, Instant};

use leapcount_puzzle::Puzzle;

use super::DenseSweeps;
use super::slices::Slicer;
use crate::frontier::pace::Pace;
use crate::frontier::settings::FrontierSettings;
use crate::toolkit::Random;
use crate::{Crew, Unsupported};

/// Of the model's largest layer. Measured on boards with the default moves.
const BYTES_PER_STATE: f64 = 9.0;
/// The model's states that one core counts in a second, roughly.
const STATES_A_SECOND: f64 = 1.5e8;
const LEAST_PROBES: f64 = 3.0;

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
pub(crate) fn forecast_sweep(
    puzzle: &Puzzle,
    settings: &FrontierSettings,
    time: Duration,
    crew: Crew<'_>,
) -> Result<SweepForecast, Unsupported> {
    let slicers = DenseSweeps::new(puzzle, settings)?.slicers;
    let forecast = probe(&slicers[0], settings.unit_bytes, time, crew);
    Ok(SweepForecast { units: forecast.units + (slicers.len() - 1) as f64, ..forecast })
}

fn probe(slicer: &Slicer, unit_bytes: u64, time: Duration, crew: Crew<'_>) -> SweepForecast {
    let (began, mut sum) = (Instant::now(), SweepForecast::default());
    let (mut states, mut pace) = (0.0, Pace::default());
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
                let is_finished = slicer.count(&answers, unit_bytes, Crew::alone(crew.cancel)).is_some();
                pace.add(work / STATES_A_SECOND, timer.elapsed().as_secs_f64(), is_finished);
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
        core_seconds: pace.seconds(states / probes / STATES_A_SECOND),
        ..sum
    }
}

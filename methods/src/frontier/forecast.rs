//! Forecasts a frontier job by sampling its slices.
//!
//! Each probe follows random answers down the tree of cuts. At the first slice that should fit a
//! unit it notes the model's work, weighted by one over the probe's probability. Further down it
//! times a small slice, which turns the model's states into seconds. Smaller slices are
//! cheaper for each state, so a short forecast reads low.

use std::time::{Duration, Instant};

use super::kernel::slices::Slicer;
use crate::Crew;
use crate::toolkit::Random;

/// Of the model's largest layer. Measured on boards with the default moves.
const BYTES_PER_STATE: f64 = 9.0;
/// The model's states that a slice counts in a second, roughly.
const STATES_A_SECOND: f64 = 1e8;
const LEAST_PROBES: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct SweepForecast {
    pub units: f64,
    pub core_seconds: f64,
    pub bytes: f64,
    pub probes: u64,
    /// False only if the one probe counted everything.
    pub is_extrapolated: bool,
}

pub(super) fn forecast(slicer: &Slicer, unit_bytes: u64, time: Duration, crew: Crew<'_>) -> SweepForecast {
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

//! The two kinds of forecast: of a job before it starts, and of the rest of a running one. Each
//! method's own `forecast.rs` makes them.

use crate::Magnitude;
use crate::summary::numbers::counted;

/// A range spans at least this factor on each side, which is what timing and a model's drift may take.
const LEAST_SPREAD: f64 = 1.5;
/// A sweep's model alone is trusted to be within this factor.
pub(crate) const ROUGHNESS: f64 = 10.0;

/// How far a running job has come.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// From 0 to 1.
    pub share_done: f64,
    /// The time that one core would need for the rest.
    pub core_seconds_left: Magnitude,
}

impl Outlook {
    /// Supposes that the rest goes as fast as the part that is done. `None` if nothing is done.
    pub fn at_same_pace(share_done: f64, core_seconds: f64) -> Option<Self> {
        let core_seconds_left = || (core_seconds * (1.0 / share_done - 1.0)).into();
        (share_done > 0.0).then(|| Self { share_done, core_seconds_left: core_seconds_left() })
    }
}

/// What a job would cost, forecast from a short trial on this machine.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The name of the method.
    pub method: String,
    /// How many units the job would have.
    pub units: Magnitude,
    /// The time that one core would need.
    pub core_seconds: Magnitude,
    /// The least and the most that it is likely to be, from a method that can tell.
    pub core_seconds_range: Option<[Magnitude; 2]>,
    /// For a method that trades memory for time: some sizes of unit in bytes, each with its time.
    pub by_unit_memory: Vec<(u64, Magnitude)>,
    /// The memory that each thread would need.
    pub memory_bytes: f64,
    /// What the forecast rests on, in words.
    pub basis: String,
}

/// What the plan of a sweep rests on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timed {
    Whole,
    Slices(u64),
}

impl Plan {
    /// The time and its basis, from each probe's estimate of the whole.
    pub(crate) fn of_probes(seconds: impl Iterator<Item = f64>, timed: Timed) -> Self {
        let (seconds, error) = mean_and_error(seconds);
        let (least_spread, basis) = match timed {
            Timed::Whole => (LEAST_SPREAD, "a trial counted it all".into()),
            Timed::Slices(0) => {
                (ROUGHNESS, "the model alone, since no slice was quick enough to time".into())
            }
            Timed::Slices(slices) => (
                LEAST_SPREAD,
                format!("extrapolated from {}, timed on this machine", counted(slices, "sampled slice")),
            ),
        };
        let spread = least_spread.max(1.0 + 2.0 * error);
        Self {
            core_seconds: seconds.into(),
            core_seconds_range: Some([(seconds / spread).into(), (seconds * spread).into()]),
            basis,
            ..Self::default()
        }
    }
}

/// The mean, and its standard error as a share of it. One value says nothing of its error.
pub(crate) fn mean_and_error(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let values: Vec<f64> = values.collect();
    let (count, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
    let squares: f64 = values.iter().map(|value| (value / mean - 1.0) * (value / mean - 1.0)).sum();
    (mean, if count > 1.0 && mean > 0.0 { (squares / (count * (count - 1.0))).sqrt() } else { 0.0 })
}

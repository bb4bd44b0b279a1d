//! Forecasts a job by *probes*. Each follows random answers down the tree of cuts to a slice that
//! fits, and sweeps it. A slice's time over the chance of meeting it estimates the time of all.

use std::time::{Duration, Instant};

use super::kernel::CoverSweeps;
use crate::forecast::{Timed, mean_and_error};
use crate::toolkit::Random;
use crate::{Crew, Plan};

const LONGEST_TIMED_SECONDS: f64 = 10.0;

struct Probe {
    seconds: f64,
    units: f64,
    is_timed: bool,
}

/// `None` if it is cancelled.
pub(super) fn plan(sweeps: &CoverSweeps, time: Duration, crew: Crew<'_>) -> Option<Plan> {
    let deadline = Instant::now() + time;
    let mut probes = vec![probe(sweeps, 0, deadline, crew)?];
    while !sweeps.fits(&sweeps.whole) && Instant::now() < deadline {
        let next = probe(sweeps, probes.len() as u64, deadline, crew)?;
        // One that the deadline cut short knows less than the others.
        probes.extend(next.is_timed.then_some(next));
    }
    let timed = match probes[0].is_timed {
        true if sweeps.fits(&sweeps.whole) => Timed::Whole,
        true => Timed::Slices(probes.len() as u64),
        false => Timed::Slices(0),
    };
    Some(Plan {
        units: mean_and_error(probes.iter().map(|probe| probe.units)).0.into(),
        memory_bytes: sweeps.most_bytes as f64,
        ..Plan::of_probes(probes.iter().map(|probe| probe.seconds), timed)
    })
}

fn probe(sweeps: &CoverSweeps, number: u64, deadline: Instant, crew: Crew<'_>) -> Option<Probe> {
    let (mut slice, mut random) = (sweeps.whole.clone(), Random::new([number, 0, 0]));
    let (mut probe, mut is_unit) = (Probe { seconds: 0.0, units: 0.0, is_timed: true }, true);
    loop {
        let (began, weight) = (Instant::now(), 1.0 / slice.approach.share);
        probe.units += if is_unit { weight } else { 0.0 };
        is_unit &= sweeps.is_cut_into_units(&slice);
        let model_seconds = sweeps.price(&slice) * 1e-9;
        if began >= deadline || sweeps.fits(&slice) && model_seconds > LONGEST_TIMED_SECONDS {
            return Some(Probe { seconds: probe.seconds + weight * model_seconds, is_timed: false, ..probe });
        }
        let parts = match sweeps.fits(&slice) {
            true => sweeps.count(slice.clone(), crew).map(|_| Vec::new())?,
            false => slice.parts(&[sweeps.best_split(&slice, crew)?]),
        };
        probe.seconds += weight * began.elapsed().as_secs_f64();
        let Some(part) = slice.random_part(parts, &mut random) else { return Some(probe) };
        slice = part;
    }
}

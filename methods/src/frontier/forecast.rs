//! Forecasts a job of engine 2 by sampling its slices.
//!
//! Each *probe* follows random answers down the tree of cuts, and notes each slice on the way with
//! one over its probability as a weight. For any memory, the first slice of a probe that fits, times
//! its weight, estimates the model's time for all. Each probe ends by sweeping a slice that takes a
//! second or two, which turns the model's time and memory into this machine's.

use std::time::{Duration, Instant};

use super::kernel::Sweeps;
use super::kernel::slicer::{Cost, LAYERS_HELD, Slicer, Trial};
use super::pace::Pace;
use crate::flags::UNIT_MEMORY;
use crate::forecast::{Timed, mean_and_error};
use crate::slicing::units::Slice;
use crate::summary::numbers::grouped;
use crate::toolkit::Random;
use crate::{Crew, Plan, Unsupported, UnsupportedKind, with_stop_flag};

/// The sizes of unit that a plan compares.
const USUAL_UNIT_BYTES: [u64; 5] = [256 << 20, 1 << 30, 4 << 30, 16 << 30, 64 << 30];
/// A probe anneals less than a real cut does.
const PROBE_EFFORT: f64 = 0.5;
/// The first timed slice takes this share of the time by the model, and the later ones this share in fact.
const FIRST_SLICE_SHARE: f64 = 0.05;
const SLICE_SHARE: f64 = 0.15;
/// A timed slice takes no more memory than a small machine has.
const MOST_TRIAL_BYTES: u64 = 1 << 30;
/// Cuts are made for this many stretches of a sweep at little cost. Each further one about doubles the work.
const CHEAP_STRETCHES: usize = 4;
const MOST_STRETCHES: usize = 16;
/// A real job may take this many times its forecast. docs/results.md has the measurements.
const OVERRUN: f64 = 2.0;
const OVERRUN_OF_MANY_UNITS: f64 = 10.0;
const MANY_UNITS: f64 = 100.0;

/// A slice on a probe's way.
struct Visit {
    slice: Slice,
    cost: Cost,
    weight: f64,
}

/// Sums over the timed slices, real and by the model.
#[derive(Default)]
struct Timings {
    slices: u64,
    pace: Pace,
    bytes: [f64; 2],
}

impl Timings {
    /// Real memory as a multiple of the model's.
    fn memory_scale(&self) -> f64 {
        let [real, model] = self.bytes;
        if model > 0.0 { real / model } else { 1.0 }
    }

    /// `largest_layer` is `None` if the sweep was given up.
    fn add(&mut self, cost: &Cost, seconds: f64, largest_layer: Option<f64>) {
        self.pace.add(cost.nanoseconds * 1e-9, seconds, largest_layer.is_some());
        if let Some(bytes) = largest_layer {
            self.slices += 1;
            self.bytes = [self.bytes[0] + bytes, self.bytes[1] + cost.largest_layer];
        }
    }

    fn seconds(&self, nanoseconds: f64) -> f64 {
        self.pace.seconds(nanoseconds * 1e-9)
    }

    fn needed_bytes(&self, cost: &Cost) -> f64 {
        LAYERS_HELD * cost.largest_layer * self.memory_scale()
    }
}

struct Prober<'a> {
    slicer: &'a Slicer,
    unit_bytes: u64,
    time: Duration,
    deadline: Instant,
    crew: Crew<'a>,
    timings: Timings,
    probes: Vec<Vec<Visit>>,
}

/// Whether the whole count seems to fit in one unit. It refuses a long board that does not, whose
/// slices would never end.
pub(super) fn fits_one_unit(sweeps: &Sweeps, crew: Crew<'_>) -> Result<bool, Unsupported> {
    let (slicer, whole, most_bytes) = (&sweeps.slicers[0], &sweeps.wholes[0], sweeps.most_bytes);
    let cost = slicer.cost(whole).unwrap_or_default();
    // Only on a long board does a wrong guess cost enough to be worth the unit's own trial.
    let is_long = cost.stretches_over(0.0) > MOST_STRETCHES;
    let scale = match is_long.then(|| slicer.trial_if_in_doubt(whole, &cost, most_bytes, crew)) {
        Some(Trial::Counted(_)) => return Ok(true),
        Some(Trial::Scale(scale)) => scale,
        None => 1.0,
    };
    let stretches = cost.stretches_over(most_bytes as f64 / (LAYERS_HELD * scale));
    if stretches > MOST_STRETCHES && !crew.is_cancelled() {
        let mebibytes = (LAYERS_HELD * scale * cost.largest_layer / f64::from(1 << 20)).ceil();
        let text = format!(
            "this board is too long to be cut into slices, and needs about {} MiB in one piece (forecast); give it \
             more memory, or estimate the number",
            grouped(mebibytes as u64)
        );
        return Err(Unsupported::new(UnsupportedKind::Setting, text).about(UNIT_MEMORY.name));
    }
    Ok(stretches == 0)
}

/// Takes about `time`. Also returns the number of timed slices, or `None` if one sweep counted it all.
pub(super) fn plan(sweeps: &Sweeps, unit_bytes: u64, time: Duration, crew: Crew<'_>) -> (Plan, Option<u64>) {
    let (slicer, whole) = (&sweeps.slicers[0], &sweeps.wholes[0]);
    let deadline = Instant::now() + time;
    let mut prober =
        Prober { slicer, unit_bytes, time, deadline, crew, timings: Timings::default(), probes: Vec::new() };
    let mut is_all_counted = false;
    while prober.probes.is_empty() || !is_all_counted && Instant::now() < deadline && !crew.is_cancelled() {
        is_all_counted = prober.probe(whole);
    }
    // The symmetric solutions cost far less, and are taken at the model's word.
    let all_terms = if whole.approach.share > 0.0 { 1.0 / whole.approach.share } else { 1.0 };
    let seconds = prober.probes.iter().map(|probe| all_terms * prober.seconds(probe, unit_bytes));
    let needed_bytes = prober.timings.needed_bytes(&prober.probes[0][0].cost);
    let with_memory = |bytes: u64| {
        (
            bytes,
            mean_and_error(prober.probes.iter().map(|probe| all_terms * prober.seconds(probe, bytes)))
                .0
                .into(),
        )
    };
    // More memory than the whole count needs buys nothing.
    let useful_sizes =
        1 + USUAL_UNIT_BYTES.iter().take_while(|&&bytes| (bytes as f64) < needed_bytes).count();
    let units = mean_and_error(prober.probes.iter().map(|probe| prober.units(probe))).0;
    let slices = prober.timings.slices;
    let plan = Plan {
        units: (units + (sweeps.wholes.len() - 1) as f64).into(),
        by_unit_memory: USUAL_UNIT_BYTES
            .into_iter()
            .take(useful_sizes)
            .filter(|_| useful_sizes > 1)
            .map(with_memory)
            .collect(),
        memory_bytes: needed_bytes.min(unit_bytes as f64),
        ..Plan::of_probes(seconds, if is_all_counted { Timed::Whole } else { Timed::Slices(slices) })
    };
    (with_room_for_cutting(plan), (!is_all_counted).then_some(slices))
}

/// Probes leave out the work of cutting, and the sweeps that run out of memory. Both only add time.
fn with_room_for_cutting(mut plan: Plan) -> Plan {
    let overrun = if plan.units > MANY_UNITS.into() { OVERRUN_OF_MANY_UNITS } else { OVERRUN };
    let least_top = plan.core_seconds * overrun.into();
    plan.core_seconds_range =
        plan.core_seconds_range.map(|[low, high]| [low, if high > least_top { high } else { least_top }]);
    plan
}

impl Prober<'_> {
    /// Returns whether it counted the whole in one slice that fits a unit.
    fn probe(&mut self, whole: &Slice) -> bool {
        let mut random = Random::new([self.probes.len() as u64, 0, 0]);
        let (mut slice, mut weight, mut visits) = (whole.clone(), 1.0, Vec::new());
        let smallest_bytes = self.unit_bytes.min(USUAL_UNIT_BYTES[0]) as f64;
        let share = if self.timings.slices == 0 { FIRST_SLICE_SHARE } else { SLICE_SHARE };
        let mut is_timed = false;
        loop {
            let cost = self.slicer.cost(&slice).unwrap_or_default();
            let is_quick = self.timings.seconds(cost.nanoseconds) <= share * self.time.as_secs_f64();
            if !is_timed && is_quick {
                is_timed = self.time_sweep(&slice, &cost);
            }
            let is_last = is_timed && self.timings.needed_bytes(&cost) <= smallest_bytes
                || Instant::now() >= self.deadline;
            let scale = self.timings.memory_scale();
            let parts = (!is_last)
                .then(|| self.slicer.parts(&slice, self.unit_bytes, scale, PROBE_EFFORT, self.crew))
                .flatten();
            let part = parts.and_then(|parts| slice.random_part(parts, &mut random));
            let odds = part.as_ref().map(|part| slice.approach.share / part.approach.share);
            visits.push(Visit { slice, cost, weight });
            let Some((part, odds)) = part.zip(odds) else { break };
            (slice, weight) = (part, weight * odds);
        }
        let is_all_counted = visits.len() == 1 && (is_timed || visits[0].cost.nanoseconds == 0.0);
        // A probe that the deadline cut short knows less than the others.
        if self.probes.is_empty() || is_timed {
            self.probes.push(visits);
        }
        is_all_counted
    }

    /// False if the slice turns out too large, or too slow.
    fn time_sweep(&mut self, slice: &Slice, cost: &Cost) -> bool {
        let (began, patience, crew) = (Instant::now(), self.time / 2, self.crew);
        let swept = with_stop_flag(
            || crew.is_cancelled() || began.elapsed() > patience,
            |stop| self.slicer.sweep_whole(slice, self.unit_bytes.min(MOST_TRIAL_BYTES), Crew::alone(stop)),
        );
        let largest_layer = swept.map(|swept| swept.largest_layer as f64);
        self.timings.add(cost, began.elapsed().as_secs_f64(), largest_layer);
        largest_layer.is_some() || cost.nanoseconds == 0.0
    }

    /// The first slice that fits, or else the last.
    fn first_to_fit<'a>(&self, probe: &'a [Visit], unit_bytes: u64) -> &'a [Visit] {
        let fits = probe.iter().position(|visit| self.timings.needed_bytes(&visit.cost) <= unit_bytes as f64);
        &probe[..fits.map_or(probe.len(), |index| index + 1)]
    }

    fn seconds(&self, probe: &[Visit], unit_bytes: u64) -> f64 {
        let Some(Visit { slice, cost, weight }) = self.first_to_fit(probe, unit_bytes).last() else {
            return 0.0;
        };
        let nanoseconds = match self.timings.needed_bytes(cost) <= unit_bytes as f64 {
            true => cost.nanoseconds,
            false => {
                let scale = self.timings.memory_scale();
                let stretches = cost.stretches_over(unit_bytes as f64 / (LAYERS_HELD * scale));
                let doublings = stretches.saturating_sub(CHEAP_STRETCHES).min(MOST_STRETCHES);
                self.slicer.price(slice, unit_bytes, scale) * f64::from(1 << doublings)
            }
        };
        weight * self.timings.seconds(nanoseconds)
    }

    /// Every slice on the way stands for as many units as its weight.
    fn units(&self, probe: &[Visit]) -> f64 {
        let visits = self.first_to_fit(probe, self.unit_bytes);
        let uncut =
            visits.last().map_or(1.0, |last| self.timings.needed_bytes(&last.cost) / self.unit_bytes as f64);
        visits.iter().map(|visit| visit.weight).sum::<f64>() * uncut.max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn costing(seconds: f64) -> Cost {
        let mut cost = Cost::default();
        cost.nanoseconds = seconds * 1e9;
        cost
    }

    #[test]
    fn a_sweep_that_was_given_up_can_only_raise_the_forecast() {
        let mut timings = Timings::default();
        timings.add(&costing(1.0), 2.0, Some(1e6));
        timings.add(&costing(3.0), 0.1, None);
        assert_eq!(timings.seconds(1e9).round(), 2.0);
        timings.add(&costing(1.0), 6.0, None);
        assert_eq!((timings.seconds(1e9).round(), timings.slices), (4.0, 1));
    }

    #[test]
    fn the_range_of_a_job_of_many_units_reaches_further_up() {
        let range = |units: f64| {
            let plan = Plan { units: units.into(), ..Plan::of_probes([15.0].into_iter(), Timed::Slices(8)) };
            with_room_for_cutting(plan).core_seconds_range.unwrap().map(|end| end.to_f64())
        };
        assert_eq!(range(39.0), [10.0, 30.0]);
        assert_eq!(range(333.0), [10.0, 150.0]);
    }
}

//! Forecasts of long jobs from real units. Each *probe* runs the units on one random way down the
//! tree of cuts. A unit's time over the chance of meeting it is an unbiased estimate of the whole.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::sync::atomic::AtomicBool;

use leapcount_methods::{Crew, Job, Method, MethodKind, Tuning, Unit, UnitKey, covers, frontier, prepare};
use leapcount_puzzle::Puzzle;

use crate::measure::{Peers, line, median, seconds};

/// Probes go on until they have met this many different slices.
const SLICES: usize = 20;
static GO_ON: AtomicBool = AtomicBool::new(false);

struct Finished {
    seconds: f64,
    work: u64,
    parts: Vec<Unit>,
}

pub(crate) fn nine_by_nine(unit_memory: &str, peers: &Peers) {
    forecast(&frontier::METHOD, 9, unit_memory, peers.seed);
}

pub(crate) fn covers(peers: &Peers) {
    let slices = forecast(&covers::METHOD, 10, "256M", peers.seed);
    let states: f64 = slices.iter().map(|slice| slice.work as f64).sum();
    let rate = states / slices.iter().map(|slice| slice.seconds).sum::<f64>();
    let copied = copied_words_a_second();
    line("states a second", format!("{rate:.1e}"));
    line(
        "8-byte words copied in memory a second",
        format!("{copied:.1e}, or {:.1} for each state", copied / rate),
    );
}

/// In a block as large as a layer.
fn copied_words_a_second() -> f64 {
    let (source, mut target) = (vec![1u64; 16 << 20], vec![2u64; 16 << 20]);
    let copy = |_| seconds(|| black_box(&mut target).copy_from_slice(black_box(&source)));
    source.len() as f64 / median((0..21).map(copy).collect())
}

/// Returns the slices that it timed.
fn forecast(method: &MethodKind, side: usize, unit_memory: &str, seed: u64) -> Vec<Finished> {
    let (puzzle, mut tuning) = (Puzzle::rectangle(side, side).unwrap(), Tuning::default());
    tuning.set("unit-memory", unit_memory);
    let job = Job::choose(method, &puzzle, &tuning, Crew::alone(&GO_ON)).unwrap();
    let method = prepare(&job).unwrap();
    let (mut random, mut finished, mut hours) = (fastrand::Rng::with_seed(seed), BTreeMap::new(), Vec::new());
    let is_slice = |unit: &Finished| unit.work > 0;
    while finished.values().filter(|unit| is_slice(unit)).count() < SLICES {
        let own = probe(method.as_ref(), &mut random, &mut finished) / 3600.0;
        hours.push(own);
        let slices = finished.values().filter(|unit| is_slice(unit)).count();
        line(&format!("probe {}", hours.len()), format!("{own:.1} core-hours; {slices} slices so far"));
    }
    let probes = hours.len() as f64;
    let mean = hours.iter().sum::<f64>() / probes;
    let variance = hours.iter().map(|own| (own - mean).powi(2)).sum::<f64>() / (probes - 1.0);
    let slices = Vec::from_iter(finished.into_values().filter(is_slice));
    line(
        &format!("{side}x{side} by {} with {unit_memory} units, forecast", job.method_name()),
        format!("{mean:.1} ± {:.1} core-hours, from {} slices", (variance / probes).sqrt(), slices.len()),
    );
    slices
}

/// `finished` keeps the units that have been run, since probes share the top of the tree.
fn probe(method: &dyn Method, random: &mut fastrand::Rng, finished: &mut BTreeMap<UnitKey, Finished>) -> f64 {
    let (mut units, mut chance, mut total) = (method.roots(), 1.0, 0.0);
    loop {
        // The shares themselves would give the least variance, but would meet only the longest slices.
        let shares: Vec<f64> = units.iter().map(|unit| method.share(unit).unwrap().sqrt()).collect();
        let sum: f64 = shares.iter().sum();
        let mut left = random.f64() * sum;
        let passes = |share: &f64| {
            left -= share;
            left < 0.0
        };
        let Some(index) = shares.iter().position(passes) else { return total };
        let unit = &units[index];
        let own = finished.entry(unit.key.clone()).or_insert_with(|| {
            let mut finding = Default::default();
            let seconds = seconds(|| finding = method.run(unit, &GO_ON).unwrap().finding);
            Finished { seconds, work: finding.work, parts: method.split(unit, &finding) }
        });
        chance *= shares[index] / sum;
        total += own.seconds / chance;
        units = own.parts.clone();
    }
}

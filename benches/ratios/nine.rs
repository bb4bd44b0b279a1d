//! A forecast for exact 9×9 from real slices. Each *probe* runs the units on one random way down the
//! tree of cuts. A unit's time over the chance of meeting it is an unbiased estimate of the whole.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use leapcount_methods::{Crew, Job, Method, Tuning, Unit, UnitKey, frontier, prepare};
use leapcount_puzzle::{Board, Grid, Puzzle};

use crate::measure::{line, seconds};

/// Probes go on until they have met this many different slices.
const SLICES: usize = 20;
static GO_ON: AtomicBool = AtomicBool::new(false);

/// Each unit's seconds and parts are kept, since probes share the top of the tree.
type Finished = BTreeMap<UnitKey, (f64, Vec<Unit>)>;

pub(crate) fn forecast(unit_memory: &str) {
    let grid = Grid::rectangle(9, 9, "3,0+2,2".parse().unwrap()).unwrap();
    let puzzle = Puzzle::new(Board::Grid(grid), Vec::new(), false).unwrap();
    let mut tuning = Tuning::default();
    tuning.set("unit-memory", unit_memory);
    let job = Job::choose(&frontier::METHOD, &puzzle, &tuning, Crew::alone(&GO_ON)).unwrap();
    let method = prepare(&job).unwrap();
    let (mut random, mut finished, mut hours) = (fastrand::Rng::with_seed(1), Finished::new(), Vec::new());
    let slices = |finished: &Finished| finished.values().filter(|(_, parts)| parts.is_empty()).count();
    while slices(&finished) < SLICES {
        hours.push(probe(method.as_ref(), &mut random, &mut finished) / 3600.0);
        let latest = format!("{:.1} core-hours; {} slices so far", hours[hours.len() - 1], slices(&finished));
        line(&format!("probe {}", hours.len()), latest);
    }
    let probes = hours.len() as f64;
    let mean = hours.iter().sum::<f64>() / probes;
    let variance = hours.iter().map(|own| (own - mean).powi(2)).sum::<f64>() / (probes - 1.0);
    line(
        &format!("9x9 with {unit_memory} units, forecast"),
        format!("{mean:.1} ± {:.1} core-hours, from {SLICES} slices", (variance / probes).sqrt()),
    );
}

fn probe(method: &dyn Method, random: &mut fastrand::Rng, finished: &mut Finished) -> f64 {
    let (mut units, mut chance, mut total) = (method.roots(), 1.0, 0.0);
    loop {
        let shares: Vec<f64> = units.iter().map(|unit| method.share(unit).unwrap()).collect();
        let sum: f64 = shares.iter().sum();
        let mut left = random.f64() * sum;
        let passes = |share: &f64| {
            left -= share;
            left < 0.0
        };
        let Some(index) = shares.iter().position(passes) else { return total };
        let unit = &units[index];
        let (time, parts) = finished.entry(unit.key.clone()).or_insert_with(|| {
            let mut parts = Vec::new();
            (seconds(|| parts = method.split(unit, &method.run(unit, &GO_ON).unwrap().finding)), parts)
        });
        chance *= shares[index] / sum;
        total += *time / chance;
        units = parts.clone();
    }
}

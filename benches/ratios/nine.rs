//! A forecast for exact 9×9 from real slices. Each *probe* runs the units on one random way down the
//! tree of cuts. A unit's time over the chance of meeting it is an unbiased estimate of the whole.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use leapcount_methods::{Crew, Job, Method, Tuning, Unit, UnitKey, frontier, prepare};
use leapcount_puzzle::{Board, Grid, Puzzle};

use crate::measure::{Peers, line, seconds};

const PROBES: usize = 24;
const UNIT_BYTES: u64 = 1 << 30;
static GO_ON: AtomicBool = AtomicBool::new(false);

pub(crate) fn forecast(_: &Peers) {
    let grid = Grid::rectangle(9, 9, "3,0+2,2".parse().unwrap()).unwrap();
    let puzzle = Puzzle::new(Board::Grid(grid), Vec::new(), false).unwrap();
    let mut tuning = Tuning::default();
    tuning.set("unit-memory", UNIT_BYTES);
    let job = Job::choose(&frontier::METHOD, &puzzle, &tuning, Crew::alone(&GO_ON)).unwrap();
    let method = prepare(&job).unwrap();
    let (mut random, mut finished) = (fastrand::Rng::with_seed(1), BTreeMap::new());
    let hours: Vec<f64> =
        (0..PROBES).map(|_| probe(method.as_ref(), &mut random, &mut finished) / 3600.0).collect();
    let mean = hours.iter().sum::<f64>() / PROBES as f64;
    let variance = hours.iter().map(|own| (own - mean).powi(2)).sum::<f64>() / (PROBES - 1) as f64;
    let slices = finished.values().filter(|(_, parts)| parts.is_empty()).count();
    line(
        "9x9 with 1G units, forecast",
        format!("{mean:.1} ± {:.1} core-hours, from {slices} slices", (variance / PROBES as f64).sqrt()),
    );
}

/// `finished` keeps each unit's seconds and parts, since probes share the top of the tree.
fn probe(
    method: &dyn Method,
    random: &mut fastrand::Rng,
    finished: &mut BTreeMap<UnitKey, (f64, Vec<Unit>)>,
) -> f64 {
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

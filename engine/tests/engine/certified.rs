//! Certified intervals miss no more often than their risk, even for a user who stops at the worst moment.

use std::ops::ControlFlow;

use leapcount_engine::{Crew, Options};
use leapcount_methods::{
    Job, JobResult, Knowledge, MethodKind, Standing, Summary, Totals, Tuning, estimate, loops, prepare,
    run_watched,
};
use leapcount_shared::Puzzle;

use crate::puzzles::{GO_ON, rectangle};

const RISK: f64 = 0.1;
const SEEDS: u64 = 1000;

fn job(method: &MethodKind, puzzle: &Puzzle, settings: &[(&str, &str)]) -> Job {
    let mut tuning = Tuning::default();
    settings.iter().for_each(|(name, value)| tuning.set(name, value));
    Job::choose(method, puzzle, &tuning, Crew::alone(GO_ON)).unwrap()
}

/// What is known after each batch.
fn moments(job: &Job, covers: &Summary) -> Vec<Knowledge> {
    let (mut known, unknown) = (Vec::new(), Totals::unknown());
    let note = |Standing { totals, summary, .. }: &Standing| {
        let results = [(&unknown, covers), (totals, summary)].map(|(totals, summary)| JobResult {
            totals,
            summary,
            is_confirmed: true,
        });
        known.push(Knowledge::of(job.puzzle(), &results, RISK));
        ControlFlow::Continue(())
    };
    run_watched(job.settings(), job.puzzle(), Crew::alone(GO_ON), note).unwrap();
    known
}

/// Of so many seeds, how many intervals ever miss, and how many come within `near` of the count at
/// each end, as a share of it.
fn misses_and_near_ends(
    side: usize,
    solutions: f64,
    sampler: &str,
    samples: u64,
    seeds: u64,
    near: f64,
) -> [u64; 3] {
    let puzzle = rectangle(side, side, "3,0+2,2", false);
    let covers = Options::new().count_covers(&puzzle).unwrap();
    let mut tally = [0; 3];
    for seed in 0..seeds {
        let [seed, samples, batch] = [seed, samples, samples / 8].map(|number| number.to_string());
        let settings =
            [("seed", &*seed), ("samples", &samples), ("unit-samples", &batch), ("sampler", sampler)];
        let [below, above] = [&estimate::METHOD, &loops::METHOD]
            .map(|method| moments(&job(method, &puzzle, &settings), covers.summary()));
        let highest =
            below.iter().map(|known| known.certified_at_least.unwrap().to_f64()).fold(0.0, f64::max);
        let lowest =
            above.iter().map(|known| known.certified_at_most.unwrap().to_f64()).fold(f64::MAX, f64::min);
        let events = [
            highest > solutions || lowest < solutions,
            highest > solutions * (1.0 - near),
            lowest < solutions * (1.0 + near),
        ];
        tally.iter_mut().zip(events).for_each(|(count, event)| *count += u64::from(event));
    }
    tally
}

/// On this board, the walk's few successes weigh up to thousands of times the mean.
#[test]
fn over_a_thousand_seeds_few_intervals_of_a_poor_sampler_ever_miss() {
    let [misses, near_below, _] = misses_and_near_ends(6, 8_250_272.0, "walk", 768, SEEDS, 0.9);
    assert!(misses as f64 <= RISK * SEEDS as f64 && near_below >= 100, "{misses} missed, {near_below} near");
}

/// Both ends mostly come within 10%, so a bias of that size would show.
fn assert_that_few_narrow_intervals_miss(seeds: u64) {
    let tally @ [misses, below, above] = misses_and_near_ends(5, 12_400.0, "beliefs-2", 1 << 15, seeds, 0.1);
    println!("of {seeds} seeds, missed and near each end: {tally:?}");
    assert!(misses as f64 <= RISK * seeds as f64 && below.min(above) > seeds * 2 / 3);
}

#[test]
fn few_narrow_intervals_ever_miss() {
    assert_that_few_narrow_intervals_miss(60);
}

#[test]
#[ignore = "slow: cargo test --release -p leapcount-engine -- --ignored"]
fn over_a_thousand_seeds_few_narrow_intervals_ever_miss() {
    assert_that_few_narrow_intervals_miss(SEEDS);
}

#[test]
fn batches_that_were_confirmed_one_by_one_give_no_estimate() {
    let settings = [("samples", "3200"), ("unit-samples", "16")];
    let method = prepare(&job(&estimate::METHOD, &Puzzle::default(), &settings)).unwrap();
    let pooled = |batches: &mut dyn Iterator<Item = u64>| {
        let mut confirmed = method.part_merger();
        for unit in batches.map(estimate::units::batch_unit) {
            confirmed.add(&unit, &method.run(&unit, GO_ON).unwrap().finding);
        }
        confirmed.totals_so_far().estimate().unwrap().moments.samples
    };
    assert_eq!(pooled(&mut [0, 1, 7, 90].into_iter()), 0);
    assert_eq!(pooled(&mut (0..100).rev()), 64 * 16);
}

#[test]
fn a_lower_bound_above_an_upper_one_is_a_contradiction() {
    let [small, large] = [5, 6].map(|side| rectangle(side, side, "3,0+2,2", false));
    let total = |puzzle: &Puzzle| {
        let job = job(&leapcount_methods::frontier::METHOD, puzzle, &[]);
        run_watched(job.settings(), puzzle, Crew::alone(GO_ON), |_| ControlFlow::Continue(())).unwrap().0
    };
    let (covers, unknown) = (Options::new().count_covers(&small).unwrap(), Totals::unknown());
    let is_contradictory = |Standing { totals, summary, .. }: Standing| {
        let results = [(&unknown, covers.summary()), (&totals, &summary)]
            .map(|(totals, summary)| JobResult { totals, summary, is_confirmed: true });
        Knowledge::of(&small, &results, RISK).is_contradictory()
    };
    assert_eq!([total(&small), total(&large)].map(is_contradictory), [false, true]);
}

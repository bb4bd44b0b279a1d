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

#[test]
fn over_a_thousand_seeds_few_intervals_ever_miss() {
    // On this board, the walk's few successes weigh up to thousands of times the mean.
    for (side, solutions, sampler, least_useful) in
        [(5, 12_400.0, "beliefs-2", 900), (6, 8_250_272.0, "walk", 100)]
    {
        let puzzle = rectangle(side, side, "3,0+2,2", false);
        let covers = Options::new().count_covers(&puzzle).unwrap();
        let (mut misses, mut useful) = (0, 0);
        for seed in 0..SEEDS {
            let seed = seed.to_string();
            let settings =
                [("seed", seed.as_str()), ("samples", "768"), ("unit-samples", "96"), ("sampler", sampler)];
            let [below, above] = [&estimate::METHOD, &loops::METHOD]
                .map(|method| moments(&job(method, &puzzle, &settings), covers.summary()));
            let highest =
                below.iter().map(|known| known.certified_at_least.unwrap().to_f64()).fold(0.0, f64::max);
            let lowest =
                above.iter().map(|known| known.certified_at_most.unwrap().to_f64()).fold(f64::MAX, f64::min);
            misses += usize::from(highest > solutions || lowest < solutions);
            useful += usize::from(highest > solutions / 10.0);
        }
        assert!(
            misses as f64 <= RISK * SEEDS as f64 && useful >= least_useful,
            "{sampler}: {misses} missed, {useful} useful"
        );
    }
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

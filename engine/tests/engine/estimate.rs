use fastrand::Rng;
use leapcount_engine::{estimate_settings, naive, prepare};
use leapcount_ledger::Tiling;
use leapcount_shared::estimate::{Estimate, EstimateSettings, Moments, SamplerName, batch_unit};
use leapcount_shared::{Job, MethodSettings, Puzzle};

use crate::puzzles::{GO_ON, graph, random_puzzle, rectangle, totals};

fn settings(
    puzzle: &Puzzle,
    sampler: Option<SamplerName>,
    samples: u64,
    unit_samples: u64,
) -> MethodSettings {
    MethodSettings::Estimate(EstimateSettings {
        samples: Some(samples),
        unit_samples,
        ..estimate_settings(puzzle, sampler, 5)
    })
}

fn estimate(puzzle: &Puzzle, sampler: Option<SamplerName>, samples: u64) -> Estimate {
    totals(puzzle, settings(puzzle, sampler, samples, 1000)).estimate().unwrap()
}

#[test]
fn both_samplers_agree_with_the_naive_counter() {
    for sampler in [None, Some(SamplerName::Walk)] {
        let mut scores = Vec::new();
        for seed in 0..500 {
            let puzzle = random_puzzle(&mut Rng::with_seed(seed));
            let exact = naive::solutions(&puzzle).len() as f64;
            let estimate = estimate(&puzzle, sampler, 20_001);
            assert_eq!(estimate.mean().is_some(), exact > 0.0, "seed {seed}: {puzzle:?}");
            if let Some((mean, error)) = estimate.mean().zip(estimate.relative_error()) {
                let score = (mean.to_f64() / exact - 1.0) / error;
                assert!(score.abs() < 4.5, "seed {seed}: {score} standard errors off; {puzzle:?}");
                scores.push(score);
            }
        }
        let bias = scores.iter().sum::<f64>() / (scores.len() as f64).sqrt();
        assert!(scores.len() > 200 && bias.abs() < 3.5, "{bias} over {}", scores.len());
    }
}

#[test]
fn an_estimate_can_pass_the_range_of_a_double() {
    let edges: Vec<_> = (0..200).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    let puzzle = Puzzle::new(graph(&edges, 200), Vec::new(), false).unwrap();
    let log_factorial: f64 = (1..=200).map(|factor| f64::from(factor).log10()).sum();
    for sampler in [SamplerName::Beliefs, SamplerName::Walk] {
        let mean = estimate(&puzzle, Some(sampler), 3000).mean().unwrap();
        assert!(
            (mean.log10() - log_factorial).abs() < 0.1 && mean.to_f64().is_infinite(),
            "{sampler:?}: {}",
            mean.log10()
        );
    }
}

#[test]
fn only_an_unbroken_run_of_batches_is_pooled_and_none_may_be_dropped() {
    let puzzle = rectangle(5, 5, "3,0+2,2", false);
    let job = Job::new(puzzle.clone(), settings(&puzzle, None, 9000 * 16, 16));
    let method = prepare(&job).unwrap();
    let finding = |batch| method.run(&batch_unit(batch), GO_ON).unwrap().finding;
    let mut merger = method.merger();
    let pooled = [2, 0, 3, 1].map(|batch| {
        merger.add(&batch_unit(batch), &finding(batch));
        merger.totals_so_far().estimate().unwrap().moments.samples
    });
    assert_eq!(pooled, [0, 16, 16, 64]);
    for (dropped, tiles) in [(9000, true), (0, false), (4100, false), (8999, false)] {
        let mut tiling = Tiling::new(&job);
        let added = (0..9000)
            .filter(|&batch| batch != dropped)
            .try_for_each(|batch| tiling.add(&batch_unit(batch), Some(&finding(batch))));
        assert_eq!(added.and_then(|()| tiling.finish()).is_ok(), tiles, "without {dropped}");
    }
}

#[test]
fn impossible_sums_are_rejected() {
    let puzzle = Puzzle::default();
    let method = prepare(&Job::new(puzzle.clone(), settings(&puzzle, None, 640, 320))).unwrap();
    let mut outcome = method.run(&batch_unit(1), GO_ON).unwrap();
    assert_eq!(method.check(&batch_unit(1), &outcome), Ok(()));
    let honest = Moments::of(&outcome.finding).unwrap();
    for forged in [
        Moments { samples: 319, ..honest },
        Moments { sum: honest.sum * 9.0.into(), ..honest },
        Moments { squares: f64::NAN.into(), ..honest },
    ] {
        outcome.finding = forged.to_finding();
        assert!(method.check(&batch_unit(1), &outcome).is_err(), "{forged:?}");
    }
}

use fastrand::Rng;
use leapcount_engine::{Estimation, Options, estimate_settings, naive, prepare};
use leapcount_ledger::Tiling;
use leapcount_shared::estimate::{EstimateSettings, Moments, batch_unit};
use leapcount_shared::{Board, Grid, Job, MethodSettings, Puzzle};

use crate::puzzles::{GO_ON, graph, random_puzzle, rectangle};

fn settings(puzzle: &Puzzle, samples: u64, unit_samples: u64) -> MethodSettings {
    MethodSettings::Estimate(EstimateSettings {
        samples: Some(samples),
        unit_samples,
        ..estimate_settings(puzzle, None, 5)
    })
}

fn estimate(puzzle: &Puzzle, sampler: &str, samples: u64) -> Option<Estimation> {
    let options = Options::new().threads(1).seed(5).samples(samples).setting("unit-samples", 1000);
    options.setting("sampler", sampler).estimate(puzzle).ok()
}

#[test]
fn the_samplers_agree_with_the_naive_counter() {
    // These puzzles are too small to be resampled, so the two `beliefs` differ only in their odds.
    for sampler in ["beliefs-2", "walk"] {
        let mut scores = Vec::new();
        for seed in 0..500 {
            let puzzle = random_puzzle(&mut Rng::with_seed(seed));
            let exact = naive::solutions(&puzzle).len() as f64;
            let Some(estimate) = estimate(&puzzle, sampler, 20_001) else { continue };
            assert_eq!(estimate.solutions().is_some(), exact > 0.0, "seed {seed}: {puzzle:?}");
            if let Some((mean, error)) = estimate.solutions().zip(estimate.relative_error()) {
                let score = (mean.to_f64() / exact - 1.0) / error;
                assert!(score.abs() < 4.5, "seed {seed}: {score} standard errors off; {puzzle:?}");
                scores.push(score);
            }
        }
        let bias = scores.iter().sum::<f64>() / (scores.len() as f64).sqrt();
        assert!(scores.len() > 120 && bias.abs() < 3.5, "{bias} over {}", scores.len());
    }
}

/// With 35 to 80 cells, these are resampled one to three times, and most run their tail twice.
#[test]
fn resampling_agrees_with_the_sweep_on_random_shapes() {
    let mut scores = Vec::new();
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let shape: Vec<Vec<bool>> =
            (0..rng.usize(10..21)).map(|_| (0..4).map(|_| rng.u8(..25) > 0).collect()).collect();
        let moves = rng.choice(["king", "wazir+2,0", "wazir+knight", "wazir"]).unwrap().parse().unwrap();
        let puzzle =
            Puzzle::new(Board::Grid(Grid::shaped(&shape, moves).unwrap()), Vec::new(), rng.bool()).unwrap();
        let options = Options::new().threads(1).method("frontier");
        let exact: f64 = options.count(&puzzle).unwrap().solutions().to_string().parse().unwrap();
        for sampler in ["beliefs-2", "beliefs"].into_iter().take(1 + usize::from(seed < 10)) {
            let estimate = estimate(&puzzle, sampler, 20_001).unwrap();
            assert!(exact > 0.0 || estimate.solutions().is_none(), "seed {seed}");
            if let Some(mean) = estimate.solutions().filter(|_| estimate.warning().is_none()) {
                scores.push((mean.to_f64() / exact - 1.0) / estimate.relative_error().unwrap());
            }
        }
    }
    let bias = scores.iter().sum::<f64>() / (scores.len() as f64).sqrt();
    assert!(
        scores.len() > 35 && bias.abs() < 3.5 && scores.iter().all(|score| score.abs() < 4.5),
        "{scores:?}"
    );
}

#[test]
fn an_estimate_can_pass_the_range_of_a_double() {
    let edges: Vec<_> = (0..200).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
    let puzzle = Puzzle::new(graph(&edges, 200), Vec::new(), false).unwrap();
    let log_factorial: f64 = (1..=200).map(|factor| f64::from(factor).log10()).sum();
    for sampler in ["beliefs-2", "walk"] {
        let mean = estimate(&puzzle, sampler, 1500).unwrap().solutions().unwrap();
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
    let job = Job::new(puzzle.clone(), settings(&puzzle, 9000 * 16, 16));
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
    let method = prepare(&Job::new(puzzle.clone(), settings(&puzzle, 640, 320))).unwrap();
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

#[test]
fn a_job_of_the_second_sampler_shows_released_programs_the_first() {
    let options = Options::new().method("estimate").seed(5).samples(640).setting("unit-samples", 320);
    let job_of =
        |sampler| options.clone().setting("sampler", sampler).jobs(&Puzzle::default()).unwrap().remove(0);
    let (first, second) = (job_of("beliefs"), job_of("beliefs-2"));
    assert_eq!(first, Job::new(Puzzle::default(), settings(&Puzzle::default(), 640, 320)));
    assert_eq!(second.method(), first.method());
    assert_eq!(
        [first, second].map(|job| (job.settings().engine(), job.has_later_settings())),
        [(1, false), (2, true)]
    );
}

use std::ops::{Range, RangeInclusive};

use serde_json::Value;

use crate::support::{Place, data, has_null, number, present};

fn score(result: &Value, exact: f64) -> f64 {
    (result["estimate"].as_f64().unwrap() - exact) / result["std_error"].as_f64().unwrap()
}

fn check_coverage(seeds: Range<u32>, share: RangeInclusive<f64>) {
    let place = Place::new();
    std::fs::copy(data("inputs/hopido.shape"), place.path("shape")).unwrap();
    place.json("run --shape shape --db db --listen 127.0.0.1:0");
    let path = place.json("samples --db db")["samples"][0]["path"].take();
    let mut clues = vec![vec![".".to_owned(); 7]; 6];
    for number in [1, 14] {
        let [row, column] = [0, 1].map(|axis| path[number - 1][axis].as_u64().unwrap() as usize - 1);
        clues[row][column] = number.to_string();
    }
    place.write("clues", clues.iter().map(|row| row.join(" ") + "\n").collect::<String>());
    let clued = "--shape shape --clues clues";
    let clued_count = place.json(&format!("count {clued}"))["solutions"].as_str().unwrap().parse().unwrap();
    let knights = 13_267_364_410_532.0 * 128.0;
    for (puzzle, exact) in [
        ("6x6", 8_250_272.0),
        ("7x7", 8_642_871_600.0),
        (clued, clued_count),
        ("8x8 --moves knight --closed", knights),
    ] {
        let covers = |seed: &u32| {
            score(&place.json(&format!("estimate {puzzle} --samples 20000 --seed {seed}")), exact).abs()
                <= 1.96
        };
        let covered = seeds.clone().filter(covers).count() as f64 / seeds.len() as f64;
        println!("{puzzle}: {covered}");
        assert!(share.contains(&covered), "{puzzle}: {covered}");
    }
}

#[test]
fn the_interval_covers_the_known_count() {
    check_coverage(0..30, 0.8..=1.0);
}

#[test]
#[ignore = "slow: cargo test --release -- --ignored"]
fn the_interval_covers_the_known_count_95_times_in_100() {
    check_coverage(0..400, 0.92..=0.98);
}

#[test]
#[ignore = "slow: cargo test --release -- --ignored"]
fn a_sharp_estimate_lies_near_the_known_count() {
    for (puzzle, exact) in [("7x8", 2_320_308_724_328.0), ("8x8 --moves knight", 19_591_828_170_979_904.0)] {
        let result = Place::new().json(&format!("estimate {puzzle} --precision 0.05% --seed 1"));
        println!("{puzzle}: {result}, {:.2} standard errors off", score(&result, exact));
        assert!(score(&result, exact).abs() < 4.0 && number(&result["relative_error"]) < 0.0005);
    }
}

/// Stored jobs name their sampler, so these bits must never change.
#[test]
fn the_bits_depend_on_neither_threads_nor_cluster_nor_release() {
    let place = Place::new();
    for (sampler, estimate) in [
        ("beliefs", 7.114539259660437e28),
        ("beliefs-2", 6.963518917892432e28),
        ("walk", 5.418821166806395e28),
    ] {
        let job = format!("--sampler {sampler} --samples 20001 --seed 7 --unit-samples 1024");
        let alone = place.json(&format!("estimate {job} --threads 1"));
        assert_eq!(place.json(&format!("estimate {job} --threads 3")), alone);
        let shared = place
            .json(&format!("run 10x10 --method estimate {job} --db {sampler} --listen 127.0.0.1:0"))["jobs"]
            [0]
        .take();
        for field in ["estimate", "std_error", "samples", "seed"] {
            assert_eq!(present(&shared[field]), &alone[field], "{field} by {sampler}");
        }
        assert_eq!((&alone["estimate"], &alone["samples"]), (&estimate.into(), &20001.into()));
    }
}

#[test]
fn a_timed_run_can_be_repeated_and_a_precision_is_met() {
    let place = Place::new();
    let timed = place.json("estimate 7x7 --time 0.2s");
    assert_eq!(place.json(&format!("estimate 7x7 --samples {}", timed["samples"])), timed);
    let error = place.json("estimate 6x6 --precision 0.4%")["relative_error"].as_f64().unwrap();
    assert!((0.003..0.004).contains(&error), "{error}");
}

#[test]
fn an_estimate_sharpens_across_restarts() {
    let place = Place::new();
    let run = "run 8x8 --method estimate --unit-samples 2048 --time 1s --listen 127.0.0.1:0";
    let [first, second] = [1, 2].map(|_| place.json(run)["jobs"][0].take());
    assert!(number(&first["samples"]) < number(&second["samples"]));
    assert!(number(&first["std_error"]) > number(&second["std_error"]));
}

#[test]
fn a_weak_estimate_says_so() {
    let place = Place::new();
    let none = place.run("estimate 4x4 --samples 1000").out;
    assert!(none.contains("none was found") && !none.contains("about"), "{none}");
    assert!(has_null(&place.json("estimate 4x4 --precision 1% --unit-samples 16"), "estimate"));
    assert!(place.run("estimate --sampler walk --samples 3000").out.contains("a few samples carry most"));
    let huge = place.json("estimate 32x32 --samples 2000");
    assert!(has_null(&huge, "estimate") && huge["log10_estimate"].as_f64() > Some(308.0));
    place.run("estimate 6x6 --unit-samples 1e9 --time 1s").fails(2, &["too large to stop on time"]);
    place.run("estimate 200x200").fails(2, &["40000 cells", "at most 10000"]);
    place.run("estimate --time 1s --samples 5").fails(2, &["cannot be used with"]);
}

#[test]
fn a_count_that_cannot_finish_is_refused_with_a_forecast() {
    let place = Place::new();
    place
        .run("count 10x10 --method dfs --unit-nodes 1000000")
        .fails(2, &["years", "leapcount estimate", "--force"]);
    let plan = place.json("plan 10x10 --method dfs");
    assert!(plan["units"].as_f64() > Some(1e16) && plan["core_seconds"].as_f64() > Some(1e18), "{plan}");
    assert_eq!(place.json("plan 5x5 --method dfs")["basis"], "a trial counted it all");
}

#[test]
fn the_range_of_a_sweep_leaves_room_for_twice_its_forecast() {
    let plan = Place::new().json("plan 6x6 --method frontier");
    let [forecast, high] = ["core_seconds", "core_seconds_high"].map(|key| number(&plan[key]));
    assert!(high / forecast > 1.99, "{plan}");
}

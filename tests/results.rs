//! The ledgers in `results/` are valid, agree with independent estimates, and say what docs/results.md says.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::{LEAPCOUNT, Place, number};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const MOST_BYTES: u64 = 20_000_000;
const MOST_RELATIVE_ERROR: f64 = 0.0002;
const MOST_STANDARD_ERRORS: f64 = 4.0;
const MOST_CERTIFIED_WIDTH: f64 = 0.002;
/// A longer job is checked by `verify --recompute 2%`, which is too slow for a test.
const LONG_JOB_SECONDS: f64 = 2.0 * 3600.0;

/// What `leapcount verify results/*` says of each file.
static LEDGERS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let files = fs::read_dir(Path::new(ROOT).join("results")).unwrap().map(|entry| entry.unwrap().path());
    let files = Vec::from_iter(files);
    assert!(files.iter().map(|file| file.metadata().unwrap().len()).sum::<u64>() < MOST_BYTES);
    let place = Place::new();
    let ended = place.launch(Command::new(LEAPCOUNT).arg("verify").args(&files), "--json").ends();
    assert_eq!((ended.code, ended.out.lines().count()), (Some(0), files.len()), "{ended:?}");
    ended.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
});

fn all(list: &str) -> impl Iterator<Item = &Value> {
    LEDGERS.iter().flat_map(move |ledger| ledger[list].as_array().unwrap())
}

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// A number of solutions or of numbered covers, and the finished jobs that gave it.
struct Count {
    value: &'static str,
    jobs: Vec<&'static Value>,
}

fn finished_counts() -> Vec<Count> {
    let mut counts = BTreeMap::new();
    for job in all("jobs").filter(|job| job["state"] == "done") {
        let Some(value) = job["solutions"].as_str().or(job["at_most"].as_str()) else { continue };
        let subject = (job["puzzle"].as_str(), job["method"] == "covers");
        let count = counts.entry(subject).or_insert(Count { value, jobs: Vec::new() });
        assert_eq!(count.value, value, "{job}");
        count.jobs.push(job);
    }
    assert!(!counts.is_empty());
    counts.into_values().collect()
}

fn nonzero_counts() -> impl Iterator<Item = Count> {
    finished_counts().into_iter().filter(|count| count.value != "0")
}

#[test]
fn no_answer_has_a_warning() {
    assert_eq!(all("answers").find(|answer| !answer["warning"].is_null()), None);
}

#[test]
fn each_finished_job_names_the_version_that_computed_it() {
    for job in all("jobs").filter(|job| job["state"] == "done" && job["units_done"] != 0) {
        assert!(job["versions"].as_array().unwrap().iter().any(|version| version != "unknown"), "{job}");
    }
}

#[test]
fn each_short_count_was_computed_in_two_ways() {
    for Count { jobs, .. } in finished_counts() {
        let is_long = number(&jobs[0]["core_seconds"]) > LONG_JOB_SECONDS;
        assert!(is_long || jobs.iter().any(|other| other["root"] != jobs[0]["root"]), "{}", jobs[0]);
    }
}

#[test]
fn the_certified_range_is_narrow_and_is_published_rounded_outwards() {
    let answer = all("answers").find(|answer| answer["puzzle"] == "10x10").unwrap();
    let [low, high, risk] =
        ["certified_at_least", "certified_at_most", "risk"].map(|key| number(&answer[key]));
    assert!(high / low - 1.0 <= MOST_CERTIFIED_WIDTH && risk <= 1e-9, "{answer}");
    for end in [(low / 1e24).floor(), (high / 1e24).ceil()] {
        let end = format!("{:.4} × 10^28", end / 1e4);
        assert!(page("README.md").contains(&end) && page("docs/results.md").contains(&end), "{end}");
    }
    for job in all("jobs").filter(|job| job["puzzle"] == "10x10") {
        assert!(page("docs/results.md").contains(job["root"].as_str().unwrap()), "{job}");
    }
}

#[test]
fn each_count_and_lower_bound_stands_in_the_manual_with_its_root() {
    let page = page("docs/results.md").replace(',', "");
    let counts = nonzero_counts().map(|count| (count.value, count.jobs[0]));
    let bounds = all("jobs").filter(|job| job["method"] == "bound");
    for (value, job) in counts.chain(bounds.map(|job| (job["at_least"].as_str().unwrap(), job))) {
        assert!(page.contains(value) && page.contains(job["root"].as_str().unwrap()), "{job}");
    }
}

#[test]
fn each_finished_count_lies_within_four_standard_errors_of_a_sharp_estimate() {
    for Count { value, jobs } in nonzero_counts() {
        let job = jobs[0];
        let [sampler, mean, error] = match job["method"].as_str().unwrap() {
            "covers" => ["loops", "all_covers", "all_covers_relative_error"],
            _ => ["estimate", "estimate", "relative_error"],
        };
        let estimate =
            all("jobs").find(|other| other["puzzle"] == job["puzzle"] && other["method"] == sampler);
        let estimate = estimate.unwrap_or_else(|| panic!("no estimate checks {job}"));
        let (ratio, error) =
            (number(&estimate[mean]) / value.parse::<f64>().unwrap(), number(&estimate[error]));
        assert!(
            error <= MOST_RELATIVE_ERROR && (ratio - 1.0).abs() <= MOST_STANDARD_ERRORS * error,
            "{job} {estimate}"
        );
    }
}

//! `data/release-0.1.0/campaign` holds what the release's bare `run` stored in twelve seconds, and
//! the ledger that it exported from that. It is never made again.

use std::collections::BTreeSet;

use serde_json::Value;

use super::listing::place;
use crate::support::eventually;

/// The value under `kind` in each line that has one.
fn entries(ledger: &str, kind: &str) -> Vec<Value> {
    ledger
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).unwrap().get(kind).cloned())
        .collect()
}

fn job_texts(ledger: &str) -> Vec<String> {
    entries(ledger, "job").iter().map(|job| job["text"].as_str().unwrap().to_owned()).collect()
}

/// The time that a unit took tells the stored outcome from one that was computed again.
fn outcomes(ledger: &str) -> BTreeSet<(String, u64)> {
    let units = entries(ledger, "unit");
    let outcomes = units.iter().flat_map(|unit| unit["outcomes"].as_array().unwrap());
    outcomes
        .map(|outcome| (outcome["checksum"].as_str().unwrap().into(), outcome["micros"].as_u64().unwrap()))
        .collect()
}

#[test]
fn the_readmes_first_command_resumes_the_releases_database() {
    let place = place().with_fixture("release-0.1.0/campaign");
    let before = std::fs::read_to_string(place.path("ledger")).unwrap();
    assert_eq!((job_texts(&before).len(), outcomes(&before).len()), (3, 9));

    let run = place.start("run --threads 1 --listen 127.0.0.1:0");
    let status = format!("status --coordinator {}", run.url());
    let units_done = |job: &Value| job["units_done"].as_u64().unwrap() as usize;
    eventually("another unit is done", || {
        let done: usize = place.json(&status)["jobs"].as_array().unwrap().iter().map(units_done).sum();
        (done > outcomes(&before).len()).then_some(())
    });
    run.signal("INT");
    assert_eq!(run.ends().code, Some(75));

    let after = place.succeeds("export --db leapcount-db/10x10 --out -").out;
    assert_eq!(job_texts(&after), job_texts(&before));
    assert!(outcomes(&after).is_superset(&outcomes(&before)), "a stored outcome was lost or computed again");
    place.write("resumed", after);
    assert_eq!(place.json("verify resumed")["valid"], true);
}

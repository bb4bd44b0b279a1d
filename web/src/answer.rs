//! What all the jobs on one puzzle say together about its number of solutions.

use leapcount_report::text::interval;
use leapcount_shared::{JobState, JobStatus, Totals};
use num_bigint::BigUint;
use serde_json::{Value, json};

/// For the puzzle of the first job that is not cancelled.
pub(crate) fn answer(jobs: &[JobStatus]) -> Option<Value> {
    let puzzle = jobs.iter().min_by_key(|job| job.state == JobState::Cancelled)?.job.puzzle();
    let jobs = || jobs.iter().filter(|job| job.job.puzzle() == puzzle);
    let estimate =
        jobs().filter_map(|job| job.totals.estimate()).max_by_key(|estimate| estimate.moments.samples);
    let estimate = estimate.and_then(|estimate| {
        let [middle, low, high] = interval(&estimate)?;
        Some(json!({ "middle": middle, "low": low, "high": high, "log10": estimate.mean()?.log10(), "samples": estimate.moments.samples }))
    });
    let is_exact = |job: &&JobStatus| match &job.totals {
        Totals::Bound(bound) => bound.is_exact(),
        totals => totals.exact().is_some(),
    };
    let exact = jobs()
        .filter(is_exact)
        .max_by_key(|job| (job.state == JobState::Done, job.totals.counted()))
        .map(|job| {
            let [solutions, confirmed] =
                [&job.totals, &job.confirmed].map(|totals| totals.counted().map(BigUint::to_string));
            json!({ "solutions": solutions, "confirmed": confirmed, "is_total": job.state == JobState::Done })
        });
    let proven = jobs().filter_map(|job| job.confirmed.counted()).max().map(BigUint::to_string);
    let computed = jobs().filter_map(|job| job.totals.counted()).max().map(BigUint::to_string);
    Some(
        json!({ "puzzle": puzzle.to_string(), "estimate": estimate, "exact": exact, "proven": proven, "computed": computed }),
    )
}

//! An estimate in words and as fields.

use leapcount_puzzle::Puzzle;
use serde::Serialize;

use super::certified::{DEFAULT_RISK, at_least};
use super::totals::Estimate;
use crate::summary::numbers::{counted, grouped, percent, rounded_down, with_interval};
use crate::summary::{Evidence, number};
use crate::{Magnitude, Summary};

/// Standard errors on each side of a 95% interval.
const SPREAD: f64 = 1.96;

#[derive(Serialize)]
struct Fields {
    estimate: Option<f64>,
    std_error: Option<f64>,
    #[serde(flatten)]
    claims: Claims,
    seed: u64,
    warning: Option<&'static str>,
    certified_at_least: Option<f64>,
    risk: f64,
}

#[derive(Clone, Copy, Serialize)]
struct Claims {
    log10_estimate: Option<f64>,
    relative_error: Option<f64>,
    samples: u64,
}

pub(crate) fn of(estimate: &Estimate, puzzle: &Puzzle) -> Summary {
    of_pool(estimate, None, puzzle, DEFAULT_RISK)
}

/// A job's summary again, with a certified lower bound that is wrong with probability at most `risk`.
pub fn at_risk(estimate: &Estimate, usual: &Summary, puzzle: &Puzzle, risk: f64) -> Summary {
    of_pool(estimate, usual.evidence().longest_sum, puzzle, risk)
}

pub(super) fn of_pool(estimate: &Estimate, longest_sum: Option<u64>, puzzle: &Puzzle, risk: f64) -> Summary {
    let certified = at_least(&estimate.moments, longest_sum, puzzle.cell_count(), risk);
    let (mean, relative_error) = (estimate.mean(), estimate.relative_error());
    let claims = Claims {
        log10_estimate: mean.map(Magnitude::log10),
        relative_error,
        samples: estimate.moments.samples,
    };
    let plain_mean = mean.and_then(number);
    let std_error = mean.zip(relative_error).and_then(|(mean, error)| number(mean * error.into()));
    let evidence = Evidence { longest_sum, ..Evidence::default() };
    in_words(estimate, certified, risk).with_evidence(evidence).with_claims(claims).with_fields(Fields {
        estimate: plain_mean,
        std_error: plain_mean.and(std_error),
        claims,
        seed: estimate.seed,
        warning: warning(estimate),
        certified_at_least: number(certified).filter(|_| estimate.moments.samples > 0),
        risk,
    })
}

fn in_words(estimate: &Estimate, certified: Magnitude, risk: f64) -> Summary {
    let samples = estimate.moments.samples;
    let summary = match interval(estimate).zip(estimate.relative_error()) {
        Some(([middle, low, high], error)) => {
            Summary::new(format!("about {middle} solutions (95% interval {low} to {high})"))
                .with_row("solutions", format!("about {middle} (estimate)"))
                .with_row("95% interval", format!("{low} to {high}"))
                .with_row("standard error", percent(error))
                .with_row("certified", format!("at least {} (risk {risk:e})", rounded_down(certified)))
        }
        None if samples == 0 => Summary::new("no samples yet"),
        None => Summary::new(format!("no solution found in {}", counted(samples, "sample"))),
    };
    let summary = summary.with_row("samples", format!("{}, from seed {}", grouped(samples), estimate.seed));
    match warning(estimate) {
        Some(warning) => summary.with_row("warning", warning),
        None => summary,
    }
}

/// The estimate, and the ends of its 95% interval.
pub fn interval(estimate: &Estimate) -> Option<[String; 3]> {
    Some(with_interval(estimate.mean()?, SPREAD * estimate.relative_error()?))
}

/// Why the estimate or its error should not be trusted, if there is a reason.
pub fn warning(estimate: &Estimate) -> Option<&'static str> {
    if estimate.is_heavy_tailed() {
        Some(
            "a few samples carry most of the weight, so the error may be far larger than shown; take more samples",
        )
    } else if estimate.mean().is_none() && estimate.moments.samples > 0 {
        Some("no sample reached a solution: none was found, which does not prove that none exists")
    } else {
        None
    }
}

//! Adds the openings up, and says so.

use leapcount_methods::summary::numbers::{counted, grouped};
use leapcount_methods::{Finding, Merger, Summary, Totals, Unit};
use leapcount_shared::Puzzle;
use num_bigint::BigUint;
use serde_json::json;

#[derive(Default)]
pub(super) struct Sum(BigUint);

impl Merger for Sum {
    fn add(&mut self, _: &Unit, finding: &Finding) {
        self.0 += &finding.count;
    }

    fn summary(&self, _: &Puzzle, _: &Totals, is_done: bool) -> Summary {
        let fields = json!({ "openings": self.0.to_string() });
        Summary::new(counted(&self.0, "opening"))
            .with_row("openings", grouped(&self.0) + if is_done { " (exact)" } else { " so far" })
            .with_fields(&fields)
            .with_claims(&fields)
    }
}

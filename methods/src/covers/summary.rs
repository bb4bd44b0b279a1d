//! Adds up the covers, and gives them in words and as fields.

use leapcount_puzzle::Puzzle;
use num_bigint::BigUint;
use serde::Serialize;

use crate::summary::Evidence;
use crate::summary::numbers::{counted, grouped};
use crate::{Finding, Merger, Summary, Totals, Unit};

pub(super) struct CoverSum {
    covers: BigUint,
    numberings: u32,
}

/// A part of the covers bounds nothing, so the first two are null until the job is done.
#[derive(Serialize)]
struct Fields {
    covers: Option<String>,
    at_most: Option<String>,
    covers_so_far: String,
}

impl CoverSum {
    pub(super) fn new(numberings: u32) -> Self {
        Self { covers: BigUint::ZERO, numberings }
    }
}

impl Merger for CoverSum {
    fn add(&mut self, _: &Unit, finding: &Finding) {
        self.covers += &finding.count;
    }

    fn summary(&self, _: &Puzzle, _: &Totals, is_done: bool) -> Summary {
        let (covers, at_most) = (&self.covers, &self.covers * self.numberings);
        let fields = Fields {
            covers: is_done.then(|| covers.to_string()),
            at_most: is_done.then(|| at_most.to_string()),
            covers_so_far: covers.to_string(),
        };
        let summary = match is_done {
            true => Summary::new(format!("at most {}", counted(&at_most, "solution")))
                .with_row("covers", format!("{} (exact)", grouped(covers)))
                .with_row("solutions", format!("at most {} (proven)", grouped(&at_most))),
            false => Summary::new(format!("{} so far", counted(covers, "cover"))).with_row(
                "covers so far",
                format!("{} (exact for the finished units; not the total)", grouped(covers)),
            ),
        };
        let evidence = Evidence { at_most: fields.at_most.clone(), ..Evidence::default() };
        summary.with_fields(&fields).with_claims(&fields).with_evidence(evidence)
    }
}

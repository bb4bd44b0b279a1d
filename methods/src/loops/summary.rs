//! Pools the batches, and gives them in words and as fields.

use leapcount_puzzle::Puzzle;
use serde::Serialize;

use super::units::CoverMoments;
use crate::estimate::kernel::Pool;
use crate::estimate::{Estimate, interval};
use crate::summary::Evidence;
use crate::summary::number;
use crate::summary::numbers::{counted, grouped, percent};
use crate::{Finding, Inconsistent, Magnitude, Merger, Summary, Totals, Unit};

pub(super) struct CoverPools {
    all: Pool,
    with_loops: Pool,
}

/// Both are in solutions, like the covers' `at_most`.
#[derive(Serialize)]
struct Fields {
    all_covers: Option<f64>,
    all_covers_relative_error: Option<f64>,
    with_loops: Option<f64>,
    seed: u64,
}

#[derive(Serialize)]
struct Claims {
    log10_with_loops: Option<f64>,
    relative_error: Option<f64>,
    samples: u64,
}

impl CoverPools {
    pub(super) fn of(pool: impl Fn() -> Pool) -> Self {
        Self { all: pool(), with_loops: pool() }
    }
}

fn read(finding: &Finding) -> CoverMoments {
    CoverMoments::of(finding).expect("the outcome was checked")
}

impl Merger for CoverPools {
    fn add(&mut self, unit: &Unit, finding: &Finding) {
        let CoverMoments { all, with_loops } = read(finding);
        self.all.add(unit, &all.to_finding());
        self.with_loops.add(unit, &with_loops.to_finding());
    }

    fn is_surprising(&self, finding: &Finding) -> bool {
        self.with_loops.is_surprising(&read(finding).with_loops.to_finding())
    }

    fn final_totals(&self) -> Result<Totals, Inconsistent> {
        self.all.final_totals().map(|_| Totals::unknown())
    }

    fn summary(&self, _: &Puzzle, _: &Totals, _: bool) -> Summary {
        let (all, with_loops) = (self.all.estimate(), self.with_loops.estimate());
        let samples = all.moments.samples;
        let claims = Claims {
            log10_with_loops: with_loops.mean().map(Magnitude::log10),
            relative_error: with_loops.relative_error(),
            samples,
        };
        let fields = Fields {
            all_covers: all.mean().and_then(number),
            all_covers_relative_error: all.relative_error(),
            with_loops: with_loops.mean().and_then(number),
            seed: all.seed,
        };
        in_words(&all, &with_loops)
            .with_row("samples", format!("{}, from seed {}", grouped(samples), all.seed))
            .with_fields(fields)
            .with_fields(&claims)
            .with_claims(claims)
            .with_evidence(Evidence {
                non_solutions: Some(with_loops.moments),
                covers: Some(all.moments),
                longest_sum: Some(self.all.longest_sum()),
                at_most: None,
            })
    }
}

fn in_words(all: &Estimate, with_loops: &Estimate) -> Summary {
    let (Some(mean), Some([middle, ..])) = (all.mean(), interval(all)) else {
        return Summary::new(match all.moments.samples {
            0 => "no samples yet".into(),
            samples => format!("no cover found in {}", counted(samples, "sample")),
        });
    };
    let share = percent((with_loops.mean().unwrap_or_default() / mean).to_f64());
    Summary::new(format!("about {share} of the covers have a spare loop"))
        .with_row("numbered covers", format!("about {middle} (estimate)"))
        .with_row("with a spare loop", format!("about {share} of them (estimate)"))
}

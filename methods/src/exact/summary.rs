//! An exact count in words and as fields.

use leapcount_puzzle::Puzzle;
use num_bigint::BigUint;
use serde::Serialize;

use super::totals::ExactTotals;
use crate::Summary;
use crate::summary::numbers::{counted, grouped};

#[derive(Serialize)]
struct Fields {
    solutions: String,
    up_to_symmetry: Option<String>,
    canonical: Option<String>,
    canonical_at_least: String,
    /// Left out for an open puzzle, and null until a closed one is done.
    #[serde(skip_serializing_if = "Option::is_none")]
    cycles: Option<Option<String>>,
    directed: Option<String>,
    undirected: Option<String>,
}

#[derive(Serialize)]
struct Claims {
    solutions: String,
    canonical: Option<String>,
}

pub(crate) fn of(totals: &ExactTotals, puzzle: &Puzzle) -> Summary {
    let digits = |count: &Option<BigUint>| count.as_ref().map(BigUint::to_string);
    let routes = totals.up_to_symmetry.is_some().then(|| routes(totals, puzzle));
    let (directed, undirected) = routes.unzip();
    in_words(totals)
        .with_fields(Fields {
            solutions: totals.solutions.to_string(),
            up_to_symmetry: digits(&totals.up_to_symmetry),
            canonical: digits(&totals.canonical),
            canonical_at_least: totals.canonical_at_least.to_string(),
            cycles: puzzle.is_closed().then(|| digits(&totals.cycles)),
            directed: digits(&directed),
            undirected: digits(&undirected),
        })
        .with_claims(Claims { solutions: totals.solutions.to_string(), canonical: digits(&totals.canonical) })
}

/// The solutions as paths or cycles with a direction, and as sets of moves. Tables count one of these.
fn routes(ExactTotals { solutions, cycles, .. }: &ExactTotals, puzzle: &Puzzle) -> (BigUint, BigUint) {
    let (length, clues) = (puzzle.cell_count(), puzzle.clues());
    let is_reversible = length > 1 && clues.iter().all(|clue| 2 * clue.position() + 1 == length);
    match cycles {
        Some(cycles) if clues.is_empty() => (solutions / length, cycles.clone()),
        Some(cycles) => (solutions.clone(), cycles.clone()),
        None => (solutions.clone(), solutions >> u8::from(is_reversible)),
    }
}

fn in_words(totals: &ExactTotals) -> Summary {
    let (headline, solutions) = (counted(&totals.solutions, "solution"), grouped(&totals.solutions));
    if totals.up_to_symmetry.is_none() {
        return Summary::new(headline + " so far")
            .with_row("solutions so far", solutions + " (exact for the finished units; not the total)")
            .with_row("canonical", format!("at least {}", grouped(&totals.canonical_at_least)));
    }
    let mut summary = Summary::new(headline).with_row("solutions", solutions + " (exact)");
    for (label, classes) in [
        ("up to symmetry", &totals.up_to_symmetry),
        ("canonical", &totals.canonical),
        ("cycles", &totals.cycles),
    ] {
        if let Some(classes) = classes {
            summary = summary.with_row(label, grouped(classes));
        }
    }
    if totals.canonical.is_none() {
        let least = grouped(&totals.canonical_at_least);
        return summary.with_row(
            "canonical",
            format!("at least {least}; the symmetric solutions are too costly to count"),
        );
    }
    summary
}

//! Lists solutions by their ranks in a sweep. Some narrow puzzles hide their few solutions, or their
//! lack of any, from a search: a contradiction shows only once a cycle has gone all the way round.

use std::ops::ControlFlow;

use leapcount_methods::draws::Ranking;
use leapcount_methods::{Crew, Error};
use leapcount_puzzle::{Path, Puzzle};
use num_bigint::BigUint;

use super::limit::{Ending, Limit};

const RANKS_AT_ONCE: usize = 64;

/// `None`, with nothing shown, unless the model says that a sweep takes at most `most_seconds`.
pub(super) fn visit_all(
    puzzle: &Puzzle,
    most_seconds: f64,
    limit: Limit<'_>,
    mut visit: impl FnMut(Path) -> ControlFlow<()>,
) -> Result<Option<Ending>, Error> {
    limit.as_flag(|flag| {
        let crew = Crew::alone(flag);
        let Some(mut ranking) = Ranking::new(puzzle, 1, most_seconds, crew) else { return Ok(None) };
        let (total, mut has_shown) = (ranking.total(), false);
        let mut ranks = std::iter::successors(Some(BigUint::ZERO), |rank| Some(rank + 1u32))
            .take_while(|rank| *rank < total)
            .peekable();
        while ranks.peek().is_some() {
            let next: Vec<BigUint> = ranks.by_ref().take(RANKS_AT_ONCE).collect();
            let paths = match ranking.solutions(&next, crew) {
                Ok(Some(paths)) => paths,
                // The search could only take over by showing the same solutions again.
                Ok(None) | Err(Error::Cancelled) => return Ok(has_shown.then_some(Ending::OutOfTime)),
                Err(fault) => return Err(fault),
            };
            has_shown = true;
            if paths.into_iter().try_for_each(&mut visit).is_break() {
                return Ok(Some(Ending::Stopped));
            }
        }
        Ok(Some(Ending::Exhausted))
    })
}

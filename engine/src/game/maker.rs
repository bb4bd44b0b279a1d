//! Makes clue puzzles with exactly one solution and no clue to spare.

use leapcount_shared::{Cell, Clue, Puzzle};

use crate::random::Random;
use crate::solve::solve_without;
use crate::{Answer, Limit, Unsupported};

/// Clues that only `solution` keeps, among them the puzzle's own. `None` if the time runs out.
///
/// A clue goes if no solution differs at it. One that must stay is needed all the more once others
/// have gone, so a single pass leaves none to spare.
pub fn make_clues(
    puzzle: &Puzzle,
    solution: &[Cell],
    seed: u64,
    limit: Limit<'_>,
) -> Result<Option<Vec<Clue>>, Unsupported> {
    let mut clues: Vec<Clue> =
        solution.iter().zip(1..).map(|(&cell, number)| Clue { number, cell }).collect();
    let mut random = Random::new([seed, 2, 0]);
    let mut untried: Vec<(Clue, usize)> = clues
        .iter()
        .filter(|clue| !puzzle.clues().contains(clue))
        .map(|&clue| (clue, random.below(1 << 10)))
        .collect();
    // Short gaps go first: even gaps are quicker to prove, and kinder to solve by hand.
    let cost = |clues: &[Clue], (clue, luck): (Clue, usize)| {
        let index = clues.partition_point(|other| *other < clue);
        let before = index
            .checked_sub(1)
            .map_or(-i64::from(clues[clues.len().min(2) - 1].number), |before| clues[before].number.into());
        let after =
            clues.get(index + 1).map_or(2 * solution.len() as i64 + 2 - before, |after| after.number.into());
        (after - before) * 512 + luck as i64
    };
    while let Some(next) = (0..untried.len()).min_by_key(|&index| cost(&clues, untried[index])) {
        let (clue, _) = untried.swap_remove(next);
        let fewer: Vec<Clue> = clues.iter().copied().filter(|&other| other != clue).collect();
        let trial = puzzle.with_clues(fewer.clone()).expect("they are from one solution");
        match solve_without(&trial, Some(clue), seed, limit)? {
            Answer::Impossible => clues = fewer,
            Answer::Solved(_) => {}
            Answer::Unknown => return Ok(None),
        }
    }
    Ok(Some(clues))
}

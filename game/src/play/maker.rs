//! Makes clue puzzles with exactly one solution and no clue to spare.

use leapcount_methods::Unsupported;
use leapcount_methods::toolkit::Random;
use leapcount_puzzle::{Cell, Clue, Puzzle};

use crate::solve::{Answer, Limit, solve_without};

/// The clues of a new puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Made {
    /// Only one solution keeps them. The puzzle's own are among them.
    pub clues: Vec<Clue>,
    /// False if the time or `fewest` ended the work first.
    pub is_minimal: bool,
}

/// Takes clues away from a whole `solution` while it stays the only one, but keeps at least `fewest`.
///
/// A clue goes if no solution differs at it. One that must stay is needed all the more once others
/// have gone, so a single pass leaves none to spare.
pub fn make_clues(
    puzzle: &Puzzle,
    solution: &[Cell],
    fewest: usize,
    seed: u64,
    limit: Limit<'_>,
) -> Result<Made, Unsupported> {
    let mut clues: Vec<Clue> =
        solution.iter().zip(1..).map(|(&cell, number)| Clue { number, cell }).collect();
    let mut random = Random::new([seed, 2, 0]);
    let mut untried: Vec<Clue> =
        clues.iter().filter(|clue| !puzzle.clues().contains(clue)).copied().collect();
    while !untried.is_empty() && clues.len() > fewest {
        let clue = untried.swap_remove(random.below(untried.len()));
        let fewer: Vec<Clue> = clues.iter().copied().filter(|&other| other != clue).collect();
        let trial = puzzle.with_clues(fewer.clone()).expect("they are from one solution");
        match solve_without(&trial, Some(clue), seed, limit)? {
            Answer::Impossible => clues = fewer,
            Answer::Solved(_) => {}
            Answer::Unknown => return Ok(Made { clues, is_minimal: false }),
        }
    }
    Ok(Made { clues, is_minimal: untried.is_empty() })
}

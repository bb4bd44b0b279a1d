//! Makes the clue puzzles for a printed sheet.

use std::time::Duration;

use leapcount_methods::{Crew, Unsupported};
use leapcount_puzzle::{Clue, Path, Puzzle};

use crate::play::make_clues;
use crate::solve::{Answer, Limit, solve};

/// Why a sheet has no puzzles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotMade {
    Impossible,
    /// One of them took too long, or the work was cancelled.
    Unfinished,
    Unsupported(Unsupported),
}

/// `count` puzzles, and at least one. Each has its clues, of which none is spare, and its one
/// solution. They depend on the seed, and not on the number of threads.
pub fn make_puzzles(
    puzzle: &Puzzle,
    count: u32,
    seed: u64,
    time_for_each: Duration,
    crew: Crew<'_>,
) -> Result<Vec<(Vec<Clue>, Path)>, NotMade> {
    let make = |index: u32| {
        make_puzzle(puzzle, seed.rotate_left(16) ^ u64::from(index), Limit::new(time_for_each, crew.cancel))
    };
    // The first shows quickly whether any can be made.
    let mut made = vec![make(0)?];
    for other in crew.map((1..count).collect(), make) {
        made.push(other?);
    }
    if made.len() < count as usize { Err(NotMade::Unfinished) } else { Ok(made) }
}

fn make_puzzle(puzzle: &Puzzle, seed: u64, limit: Limit<'_>) -> Result<(Vec<Clue>, Path), NotMade> {
    let solution = match solve(puzzle, seed, limit).map_err(NotMade::Unsupported)? {
        Answer::Solved(solution) => solution,
        Answer::Impossible => return Err(NotMade::Impossible),
        Answer::Unknown => return Err(NotMade::Unfinished),
    };
    let made = make_clues(puzzle, &solution, 0, seed, limit).map_err(NotMade::Unsupported)?;
    if made.is_minimal { Ok((made.clues, solution)) } else { Err(NotMade::Unfinished) }
}

//! Whether a game can still be won, and if not, where it was lost.

use leapcount_methods::Unsupported;
use leapcount_puzzle::{Cell, Clue, Path, Puzzle};

use crate::solve::{Answer, Limit, solve};

/// Whether a game can still be won.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Prospect {
    /// This solution begins with the game.
    Winnable(Path),
    /// No solution begins with it.
    Lost(LastChance),
    /// The limit was reached first.
    Unknown,
}

/// Where a game was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastChance {
    /// It could still be won with this many numbers placed, and not with one more.
    At(usize),
    /// The puzzle has no solution.
    Never,
    /// The limit was reached before the place was found.
    Unknown,
}

/// The puzzle with the game's numbers as clues. `None` if they contradict its own.
pub(super) fn with_game(puzzle: &Puzzle, path: &[Cell]) -> Option<Puzzle> {
    let placed = path.iter().zip(1..).map(|(&cell, number)| Clue { number, cell });
    puzzle.with_clues(placed.chain(puzzle.clues().iter().copied()).collect()).ok()
}

pub(super) fn finish(puzzle: &Puzzle, path: &[Cell], limit: Limit<'_>) -> Result<Answer, Unsupported> {
    with_game(puzzle, path).map_or(Ok(Answer::Impossible), |game| solve(&game, 1, limit))
}

/// Solves the rest of a game. If it is lost, a bisection over its beginnings finds where.
pub fn prospect(puzzle: &Puzzle, path: &[Cell], limit: Limit<'_>) -> Result<Prospect, Unsupported> {
    match finish(puzzle, path, limit)? {
        Answer::Solved(solution) => return Ok(Prospect::Winnable(solution)),
        Answer::Unknown => return Ok(Prospect::Unknown),
        Answer::Impossible => {}
    }
    // Games shorter than `winnable` can be won, and those of `lost` numbers or more cannot.
    let (mut winnable, mut lost) = (0, path.len());
    while winnable < lost {
        let length = winnable.midpoint(lost);
        match finish(puzzle, &path[..length], limit)? {
            Answer::Solved(_) => winnable = length + 1,
            Answer::Impossible => lost = length,
            Answer::Unknown => return Ok(Prospect::Lost(LastChance::Unknown)),
        }
    }
    Ok(Prospect::Lost(lost.checked_sub(1).map_or(LastChance::Never, LastChance::At)))
}

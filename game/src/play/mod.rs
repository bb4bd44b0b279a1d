//! The puzzle as people play it: one number after another, until no move is left.

mod advice;
mod check;
mod longest;
mod maker;
mod score;
mod worst;

use leapcount_puzzle::{Cell, Clue, Path, Puzzle};

pub use self::advice::{MoveAdvice, Remaining, advise};
pub use self::check::{Checked, Problem, Verdict, check};
pub use self::longest::{Longest, longest_game};
pub use self::maker::{Made, make_clues};
pub use self::score::{score, weights};
pub use self::worst::{Worst, worst_game};
use crate::{Answer, Limit, solve};
use leapcount_methods::Unsupported;

/// Where each number may go. A clue's cell takes only its number, and its number only that cell.
pub struct Rules<'a> {
    puzzle: &'a Puzzle,
    clue_on: Vec<Option<u32>>,
    cell_of: Vec<Option<Cell>>,
}

impl<'a> Rules<'a> {
    pub fn of(puzzle: &'a Puzzle) -> Self {
        let (mut clue_on, mut cell_of) =
            (vec![None; puzzle.cell_count()], vec![None; puzzle.cell_count() + 2]);
        for &Clue { number, cell } in puzzle.clues() {
            (clue_on[cell as usize], cell_of[number as usize]) = (Some(number), Some(cell));
        }
        Self { puzzle, clue_on, cell_of }
    }

    fn allow(&self, number: usize, cell: Cell) -> bool {
        self.cell_of[number].map_or(self.clue_on[cell as usize].is_none(), |clue| clue == cell)
    }

    /// Where the next number of a legal game may go.
    pub fn moves(&self, path: &[Cell]) -> Vec<Cell> {
        let reach: Vec<Cell> = path
            .last()
            .map_or_else(|| self.puzzle.cells().collect(), |&head| self.puzzle.neighbours(head).into());
        reach.into_iter().filter(|&cell| self.allow(path.len() + 1, cell) && !path.contains(&cell)).collect()
    }
}

/// Whether a game can still be won.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Prospect {
    Winnable(Path),
    Lost(LastChance),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastChance {
    /// It could still be won with this many numbers placed, and not with one more.
    At(usize),
    /// The puzzle has no solution.
    Never,
    Unknown,
}

fn with_game(puzzle: &Puzzle, path: &[Cell]) -> Option<Puzzle> {
    let placed = path.iter().zip(1..).map(|(&cell, number)| Clue { number, cell });
    puzzle.with_clues(placed.chain(puzzle.clues().iter().copied()).collect()).ok()
}

fn finish(puzzle: &Puzzle, path: &[Cell], limit: Limit<'_>) -> Result<Answer, Unsupported> {
    with_game(puzzle, path).map_or(Ok(Answer::Impossible), |game| solve(&game, 1, limit))
}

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

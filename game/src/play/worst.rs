//! The shortest lost game. Each length is searched in turn, backward from the last number, which
//! must have every way out already taken.

use leapcount_puzzle::{Cell, Path, Puzzle};

use super::rules::Rules;
use crate::solve::{Limit, distances};

/// What [`worst_game`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Worst {
    /// A stuck game. None is shorter.
    Lost(Path),
    /// Every game ends in a solution.
    NoneIsLost,
    /// No game is lost with fewer numbers than this.
    OutOfTime(usize),
}

struct WorstSearch<'a> {
    rules: Rules<'a>,
    /// The first clue's number, and each cell's distance from it.
    anchor: Option<(usize, Vec<u32>)>,
    length: usize,
    /// From the last number down.
    path: Path,
    is_used: Vec<bool>,
    exits: Vec<Cell>,
    steps: u64,
    limit: Limit<'a>,
}

struct OutOfTime;

/// The recursion is as deep as the game is long.
const LONGEST_SEARCHED: usize = 4096;

/// Finds the shortest game that gets stuck. The time grows exponentially with its length.
pub fn worst_game(puzzle: &Puzzle, limit: Limit<'_>) -> Worst {
    let anchor =
        puzzle.clues().first().map(|clue| (clue.number as usize, distances(puzzle, clue.cell, u32::MAX)));
    let is_used = vec![false; puzzle.cell_count()];
    let mut search = WorstSearch {
        rules: Rules::of(puzzle),
        anchor,
        length: 0,
        path: Vec::new(),
        is_used,
        exits: Vec::new(),
        steps: 0,
        limit,
    };
    for length in 1..puzzle.cell_count() + usize::from(puzzle.is_closed()) {
        search.length = length;
        for last in puzzle.cells() {
            search.exits = puzzle
                .neighbours(last)
                .iter()
                .copied()
                .filter(|&next| search.rules.allow(length + 1, next))
                .collect();
            match search.place(last, search.exits.len()) {
                Ok(true) => return Worst::Lost(search.path.into_iter().rev().collect()),
                Ok(false) if length <= LONGEST_SEARCHED => {}
                _ => return Worst::OutOfTime(length),
            }
        }
    }
    Worst::NoneIsLost
}

impl WorstSearch<'_> {
    /// Puts the next lower number on `cell`, and the rest before it. `open` exits are still free.
    fn place(&mut self, cell: Cell, open: usize) -> Result<bool, OutOfTime> {
        self.steps += 1;
        if self.steps.is_multiple_of(4096) && self.limit.is_reached() {
            return Err(OutOfTime);
        }
        let (puzzle, number) = (self.rules.puzzle, self.length - self.path.len());
        let open = open - usize::from(self.exits.contains(&cell) && !self.is_used[cell as usize]);
        let is_too_far = |(clue, distances): &(usize, Vec<u32>)| {
            number > *clue && distances[cell as usize] as usize > number - clue
        };
        if self.is_used[cell as usize]
            || open >= number
            || !self.rules.allow(number, cell)
            || self.anchor.as_ref().is_some_and(is_too_far)
        {
            return Ok(false);
        }
        self.path.push(cell);
        self.is_used[cell as usize] = true;
        let is_won =
            || self.length == puzzle.cell_count() && self.length > 2 && puzzle.is_move(cell, self.path[0]);
        if number == 1 && !is_won() {
            return Ok(true);
        }
        for &before in puzzle.neighbours(cell).iter().filter(|_| number > 1) {
            if self.place(before, open)? {
                return Ok(true);
            }
        }
        self.path.pop();
        self.is_used[cell as usize] = false;
        Ok(false)
    }
}

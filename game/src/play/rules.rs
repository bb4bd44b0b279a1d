//! Which moves a game allows.

use leapcount_puzzle::{Cell, Clue, Puzzle};

/// Where each number may go. A clue's cell takes only its number, and its number only that cell.
pub struct Rules<'a> {
    pub(super) puzzle: &'a Puzzle,
    /// By cell.
    pub(super) clue_on: Vec<Option<u32>>,
    /// By number, with none at 0 and past the last.
    pub(super) cell_of: Vec<Option<Cell>>,
}

impl<'a> Rules<'a> {
    /// Indexes the clues, so keep it for as long as the puzzle is played.
    pub fn of(puzzle: &'a Puzzle) -> Self {
        let (mut clue_on, mut cell_of) =
            (vec![None; puzzle.cell_count()], vec![None; puzzle.cell_count() + 2]);
        for &Clue { number, cell } in puzzle.clues() {
            (clue_on[cell as usize], cell_of[number as usize]) = (Some(number), Some(cell));
        }
        Self { puzzle, clue_on, cell_of }
    }

    pub(super) fn allow(&self, number: usize, cell: Cell) -> bool {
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

//! Checking a solution against the rules, and naming it.

use crate::board::Board;
use crate::cell::Cell;
use crate::group::Group;
use crate::puzzle::Puzzle;

/// The BLAKE3 hash of a solution's canonical form on its board without clues.
pub type SolutionId = blake3::Hash;

/// The first rule that a path breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// The path is too short or too long.
    #[error("it has {found} numbers where the board takes {expected}")]
    WrongLength {
        /// The path's length.
        found: usize,
        /// The board's cells.
        expected: usize,
    },
    /// The board has no cell with that index.
    #[error("{number} is off the board")]
    OffBoard {
        /// The number at fault, from 1.
        number: usize,
    },
    /// The path comes back to a cell.
    #[error("{number} is on a cell that is already used")]
    CellReused {
        /// The number at fault, from 1.
        number: usize,
    },
    /// A step is not a move.
    #[error("{number} is not one move from the number before it")]
    IllegalMove {
        /// The number at fault, from 1.
        number: usize,
    },
    /// A number is not on the cell of its clue.
    #[error("{number} is not where its clue puts it")]
    ClueIgnored {
        /// The number at fault, from 1.
        number: usize,
    },
    /// The puzzle is closed, and the path is not.
    #[error("the last number is not one move from 1")]
    NotClosed,
}

impl Puzzle {
    /// Replays a path, and accepts it only if it is a complete solution.
    pub fn check_solution(&self, path: &[Cell]) -> Result<(), Flaw> {
        let expected = self.cell_count();
        if path.len() != expected {
            return Err(Flaw::WrongLength { found: path.len(), expected });
        }
        let mut used = vec![false; expected];
        for (position, &cell) in path.iter().enumerate() {
            let number = position + 1;
            let used = used.get_mut(cell as usize).ok_or(Flaw::OffBoard { number })?;
            if std::mem::replace(used, true) {
                return Err(Flaw::CellReused { number });
            }
            if position > 0 && !self.is_move(path[position - 1], cell) {
                return Err(Flaw::IllegalMove { number });
            }
        }
        if let Some(clue) = self.clues().iter().find(|clue| path[clue.position()] != clue.cell) {
            return Err(Flaw::ClueIgnored { number: clue.number as usize });
        }
        if self.is_closed() && (expected < 3 || !self.is_move(path[expected - 1], path[0])) {
            return Err(Flaw::NotClosed);
        }
        Ok(())
    }

    /// The name that a solution shares with its mirrored, turned and reversed images. The hashed
    /// bytes are fixed for good; docs/puzzles.md lists them.
    pub fn solution_id(&self, solution: &[Cell]) -> SolutionId {
        let canonical = Group::of_board(self).least_image(solution);
        let tour = if self.is_closed() { "closed" } else { "open" };
        let mut text = format!("leapcount solution 1\n{tour}\n");
        match self.board() {
            Board::Grid(grid) => {
                let ((top, left), _) = grid.bounds();
                for (row, column) in canonical.iter().map(|&cell| grid.place(cell)) {
                    text += &format!("{},{}\n", row - top + 1, column - left + 1);
                }
            }
            Board::Graph(graph) => {
                for &cell in &canonical {
                    text += &format!("{}\n", graph.names()[cell as usize]);
                }
            }
        }
        blake3::hash(text.as_bytes())
    }
}

//! Counts the solutions that one symmetry fixes, by backtracking. It is for what a sweep cannot take:
//! tiny boards, and clues in mid-path. Placing a number places all its images too, so the time is
//! exponential in the number of orbits, and it gives up after `MOST_PLACINGS`.
//!
//! Take the path a─b─c, and the symmetry that swaps a and c and reverses the numbers. Placing 1 on a
//! places 3 on c, and 2 on b is its own image. So that solution is fixed, and likewise its reverse.

use std::sync::atomic::{AtomicBool, Ordering};

use leapcount_puzzle::{Cell, Puzzle, Renumbering};

use crate::plain_sweep::Stopped;

/// Some seconds. It decides outcomes, so it can never change.
const MOST_PLACINGS: u64 = 1 << 27;

pub(super) fn count_fixed(
    puzzle: &Puzzle,
    motion: &[Cell],
    renumbering: Renumbering,
    cancel: &AtomicBool,
) -> Result<u64, Stopped> {
    let length = puzzle.cell_count();
    let (cells, is_used) = (vec![None; length], vec![false; length]);
    let mut search =
        Search { puzzle, motion, renumbering, cells, is_used, placed: Vec::new(), placings: 0, cancel };
    if puzzle.clues().iter().all(|clue| search.place(clue.position(), clue.cell)) {
        search.count()
    } else {
        Ok(0)
    }
}

struct Search<'a> {
    puzzle: &'a Puzzle,
    motion: &'a [Cell],
    renumbering: Renumbering,
    /// By position.
    cells: Vec<Option<Cell>>,
    is_used: Vec<bool>,
    /// The positions that have a cell, the latest last.
    placed: Vec<usize>,
    placings: u64,
    cancel: &'a AtomicBool,
}

impl Search<'_> {
    fn count(&mut self) -> Result<u64, Stopped> {
        let (puzzle, length) = (self.puzzle, self.cells.len());
        if self.placed.len() == length {
            let path: Vec<Cell> = self.cells.iter().flatten().copied().collect();
            return Ok(puzzle.check_solution(&path).is_ok().into());
        }
        let mut empty = (0..length).filter(|&position| self.cells[position].is_none());
        let (position, choices): (usize, Vec<Cell>) = empty
            .find_map(|position| Some((position, puzzle.neighbours(self.beside(position).next()?).into())))
            .unwrap_or_else(|| (0, puzzle.cells().collect()));
        let (mut count, before) = (0, self.placed.len());
        for cell in choices {
            self.placings += 1;
            if self.placings > MOST_PLACINGS {
                return Err(Stopped::TooLarge);
            }
            if self.cancel.load(Ordering::Relaxed) {
                return Err(Stopped::Cancelled);
            }
            if self.place(position, cell) {
                count += self.count()?;
            }
            for position in self.placed.drain(before..) {
                self.is_used[self.cells[position].take().expect("it was placed") as usize] = false;
            }
        }
        Ok(count)
    }

    /// The cells of the numbers before and after.
    fn beside(&self, position: usize) -> impl Iterator<Item = Cell> {
        [position.wrapping_sub(1), position + 1].into_iter().filter_map(|other| *self.cells.get(other)?)
    }

    /// False if the number or one of its images does not fit. What was placed stays.
    fn place(&mut self, mut position: usize, mut cell: Cell) -> bool {
        while self.cells[position].is_none() {
            if self.is_used[cell as usize]
                || !self.beside(position).all(|other| self.puzzle.is_move(other, cell))
            {
                return false;
            }
            (self.cells[position], self.is_used[cell as usize]) = (Some(cell), true);
            self.placed.push(position);
            (position, cell) =
                (self.renumbering.apply(position, self.cells.len()), self.motion[cell as usize]);
        }
        self.cells[position] == Some(cell)
    }
}

//! Where a path can be at each depth, judging by the clues and the board alone.

use std::collections::VecDeque;

use leapcount_shared::{Cell, Puzzle};

use super::tree::Tree;
use crate::cell_set::CellSet;

/// For each depth, the cells that the clues allow and that are near enough to the next clue.
pub(super) fn allowed_cells<const W: usize>(tree: &Tree<'_>) -> Vec<CellSet<W>> {
    let puzzle = tree.puzzle;
    let unclued: CellSet<W> =
        puzzle.cells().collect::<CellSet<W>>() - puzzle.clues().iter().map(|clue| clue.cell).collect();
    let mut allowed = vec![unclued; tree.height()];
    for depth in (0..tree.height()).rev() {
        if let Some(clue) = tree.clue_at(depth) {
            allowed[depth] = CellSet::only(clue as u8);
        }
        if let Some(next) = allowed.get(depth + 1).filter(|&&next| next != unclued) {
            let reach = next.cells().flat_map(|cell| puzzle.neighbours(cell.into())).copied().collect();
            allowed[depth] = allowed[depth] & reach;
        }
    }
    allowed
}

/// The cells on which a path from `start` can end. If every move changes colour, the colours
/// must be balanced and the end's colour is known.
pub(super) fn possible_ends<const W: usize>(tree: &Tree<'_>, start: Cell) -> CellSet<W> {
    let puzzle = tree.puzzle;
    let ends: CellSet<W> = match tree.pin {
        Some(pin) => puzzle.neighbours(pin.cell).iter().copied().collect(),
        None => puzzle.cells().collect(),
    };
    let Some(like_start) = colour_class::<W>(puzzle, start) else { return ends };
    if like_start.len() != puzzle.cell_count().div_ceil(2) {
        CellSet::EMPTY
    } else if tree.height() % 2 == 1 {
        ends & like_start
    } else {
        ends - like_start
    }
}

/// The cells an even number of moves from `start`, unless some cycle is odd.
fn colour_class<const W: usize>(puzzle: &Puzzle, start: Cell) -> Option<CellSet<W>> {
    let mut is_even = vec![None; puzzle.cell_count()];
    let mut queue = VecDeque::from([(start, true)]);
    while let Some((cell, even)) = queue.pop_front() {
        match is_even[cell as usize].replace(even) {
            None => queue.extend(puzzle.neighbours(cell).iter().map(|&next| (next, !even))),
            Some(known) if known != even => return None,
            Some(_) => {}
        }
    }
    Some(puzzle.cells().filter(|&cell| is_even[cell as usize] == Some(true)).collect())
}

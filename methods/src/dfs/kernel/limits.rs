//! Where a path can be at each depth, judging by the clues and the board alone. It is worked out
//! once for a unit, in one pass back from the last depth, and then costs one `&` at each node.
//!
//! With the number 4 on cell 5 of the example board:
//!
//! ```text
//! number   1         2      3      4
//! cells    0, 2, 4   1, 3   2, 4   5
//! ```

use leapcount_puzzle::Cell;

use super::tree::Tree;
use crate::toolkit::CellSet;
use crate::toolkit::colours;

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
    let Some(colours) = colours(puzzle) else { return ends };
    let like_start: CellSet<W> =
        puzzle.cells().filter(|&cell| colours[cell as usize] == colours[start as usize]).collect();
    if like_start.len() != puzzle.cell_count().div_ceil(2) {
        CellSet::EMPTY
    } else if tree.height() % 2 == 1 {
        ends & like_start
    } else {
        ends - like_start
    }
}

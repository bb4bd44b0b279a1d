//! Two-colouring a board, by a flood fill that is linear in its moves. A knight's board gets the
//! colours of a chessboard; a king's gets none, since three of its cells form a triangle.

use leapcount_puzzle::Puzzle;

/// A colour for each cell such that every move changes colour, if there is one.
pub fn colours(puzzle: &Puzzle) -> Option<Vec<bool>> {
    let mut colours = vec![None; puzzle.cell_count()];
    for origin in puzzle.cells() {
        let mut pending = vec![(origin, colours[origin as usize].unwrap_or(false))];
        while let Some((cell, colour)) = pending.pop() {
            match colours[cell as usize].replace(colour) {
                None => pending.extend(puzzle.neighbours(cell).iter().map(|&next| (next, !colour))),
                Some(known) if known != colour => return None,
                Some(_) => {}
            }
        }
    }
    colours.into_iter().collect()
}

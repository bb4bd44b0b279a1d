//! A puzzle's covers, as the sets of loops that pass every vertex of a network once.

use leapcount_puzzle::{Cell, Puzzle};

use crate::slicing::Network;
use crate::toolkit::EndClues;
use crate::{Unsupported, UnsupportedKind};

const MAX_CELLS: usize = 10_000;
/// A board with more moves than this for each cell has no narrow sweep.
const MAX_MOVES_PER_CELL: usize = 32;

pub(super) struct CoverNetwork {
    pub(super) network: Network,
    /// How many solutions a cover in one piece stands for.
    pub(super) numberings: u32,
}

impl CoverNetwork {
    pub(super) fn of(puzzle: &Puzzle) -> Result<Self, Unsupported> {
        let cells = puzzle.cell_count();
        let fits = cells <= MAX_CELLS && puzzle.moves().count() <= MAX_MOVES_PER_CELL * cells;
        let Some(clues) = EndClues::of(puzzle).filter(|_| fits) else {
            let text = format!(
                "covers are counted for 3 to {MAX_CELLS} cells, up to {MAX_MOVES_PER_CELL} moves for each, and no \
                 clues in mid-path"
            );
            return Err(Unsupported::new(UnsupportedKind::Puzzle, text));
        };
        let mut network = Network { allows_many_loops: true, ..Network::new(cells) };
        if !matches!(clues, EndClues::Path { is_possible: false, .. }) {
            puzzle.moves().for_each(|[a, b]| network.join(a as usize, b as usize, false));
        }
        let numberings = match clues {
            EndClues::Loop { numberings } => numberings,
            EndClues::Path { start, end, .. } => {
                // A path has at least two cells, so a given end is not also the other.
                let tips = |own: Option<Cell>, other: Option<Cell>| -> Vec<usize> {
                    let may_be = |&cell: &Cell| own.map_or(Some(cell) != other, |own| own == cell);
                    puzzle.cells().filter(may_be).map(|cell| cell as usize).collect()
                };
                network.close_paths(&tips(start, end), &tips(end, start))
            }
        };
        Ok(Self { network, numberings })
    }
}

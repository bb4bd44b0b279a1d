//! A puzzle's moves, of which a subgraph keeps some, and guesses at how many solutions it then has.
//! Stored jobs of both engines recompute those guesses, so they cannot change.

use leapcount_puzzle::{Board, Cell, Graph, Puzzle};

use super::subgraph::Subgraph;
use crate::estimate::kernel::rough_count;
use crate::frontier::terms::{WeightedNetwork, solutions};
use crate::toolkit::EndClues;
use crate::{MAX_CELLS, Magnitude, Unsupported, UnsupportedKind};

/// Choosing among more moves than this would take longer than counting.
const MAX_MOVES: usize = 1200;

/// Cells with few moves constrain each other more than Bethe's approximation knows.
const FEW_MOVES_PENALTY: f64 = 1.5;
/// A cell with under two moves can at best be an end, so each move that it lacks costs this much.
const MISSING_MOVE_PENALTY: f64 = 20.0;

pub(super) struct MoveSet {
    pub(super) puzzle: Puzzle,
    clues: EndClues,
    /// In order.
    pub(super) moves: Vec<[Cell; 2]>,
}

impl MoveSet {
    pub(super) fn new(puzzle: &Puzzle) -> Result<Self, Unsupported> {
        let moves: Vec<[Cell; 2]> = puzzle.moves().collect();
        let fits = puzzle.cell_count() <= MAX_CELLS && moves.len() <= MAX_MOVES;
        let Some(clues) = EndClues::of(puzzle).filter(|_| fits) else {
            let text = format!(
                "subgraphs are counted for 3 to {MAX_CELLS} cells, up to {MAX_MOVES} moves and no clues in \
                 mid-path; a dfs job's running total is a lower bound too"
            );
            return Err(Unsupported::new(UnsupportedKind::Puzzle, text));
        };
        Ok(Self { puzzle: puzzle.clone(), clues, moves })
    }

    /// The solutions that use only the moves whose indices `keeps` accepts.
    pub(super) fn solutions(&self, keeps: impl Fn(usize) -> bool) -> WeightedNetwork {
        solutions(&self.puzzle, self.clues, |a, b| self.moves.binary_search(&[a, b]).is_ok_and(&keeps))
    }

    /// A quick estimate of the subgraph's solutions.
    pub(super) fn rough_count(&self, subgraph: &Subgraph) -> Magnitude {
        let kept = self.moves.iter().enumerate().filter(|(index, _)| !subgraph.leaves_out(*index));
        let graph = Graph::numbered(self.puzzle.cell_count(), kept.map(|(_, &cells)| cells.into()).collect());
        let board = Board::Graph(graph.expect("it is within the limits"));
        let puzzle = Puzzle::new(board, self.puzzle.clues().into(), self.puzzle.is_closed())
            .expect("the clues were valid");
        rough_count(&puzzle, self.clues)
    }
}

/// What a cell with this many moves adds to the logarithm of the count: Bethe's approximation,
/// less the penalties.
pub(super) fn worth(moves: usize) -> f64 {
    let moves = moves as f64;
    match moves {
        ..=2.0 => MISSING_MOVE_PENALTY * (moves - 2.0) - FEW_MOVES_PENALTY,
        _ => {
            libm::log(moves - 1.0) + (moves / 2.0 - 1.0) * libm::log(1.0 - 2.0 / moves)
                - FEW_MOVES_PENALTY / ((moves - 1.0) * (moves - 1.0))
        }
    }
}

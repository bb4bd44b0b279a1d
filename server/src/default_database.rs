//! Where a puzzle's database goes when no folder is named.

use std::path::PathBuf;

use leapcount_shared::{Board, Grid, Moves, Puzzle};

/// A folder under `leapcount-db`, in the working directory. It is named by the board's size, and
/// by a hash too unless the puzzle is a plain rectangle.
pub fn default_database(puzzle: &Puzzle) -> PathBuf {
    let size = match puzzle.board() {
        Board::Grid(grid) => format!("{}x{}", grid.rows(), grid.columns()),
        Board::Graph(_) => "graph".into(),
    };
    let hash = blake3::hash(&serde_json::to_vec(puzzle).expect("a puzzle has only string keys")).to_hex();
    let name = if is_plain_rectangle(puzzle) { size } else { format!("{size}-{}", &hash[..10]) };
    PathBuf::from("leapcount-db").join(name)
}

fn is_plain_rectangle(puzzle: &Puzzle) -> bool {
    let Board::Grid(grid) = puzzle.board() else { return false };
    Grid::rectangle(grid.rows(), grid.columns(), Moves::default()).as_ref() == Ok(grid)
        && puzzle.clues().is_empty()
        && !puzzle.is_closed()
}

//! The weighted game: high numbers should go on heavy cells.

use leapcount_puzzle::{Board, Cell, Puzzle};

/// On a grid, 1 at the edge and 1 more for each step inward. On a graph, a vertex's moves.
pub fn weights(puzzle: &Puzzle) -> Vec<u64> {
    let weight = |cell| match puzzle.board() {
        Board::Grid(grid) => {
            let (row, column) = grid.place(cell);
            (row + 1).min(column + 1).min(grid.rows() - row).min(grid.columns() - column)
        }
        Board::Graph(_) => puzzle.neighbours(cell).len(),
    };
    puzzle.cells().map(|cell| weight(cell) as u64).collect()
}

/// The sum of each number times its cell's [weight](weights).
pub fn score(puzzle: &Puzzle, path: &[Cell]) -> u64 {
    let weights = weights(puzzle);
    path.iter().zip(1..).map(|(&cell, number)| number * weights[cell as usize]).sum()
}

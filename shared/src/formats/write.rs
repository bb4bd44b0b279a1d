//! Shows a path as text.

use crate::{Board, Cell};

/// A grid of numbers with a dot for a hole or an unused cell, or `A=7 B=9 …` for a graph.
pub fn write_path(board: &Board, path: &[Cell]) -> String {
    let mut entries = vec![".".to_owned(); board.cell_count()];
    for (position, &cell) in path.iter().enumerate() {
        entries[cell as usize] = (position + 1).to_string();
    }
    write_cells(board, &entries)
}

/// One entry for each cell, laid out like the board.
pub fn write_cells(board: &Board, entries: &[String]) -> String {
    match board {
        Board::Graph(graph) => {
            let pairs = graph.names().iter().zip(entries).map(|(name, entry)| format!("{name}={entry}"));
            pairs.collect::<Vec<_>>().join(" ") + "\n"
        }
        Board::Grid(grid) => {
            let width = entries.iter().map(String::len).max().unwrap_or(1);
            let entry = |row, column| {
                format!("{:>width$}", grid.cell_at(row, column).map_or(".", |cell| &entries[cell as usize]))
            };
            let line =
                |row| (0..grid.columns()).map(|column| entry(row, column)).collect::<Vec<_>>().join(" ");
            (0..grid.rows()).map(|row| line(row) + "\n").collect()
        }
    }
}

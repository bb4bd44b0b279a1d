//! Shows a path as text.

use leapcount_puzzle::{Board, Cell};

/// A grid of numbers with a dot for a hole or an unused cell, or `A=7 B=9 …` for a graph.
pub fn write_path(board: &Board, path: &[Cell]) -> String {
    write_cells(board, &numbers(board, path))
}

/// Holes and unused cells are dots, so that the board keeps its size in a spreadsheet.
pub fn write_csv(board: &Board, path: &[Cell]) -> String {
    // A spreadsheet would run a name that begins like a formula, and turn others into numbers.
    let as_text = |name: &str| {
        let guard = if name.starts_with(char::is_alphabetic) { "" } else { "'" };
        format!("\"{guard}{}\"", name.replace('"', "\"\""))
    };
    let header = if matches!(board, Board::Graph(_)) { "vertex,number\n" } else { "" };
    rows(board, path, as_text).iter().fold(header.into(), |text, row| text + &row.join(",") + "\n")
}

/// A table with the rows of the grid, or with a row for each vertex.
pub fn write_markdown(board: &Board, path: &[Cell]) -> String {
    let escape = |mark: char| mark.is_ascii_punctuation().then_some('\\').into_iter().chain([mark]);
    let rows = rows(board, path, |name| name.chars().flat_map(escape).collect());
    let header = match board {
        Board::Graph(_) => "| vertex | number |\n|:--|--:|\n".into(),
        Board::Grid(grid) => {
            format!("|{}\n|{}\n", "   |".repeat(grid.columns()), "--:|".repeat(grid.columns()))
        }
    };
    rows.iter().fold(header, |text, row| text + "| " + &row.join(" | ") + " |\n")
}

fn numbers(board: &Board, path: &[Cell]) -> Vec<String> {
    let mut entries = vec![".".to_owned(); board.cell_count()];
    for (position, &cell) in path.iter().enumerate() {
        entries[cell as usize] = (position + 1).to_string();
    }
    entries
}

fn rows(board: &Board, path: &[Cell], quote: impl Fn(&str) -> String) -> Vec<Vec<String>> {
    let entries = numbers(board, path);
    match board {
        Board::Graph(graph) => {
            graph.names().iter().zip(entries).map(|(name, entry)| vec![quote(name), entry]).collect()
        }
        Board::Grid(grid) => {
            let entry = |row, column| {
                grid.cell_at(row, column).map_or(".".into(), |cell| entries[cell as usize].clone())
            };
            (0..grid.rows())
                .map(|row| (0..grid.columns()).map(|column| entry(row, column)).collect())
                .collect()
        }
    }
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

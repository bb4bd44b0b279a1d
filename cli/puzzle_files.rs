//! Reads the files of a puzzle, and says what was read before anything is counted.

use std::path::Path;

use leapcount_puzzle::{Board, Clue, Graph, Moves};
use leapcount_report::numbers::counted;
use leapcount_report::remedies::with_flags;
use leapcount_shared::formats::{
    Document, FormatError, GraphReader, Mark, ReadGraph, Written, read_games, read_shape_with_notes,
};

use crate::failure::Done;
use crate::files::{in_file, read_bytes};

pub(crate) fn read_file<T>(path: &Path, parse: impl FnOnce(&Document) -> Result<T, FormatError>) -> Done<T> {
    // The bytes are dropped before the text is parsed, which matters for the largest files.
    let document = Document::decode(&read_bytes(path)?);
    document.and_then(|document| parse(&document)).map_err(|error| in_file(path, with_flags(&error)))
}

fn say(path: &Path, what: &str, notes: &[String]) {
    tracing::info!("{}: read {what}", path.display());
    notes.iter().for_each(|note| tracing::info!("{}: {note}", path.display()));
}

pub(crate) fn read_graph(path: &Path, reader: GraphReader) -> Done<Graph> {
    let read = read_file(path, |document| reader.read(&document.text))?;
    say_of_graph(path, &read);
    Ok(read.graph)
}

pub(crate) fn say_of_graph(path: &Path, ReadGraph { graph, format, notes, .. }: &ReadGraph) {
    let vertices = match graph.names().len() {
        1 => "1 vertex".into(),
        many => format!("{many} vertices"),
    };
    say(path, &format!("{format}, with {vertices} and {}", counted(graph.edges().len(), "edge")), notes);
}

pub(crate) fn read_shape(path: &Path, cell_mark: Option<char>) -> Done<Vec<Vec<bool>>> {
    let (rows, notes) = read_file(path, |document| read_shape_with_notes(&document.text, cell_mark))?;
    let size = (rows.len(), rows.iter().map(Vec::len).max().unwrap_or(0));
    let cells = rows.iter().flatten().filter(|&&is_cell| is_cell).count();
    say(path, &format!("a drawing of {}", places(size, cells)), &notes);
    Ok(rows)
}

fn places((rows, columns): (usize, usize), cells: usize) -> String {
    format!(
        "{rows}x{columns}, with {} and {}",
        counted(cells, "cell"),
        counted(rows * columns - cells, "hole")
    )
}

/// The board is `named`, or the grid's own; either way it has the holes that the grid marks.
pub(crate) fn read_clues(path: &Path, named: Option<&Board>, moves: &Moves) -> Done<(Board, Vec<Clue>)> {
    let games = read_file(path, |document| read_games(document, named, moves))?;
    let [(board, Written { marks, notes, .. })] = <[_; 1]>::try_from(games).map_err(|games| {
        let (count, line) = (games.len(), games[1].1.line);
        in_file(path, format_args!("it holds {count} grids, the second from line {line}; keep one"))
    })?;
    let clues = counted(marks.len(), "clue");
    let what = match &board {
        Board::Grid(grid) => {
            let advice = if named.is_none() { "; name a size to have that checked" } else { "" };
            format!(
                "{clues} on a grid of {}{advice}",
                places((grid.rows(), grid.columns()), grid.cell_count())
            )
        }
        Board::Graph(_) => clues,
    };
    say(path, &what, &notes);
    let clues = marks.into_iter().map(Mark::into_clue).collect::<Result<_, _>>();
    Ok((board, clues.map_err(|error| in_file(path, error))?))
}

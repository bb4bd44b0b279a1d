//! Fuzzes the reader that `READER` names: a graph format, `any-graph`, `grid`, `vertices` or `shape`.
//! No input may make it panic, give an error without a remedy, or pass a control character on.

#![no_main]

use std::sync::LazyLock;

use leapcount_formats::{
    Document, FormatError, GraphFormat, GraphReader, GraphStream, read_games, read_shape_with_notes,
};
use leapcount_puzzle::{Board, Graph, Grid, Moves};

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER names a reader"));

fn games(document: &Document, board: Option<Board>) -> Result<Vec<String>, FormatError> {
    let games = read_games(document, board.as_ref(), &Moves::default())?;
    Ok(games.into_iter().flat_map(|(_, written)| written.notes).collect())
}

fn notes(bytes: &[u8]) -> Result<Vec<String>, FormatError> {
    let document = Document::decode(bytes)?;
    let is_odd = bytes.len() % 2 == 1;
    let graph = |reader: GraphReader| Ok(reader.undirected(is_odd).read(&document.text)?.notes);
    match READER.as_str() {
        "grid" => {
            games(&document, Grid::rectangle(5, 5, Moves::default()).ok().filter(|_| is_odd).map(Into::into))
        }
        "vertices" => {
            games(&document, Some(Graph::new(&[("A", "B"), ("B", "1"), ("1", "2")], &[], false)?.into()))
        }
        "shape" => Ok(read_shape_with_notes(&document.text, None)?.1),
        "any-graph" => graph(GraphReader::new()),
        "graph6" if is_odd => {
            let graphs = GraphStream::new(GraphReader::new(), bytes).collect::<Result<Vec<_>, _>>()?;
            Ok(graphs.into_iter().flat_map(|graph| graph.read.notes).collect())
        }
        name => graph(GraphReader::new().format(GraphFormat::named(name).expect("READER names a reader"))),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let said = notes(bytes).unwrap_or_else(|error| {
        assert!(error.to_string().contains(';'), "no remedy: {error}");
        vec![error.to_string()]
    });
    assert!(!said.concat().contains(char::is_control), "{said:?}");
});

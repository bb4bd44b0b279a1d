//! Reads a graph, in the format that its first lines or its file's name show.
//!
//! Every reader keeps one rule: a line is understood, or it is named in a note, or the file is refused.
//!
//! | Read | For |
//! |---|---|
//! | `format.rs` | The formats, and telling them apart |
//! | `collector.rs` | What every reader fills: names, edges, directions and notes |
//! | `rows.rs`, `words.rs` | From lines to fields, for the three formats that are tables |
//! | `edges.rs`, `adjacency.rs`, `matrix.rs` | Those three |
//! | `columns.rs`, `column_names.rs`, `heading.rs`, `size_line.rs` | Where the edges of an edge list are |
//! | `doubts.rs`, `other_columns.rs`, `names.rs` | The signs that a table means something else |
//! | `graph6.rs`, `tsplib.rs`, `dimacs.rs`, `dot.rs`, `graphml.rs` | The others |
//! | `stream.rs` | Many graphs, one after another |

mod adjacency;
mod collector;
mod column_names;
mod columns;
mod dimacs;
mod dot;
mod doubts;
mod edges;
mod format;
mod graph6;
mod graphml;
mod heading;
mod matrix;
mod names;
mod other_columns;
mod rows;
mod size_line;
mod stream;
mod tsplib;
mod words;

use leapcount_puzzle::Graph;

use self::collector::Collector;
pub use self::format::GraphFormat;
pub use self::stream::{GraphStream, StreamedGraph};
pub(super) use self::tsplib::tour;
pub(super) use self::words::{is_whole_number, words};
use crate::error::{FormatError, FormatErrorKind};

/// Enough to write each edge of the largest graph from both ends.
const MOST_LINES: usize = 12_000_000;

/// Reads a graph in any [`GraphFormat`], and drops the notes of [`GraphReader::read`]. With `apart`,
/// consecutive numbers must not be on joined vertices.
pub fn read_graph(text: &str, apart: bool) -> Result<Graph, FormatError> {
    Ok(GraphReader::new().apart(apart).read(text)?.graph)
}

/// How to read a graph.
///
/// ```
/// use leapcount_formats::{GraphFormat, GraphReader};
///
/// let read = GraphReader::new().read("node1,node2\n1,2\n2,3")?;
/// assert_eq!((read.format, read.graph.edges().len()), (GraphFormat::Edges, 2));
/// assert_eq!(read.notes, ["took line 1 for a heading"]);
/// # Ok::<(), leapcount_formats::FormatError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct GraphReader {
    format: Option<GraphFormat>,
    apart: bool,
    drops_directions: bool,
}

/// A graph, and how its file was understood.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadGraph {
    /// Its names are in Unicode's composed form (NFC), and otherwise as written.
    pub graph: Graph,
    /// The format that was named or found.
    pub format: GraphFormat,
    /// What was left out, each reading that had to be chosen, and what looks like a mistake.
    pub notes: Vec<String>,
}

impl GraphReader {
    /// It finds the format from the text, and refuses a directed graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads this format, whatever the text looks like.
    #[must_use]
    pub fn format(self, format: GraphFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Whether consecutive numbers must be on vertices that are *not* joined.
    #[must_use]
    pub fn apart(self, apart: bool) -> Self {
        Self { apart, ..self }
    }

    /// Whether to take an edge that has a direction as one that goes both ways.
    #[must_use]
    pub fn undirected(self, drops_directions: bool) -> Self {
        Self { drops_directions, ..self }
    }

    /// Reads the one graph of a text.
    pub fn read(self, text: &str) -> Result<ReadGraph, FormatError> {
        if rows::newlines(text) > MOST_LINES {
            let text = format!("it has over {MOST_LINES} lines; give a smaller graph");
            return Err(FormatError::new(FormatErrorKind::TooLarge, text));
        }
        let format = self.format.map_or_else(|| GraphFormat::of_text(text), Ok)?;
        let mut collector = Collector::default();
        match format {
            GraphFormat::Edges => edges::read(text, &mut collector),
            GraphFormat::Adjacency => adjacency::read(text, &mut collector),
            GraphFormat::Matrix => matrix::read(text, &mut collector),
            GraphFormat::Graph6 => graph6::read(text, &mut collector),
            GraphFormat::Tsplib => tsplib::read(text, &mut collector),
            GraphFormat::Dimacs => dimacs::read(text, &mut collector),
            GraphFormat::Dot => dot::read(text, &mut collector),
            GraphFormat::GraphMl => graphml::read(text, &mut collector),
        }?;
        let (graph, notes) = collector.finish(self.apart, self.drops_directions)?;
        Ok(ReadGraph { graph, format, notes })
    }
}

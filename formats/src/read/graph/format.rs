//! The formats of graphs, and how to tell them apart.

use std::fmt;

use super::{adjacency, dot, graph6, matrix};
use crate::error::{FormatError, FormatErrorKind};

/// A signature is looked for in this many lines that are not comments.
const LINES_TO_SNIFF: usize = 50;

/// A way to write a graph. docs/files.md describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// Two names a line, perhaps with a heading, weights or a size line. CSV is one of these.
    Edges,
    /// A vertex and its neighbours on each line.
    Adjacency,
    /// A row of numbers for each vertex, with 0 where there is no edge.
    Matrix,
    /// nauty's graph6, sparse6 or digraph6.
    Graph6,
    /// TSPLIB's Hamiltonian cycle problems.
    Tsplib,
    /// `p edge N M`, and `e A B` for each edge.
    Dimacs,
    /// The language of Graphviz.
    Dot,
    /// GraphML.
    GraphMl,
}

/// Each with its name, its title, and the extensions that no other format uses.
const FORMATS: [(GraphFormat, &str, &str, &[&str]); 8] = [
    (GraphFormat::Edges, "edges", "an edge list", &["edgelist"]),
    (GraphFormat::Adjacency, "adjacency", "adjacency lists", &["adjlist"]),
    (GraphFormat::Matrix, "matrix", "an adjacency matrix", &[]),
    (GraphFormat::Graph6, "graph6", "graph6 or sparse6", &["g6", "s6", "d6", "graph6", "sparse6"]),
    (GraphFormat::Tsplib, "tsplib", "TSPLIB", &["hcp", "tsp"]),
    (GraphFormat::Dimacs, "dimacs", "DIMACS", &["col", "clq", "dimacs"]),
    (GraphFormat::Dot, "dot", "DOT", &["dot", "gv"]),
    (GraphFormat::GraphMl, "graphml", "GraphML", &["graphml"]),
];

/// How the formats that are not read begin, in lower case and without spaces.
const OTHERS: [(&str, &str); 6] = [
    ("graph[", "GML"),
    ("creator\"", "GML"),
    ("*vertices", "Pajek"),
    ("*network", "Pajek"),
    ("{\"", "JSON"),
    ("leda.graph", "LEDA"),
];

impl GraphFormat {
    /// The names that [`Self::named`] knows.
    pub fn names() -> impl Iterator<Item = &'static str> {
        FORMATS.into_iter().map(|(_, name, ..)| name)
    }

    /// Such as `graph6`.
    pub fn named(name: &str) -> Option<Self> {
        FORMATS.into_iter().find(|(_, own, ..)| *own == name).map(|(format, ..)| format)
    }

    /// `None` for an extension that several formats use, such as `txt` or `csv`.
    pub fn of_extension(extension: &str) -> Option<Self> {
        let has_it = |extensions: &[&str]| extensions.iter().any(|own| own.eq_ignore_ascii_case(extension));
        FORMATS.into_iter().find(|(.., extensions)| has_it(extensions)).map(|(format, ..)| format)
    }

    pub(super) fn of_text(text: &str) -> Result<Self, FormatError> {
        let is_comment =
            |line: &str| line.is_empty() || line.starts_with(['#', '%']) || line.starts_with("c ");
        let lines = || text.lines().map(str::trim).filter(|line| !is_comment(line)).take(LINES_TO_SNIFF);
        let beginning: String =
            lines().flat_map(str::chars).filter(|mark| !mark.is_whitespace()).take(20).collect();
        let beginning = beginning.to_lowercase();
        if let Some((_, name)) = OTHERS.iter().find(|(start, _)| beginning.starts_with(start)) {
            let text =
                format!("it looks like {name}, which is not read; save it as GraphML or as an edge list");
            return Err(FormatError::new(FormatErrorKind::Malformed, text));
        }
        let is_problem = |line: &str| {
            matches!(line.split_whitespace().take(5).collect::<Vec<_>>()[..],
            ["p", kind, vertices, _] if kind.len() > 1 && vertices.parse::<u64>().is_ok())
        };
        Ok(if ["<?xml", "<graphml", "<!--", "<gexf"].iter().any(|start| beginning.starts_with(start)) {
            Self::GraphMl
        } else if dot::has_signature(text) {
            Self::Dot
        } else if lines().any(|line| line.starts_with("DIMENSION") || line.starts_with("EDGE_DATA_")) {
            Self::Tsplib
        } else if lines().any(is_problem) {
            Self::Dimacs
        } else if lines().next().is_some_and(graph6::has_signature) && lines().all(graph6::is_one_word) {
            Self::Graph6
        } else if matrix::has_signature(text) {
            Self::Matrix
        } else if adjacency::has_signature(text)? {
            Self::Adjacency
        } else {
            Self::Edges
        })
    }
}

/// Such as `an edge list`.
impl fmt::Display for GraphFormat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, _, title, _) =
            FORMATS.into_iter().find(|(format, ..)| format == self).expect("each is listed");
        out.write_str(title)
    }
}

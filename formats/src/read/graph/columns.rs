//! Reads one row of an edge list as an edge.

use super::collector::Collector;
use super::rows::Row;
use super::words::{inside_brackets, number};
use crate::error::FormatError;

/// Where a row's two names are.
pub(super) struct Columns {
    pub(super) names: [usize; 2],
    /// The fields of the rows that are surely edges, or of a heading.
    pub(super) width: usize,
    pub(super) has_heading: bool,
}

/// What an edge's row says.
pub(super) struct Edge<'a> {
    pub(super) names: [&'a str; 2],
    pub(super) is_directed: bool,
    pub(super) has_data: bool,
}

impl Columns {
    pub(super) fn edge<'a>(&self, row: &'a Row) -> Result<Edge<'a>, FormatError> {
        let [first, second] = self.names;
        let (names, is_directed, end) = match (row.field(first), row.field(second), row.field(second + 1)) {
            (a, "->" | "→" | "=>" | "-->", b) => ([a, b], true, second + 2),
            (a, "<-" | "←", b) => ([b, a], true, second + 2),
            (a, "-" | "--" | "---" | "–" | "—" | "<->" | "<-->" | "↔", b) if !b.is_empty() => {
                ([a, b], false, second + 2)
            }
            (a, b, _) => ([a, b], false, first.max(second) + 1),
        };
        let data = row.fields.iter().skip(end).filter(|field| !["", "{}"].contains(field));
        let is_plain_data = |field: &str| number(field).is_some() || inside_brackets(field).is_some();
        let may_have_data = self.has_heading && row.fields.len() <= self.width
            || row.fields.len() == self.width
            || row.fields.len() == end + 1 && data.clone().all(is_plain_data);
        if names.contains(&"") || data.clone().next().is_some() && !may_have_data {
            return Err(FormatError::on_line(
                row.line,
                format!(
                    "an edge is two names, but this line has {}; write A B for an edge, \
                     A A for a vertex with no edges, and # before a comment",
                    row.fields.iter().filter(|field| !field.is_empty()).count()
                ),
            ));
        }
        // Gephi says so in a column of its own.
        let is_directed = is_directed || data.clone().any(|field| field.eq_ignore_ascii_case("directed"));
        let is_left_out = |column: usize| !self.names.contains(&column) && !row.field(column).is_empty();
        let has_data = data.clone().next().is_some() || (0..first.max(second)).any(is_left_out);
        Ok(Edge { names, is_directed, has_data })
    }
}

impl Edge<'_> {
    pub(super) fn add_to(&self, collector: &mut Collector) -> Result<(), FormatError> {
        let (from, to) = (collector.vertex(self.names[0])?, collector.vertex(self.names[1])?);
        collector.join(from, to, self.is_directed)
    }
}

//! Tells the graph's size from an edge: `10 15` is the size if 15 edges follow, on 10 vertices.

use super::collector::Collector;
use super::rows::Row;
use crate::error::FormatError;

/// Whether the row is `VERTICES EDGES`, or one of them, or Matrix Market's `ROWS COLUMNS ENTRIES`. Vertices
/// that it counts and no edge names are added.
pub(super) fn is_size(row: &Row, numbers: &[usize], collector: &mut Collector) -> Result<bool, FormatError> {
    let (vertices, edges) = match *numbers {
        [only] if only == collector.edge_count() => return Ok(true),
        [vertices] => (vertices, collector.edge_count()),
        [vertices, edges] => (vertices, edges),
        [rows, columns, entries] if rows == columns => (rows, entries),
        _ => return Ok(false),
    };
    let known = [vertices, edges].map(|number| collector.find(&number.to_string()));
    let range = collector.range_of_numbers();
    let is_within = range.is_some_and(|(least, greatest)| greatest < vertices.saturating_add(least.min(1)));
    let has_its_vertices = vertices == collector.vertex_count();
    let has_its_edges = edges == collector.edge_count()
        || has_its_vertices && collector.pairs_if_all_written_twice() == Some(edges);
    let is_pair = numbers.len() == 2;
    let ambiguous = |why: String| {
        let remedy = "put # before it if it is the size, or move it below another edge";
        Err(FormatError::on_line(
            row.line,
            format!("it is ambiguous whether it is the graph's size or an edge, since {why}; {remedy}"),
        ))
    };
    match known {
        _ if collector.edge_count() == 0 => return Ok(false),
        // As an edge, it would hang a vertex with a far higher number on the graph.
        [_, None] if is_pair && has_its_vertices && !has_its_edges && edges.saturating_sub(1) > vertices => {
            return ambiguous(format!("{vertices} vertices follow, but {} edges", collector.edge_count()));
        }
        _ if !has_its_edges || !has_its_vertices && !is_within => return Ok(false),
        [Some(a), Some(b)] if is_pair && (a != b && !collector.are_joined(a, b) || !has_its_vertices) => {
            return ambiguous(format!("{edges} edges follow"));
        }
        [_, Some(_)] if is_pair && !has_its_vertices => return ambiguous(format!("{edges} edges follow")),
        _ => {}
    }
    if let Some((least, _)) = range.filter(|_| !has_its_vertices) {
        collector.all_numbered(least.min(1), vertices)?;
    }
    Ok(true)
}

//! Nearly any table can be read as an edge list with data. These are the signs that it means something else.

use super::collector::Collector;
use super::column_names::has_a_headings_words;
use super::columns::Columns;
use super::rows::Row;
use super::words::{is_comment_line, is_whole_number};
use crate::error::FormatError;

/// What a file says of itself stands in this many lines.
const TITLE_LINES: usize = 5;
/// Of SNAP, KONECT and Matrix Market.
const DIRECTED_TITLES: [(&str, &str); 3] =
    [("#", " Directed graph"), ("%", " asym"), ("%%MatrixMarket", "general")];

fn ambiguous(row: &Row, question: &str, remedy: &str) -> Result<(), FormatError> {
    Err(FormatError::on_line(row.line, format!("it is ambiguous whether {question}; {remedy}")))
}

/// `rows` are the file's first.
pub(super) fn before_reading(rows: &[Row], is_delimited: bool) -> Result<(), FormatError> {
    let arrows_in = |row: &Row| row.fields.iter().filter(|field| ["--", "->", "→"].contains(field)).count();
    if let Some(row) = rows.iter().find(|row| arrows_in(row) > 1) {
        return Err(FormatError::on_line(row.line, "it is a chain of edges; write one edge on each line"));
    }
    // `a,1 b,1` is two names with commas, or three fields.
    let has_a_space_in_the_middle =
        |row: &Row| row.fields.iter().map(|field| field.contains(' ')).eq([false, true, false]);
    match rows {
        [] => Ok(()),
        [row] if is_delimited && has_a_headings_words(row) => {
            ambiguous(row, "it is a heading or the only edge", "add the edges below it")
        }
        [row, ..] if is_delimited && rows.iter().all(has_a_space_in_the_middle) => {
            ambiguous(row, "commas or spaces separate its names", "separate them by tabs")
        }
        [row, ..] if rows.iter().all(|row| row.fields.len() == 1) => Err(FormatError::on_line(
            row.line,
            "an edge is two names, but this line has 1; write A B for an edge",
        )),
        _ => Ok(()),
    }
}

/// `rows` end with the heading. One that joins a vertex of the graph may be an edge after all.
pub(super) fn of_a_heading(
    rows: &[Row],
    columns: &Columns,
    collector: &Collector,
) -> Result<(), FormatError> {
    let joins_a_vertex = |row: &&Row| {
        // pandas heads its row numbers with nothing, and columns that have no names with 0 and 1.
        let is_from_pandas = row.fields.iter().take(3).eq(["", "0", "1"]);
        let names_a_vertex = |name: &&str| collector.find(name).is_some();
        !is_from_pandas && columns.edge(row).is_ok_and(|edge| edge.names.iter().any(names_a_vertex))
    };
    let Some(row) = rows.iter().find(joins_a_vertex) else { return Ok(()) };
    let question = format!("it is an edge, since line {} reads like a heading", rows[rows.len() - 1].line);
    ambiguous(
        row,
        &question,
        "begin the file with the heading source,target, or put # before what is no edge",
    )
}

/// For a table whose first two columns were taken for the names. `edges` are the first few.
pub(super) fn of_unnamed_columns(
    edges: &[Row],
    columns: &Columns,
    collector: &Collector,
) -> Result<(), FormatError> {
    let first = columns.names[0];
    let Some(row) = edges.first() else { return Ok(()) };
    if are_bare_lists(edges) {
        ambiguous(row, "the lines are edges, or each vertex's neighbours", "write each as A: B C")
    } else if 2 * edges.iter().filter(|row| holds_more_edges(row, first, collector)).count() >= edges.len() {
        let remedy = "write one edge on each line, or add a heading such as source,target,weight,cost";
        ambiguous(row, "it is several edges, or one with its data", remedy)
    } else {
        Ok(())
    }
}

/// Whether row i lists j just if row j lists i, as in `[[1, 2, 3], [0, 2, 3], …]`.
fn are_bare_lists(rows: &[Row]) -> bool {
    let agree_from = |first: usize| {
        let lists = |row: usize, other: usize| {
            rows[row].fields.iter().any(|field| field.parse() == Ok(first + other))
        };
        let pairs = || (0..rows.len()).flat_map(|row| (0..row).map(move |other| (row, other)));
        (0..rows.len()).all(|row| !lists(row, row))
            && pairs().all(|(row, other)| lists(row, other) == lists(other, row))
            && pairs().filter(|&(row, other)| lists(row, other)).count() > 2
    };
    rows.iter().any(|row| row.fields.len() > 2) && (agree_from(0) || agree_from(1))
}

/// nauty's `listg -e` writes `0 1  0 4  0 5`.
fn holds_more_edges(row: &Row, first: usize, collector: &Collector) -> bool {
    let data: Vec<&str> = row.fields.iter().skip(first + 2).filter(|field| !field.is_empty()).collect();
    let is_like_a_name = |field: &&str| {
        let is_alike =
            is_whole_number(field) == is_whole_number(row.field(first)) && !field.contains(['.', '{']);
        collector.find(field).is_some() || data.len() > 2 && is_alike
    };
    !data.is_empty() && data.len().is_multiple_of(2) && data.iter().all(is_like_a_name)
}

/// Trivial Graph Format lists its numbered vertices, then a line of `#`, and then its edges.
pub(super) fn of_a_vertex_list(text: &str) -> Result<(), FormatError> {
    let names_a_vertex = |(index, line): (usize, &str)| {
        let mut words = line.split_whitespace();
        words.next() == Some(&index.to_string()) && words.next().is_none_or(|label| !is_whole_number(label))
    };
    let above = text.split_once("\n#\n").map_or("", |(above, _)| above);
    if above.is_empty() || ![0, 1].iter().any(|&first| (first..).zip(above.lines()).all(names_a_vertex)) {
        return Ok(());
    }
    let text = "it ends a list of vertices, as in TGF; remove that list, and keep the edges";
    Err(FormatError::on_line(above.lines().count() + 1, text))
}

/// Names the comments that say that the graph is directed, or that may be edges.
pub(super) fn note_comments(text: &str, collector: &mut Collector) {
    let says_directed = |line: &str| {
        DIRECTED_TITLES.iter().any(|(start, words)| line.starts_with(start) && line.contains(words))
    };
    if let Some((line, _)) = (1..).zip(text.lines().take(TITLE_LINES)).find(|(_, text)| says_directed(text)) {
        collector.note(format!(
            "line {line} says that the graph is directed, but each edge is taken as going both ways"
        ));
    }
    let may_be_an_edge = |text: &str| {
        let mut fields = text.split([',', ';', '\t', ' ']);
        is_comment_line(text)
            && fields.next().is_some_and(|name| name.len() > 1)
            && fields.next().is_some_and(|name| collector.find(name).is_some())
    };
    if let Some((line, _)) = (1..).zip(text.lines()).find(|(_, text)| may_be_an_edge(text)) {
        collector.note(format!("took line {line} for a comment, though it names a vertex"));
    }
}

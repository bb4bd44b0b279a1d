//! Decides what the first rows of an edge list are: a title, a heading, the graph's size, or edges.
//!
//! ```text
//! node1,node2     a heading, by its words
//! 10 15           the size, since 15 edges follow, on 10 vertices
//! van,naar        a heading, if neither word comes again and the names below are of another kind
//! ```

use super::collector::Collector;
use super::column_names::{is_a_headings_word, kind_of, words_of};
use super::columns::Columns;
use super::rows::Row;
use super::size_line::is_size;
use super::words::number;
use crate::error::FormatError;
use crate::read::notes::shown;

/// The collector has all the rows after these. `below` are the first few of those. Returns how many of the
/// rows, counted from the top, are no edges.
pub(super) fn settle_first_rows(
    rows: &[Row],
    below: &[Row],
    columns: &Columns,
    is_delimited: bool,
    collector: &mut Collector,
) -> Result<usize, FormatError> {
    let (mut notes, mut others) = (Vec::new(), 0);
    for (index, row) in rows.iter().enumerate().rev() {
        // Once a row is no edge, nothing above it is.
        let is_above_the_edges = others > 0;
        let is_known = |field: &str| collector.find(field).is_some();
        let numbers: Option<Vec<usize>> =
            row.fields.iter().filter(|field| !field.is_empty()).map(|field| field.parse().ok()).collect();
        let leads_on = |name: &str| is_known(name) || row.fields.iter().any(|field| field == name);
        let may_be_first = rows[..index]
            .iter()
            .all(|above| columns.edge(above).map_or(true, |edge| !edge.names.into_iter().any(leads_on)));
        let has_known_name = columns.names.iter().any(|&column| is_known(row.field(column)));
        let note = match (numbers, columns.edge(row)) {
            (Some(numbers), _) if may_be_first && is_size(row, &numbers, collector)? => {
                Some(format!("took line {} for the graph's size", row.line))
            }
            (None, _) if !has_known_name && is_above_the_edges => Some(heading_note(row)),
            (None, Err(_)) if !has_known_name && may_be_first => Some(heading_note(row)),
            (_, Err(error)) => return Err(error),
            (_, Ok(_)) if is_above_the_edges => {
                return Err(FormatError::on_line(
                    row.line,
                    "it looks like an edge, but a heading follows it; put # before whichever is no edge",
                ));
            }
            (_, Ok(edge))
                if may_be_first && is_heading(row, edge.names, below, columns, is_delimited, collector)? =>
            {
                Some(heading_note(row))
            }
            (_, Ok(edge)) => {
                if is_delimited && index == 0 && numbers_its_columns(row) {
                    notes.push(format!(
                        "took line {} for an edge; remove it if it only numbers the columns",
                        row.line
                    ));
                } else if index == 0
                    && !has_known_name
                    && collector.edge_count() > 0
                    && edge.names[0] != edge.names[1]
                {
                    notes.push(format!(
                        "took line {} for an edge, though its names do not come again; if it is a heading, put # before it",
                        row.line
                    ));
                }
                edge.add_to(collector)?;
                None
            }
        };
        others += usize::from(note.is_some());
        notes.extend(note);
    }
    notes.into_iter().rev().for_each(|note| collector.note(note));
    Ok(others)
}

/// For a row that could also be an edge.
fn is_heading(
    row: &Row,
    names: [&str; 2],
    below: &[Row],
    columns: &Columns,
    is_delimited: bool,
    collector: &Collector,
) -> Result<bool, FormatError> {
    let has_words = |row: &Row| columns.names.iter().all(|&column| number(row.field(column)).is_none());
    if is_delimited && numbers_its_columns(row) && !below.is_empty() && below.iter().all(has_words) {
        return Ok(true);
    }
    if below.is_empty()
        || names[0] == names[1]
        || names.iter().any(|name| collector.find(name).is_some() || number(name).is_some())
    {
        return Ok(false);
    }
    let kinds_in = |column: usize| below.iter().map(move |row| kind_of(row.field(column)));
    let is_unlike = |(column, field): (usize, &str)| {
        !field.is_empty() && kinds_in(column).all(|kind| kind != kind_of(field))
    };
    let are_numbered_alike = words_of(names[0]) == words_of(names[1])
        && kinds_in(columns.names[0]).all(|kind| kind == kind_of(names[0]));
    let has_nouns = names.into_iter().any(is_a_headings_word);
    let are_names_unlike = columns.names.into_iter().zip(names).any(is_unlike);
    let is_data_unlike = row.fields.iter().enumerate().skip(columns.names[1] + 1).any(is_unlike);
    if are_names_unlike || is_data_unlike || has_nouns && !are_numbered_alike {
        return Ok(true);
    }
    if !is_delimited || names.iter().all(|name| name.chars().count() <= 2) {
        return Ok(false);
    }
    Err(FormatError::on_line(
        row.line,
        format!(
            "it is ambiguous whether it is a heading or an edge, since {} and {} do not come again; \
             put # before it, or move it below another edge",
            shown(names[0]),
            shown(names[1])
        ),
    ))
}

/// Whether it is `0,1,2`, as pandas heads columns that have no names.
pub(super) fn numbers_its_columns(row: &Row) -> bool {
    row.fields.iter().enumerate().all(|(column, field)| field.parse() == Ok(column))
}

pub(super) fn heading_note(row: &Row) -> String {
    format!("took line {} for a heading", row.line)
}

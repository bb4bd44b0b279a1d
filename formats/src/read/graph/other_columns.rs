//! The signs that the names of an edge list are in other columns than those that were taken.
//!
//! ```text
//! 0,a,b      A to B      weight,x,y      V1 V2
//! 1,b,c      B to C      3,1,2           1  4 5
//! 2,c,a      C to A      2,2,3           2  5 6
//! ```

use std::collections::HashSet;

use super::column_names::{has_word, heads_the_sources};
use super::columns::Columns;
use super::heading::numbers_its_columns;
use super::rows::Row;
use super::words::{is_whole_number, number};
use crate::error::FormatError;

const DATA_HEADINGS: [&str; 4] = ["weight", "cost", "distance", "length"];
const OWNER_HEADINGS: [&str; 2] = ["node", "vertex"];

/// R and a printed data frame give their row numbers no heading. `rows` are the file's first.
pub(super) fn check_short_heading(rows: &[Row]) -> Result<(), FormatError> {
    let [heading, below @ ..] = rows else { return Ok(()) };
    let may_be_the_size = heading.fields.iter().all(is_whole_number) && !numbers_its_columns(heading);
    let has_a_row_number =
        |row: &Row| row.fields.len() == heading.fields.len() + 1 && is_whole_number(row.field(0));
    if heading.fields.len() < 2
        || below.is_empty()
        || may_be_the_size
        || !below.iter().all(has_a_row_number)
        || values(below, 0).len() < below.len()
    {
        return Ok(());
    }
    let text = "it is ambiguous which column has no heading; give each one, such as id source target";
    Err(FormatError::on_line(heading.line, text))
}

/// `edges` are the first few.
pub(super) fn check(heading: Option<&Row>, edges: &[Row], columns: &Columns) -> Result<(), FormatError> {
    let [first, second] = columns.names;
    let is_named = heading.is_some_and(|heading| heads_the_sources(heading.field(first)));
    // A sign such as `--` between the names leaves no doubt.
    let is_plain = |row: &Row| columns.edge(row).is_ok_and(|edge| edge.names[1] == row.field(second));
    if is_named || edges.len() < 2 || !edges.iter().all(is_plain) {
        return Ok(());
    }
    let is_in_doubt = |other: usize| may_hold_names(other, heading, edges, columns);
    let is_headed_otherwise = |heading: &Row| {
        columns.names.iter().any(|&column| has_word(heading.field(column), &DATA_HEADINGS))
            || OWNER_HEADINGS.iter().any(|word| first > 0 && heading.field(0).eq_ignore_ascii_case(word))
    };
    let mut others = (0..second + 2).filter(|column| !columns.names.contains(column));
    if !others.any(is_in_doubt) && !heading.is_some_and(is_headed_otherwise) {
        return Ok(());
    }
    Err(FormatError::on_line(
        edges[0].line,
        "it is ambiguous which two fields are an edge's names; head their columns source and target, \
         or write a vertex and its neighbours as A: B C",
    ))
}

fn may_hold_names(other: usize, heading: Option<&Row>, edges: &[Row], columns: &Columns) -> bool {
    let [first, second] = columns.names;
    let share = |a: usize, b: usize| !values(edges, a).is_disjoint(&values(edges, b));
    let is_numeric = |column: usize| edges.iter().all(|row| number(row.field(column)).is_some());
    if edges.iter().any(|row| row.field(other).is_empty()) {
        return false;
    }
    if !is_numeric(other) {
        let follows_row_numbers = other > second && counts_its_rows(edges, first) && !is_numeric(second);
        return share(first, other) || share(second, other) || follows_row_numbers;
    }
    // Weights are often also the numbers of vertices, so something must be odd about the names too.
    let is_a_path = edges.windows(2).all(|pair| pair[0].field(second) == pair[1].field(first));
    let has_words_above = heading.is_some_and(|heading| !heading.fields.iter().all(is_whole_number));
    let are_names_odd = is_numeric(first) != is_numeric(second)
        || counts_its_rows(edges, first) && !is_a_path
        || has_words_above && !share(first, second);
    other > second && are_names_odd && (share(first, other) || share(second, other))
}

fn values(rows: &[Row], column: usize) -> HashSet<&str> {
    rows.iter().map(|row| row.field(column)).collect()
}

/// Whether the column runs 0, 1, 2 or 1, 2, 3.
fn counts_its_rows(rows: &[Row], column: usize) -> bool {
    let counts_from =
        |first: usize| (first..).zip(rows).all(|(index, row)| row.field(column).parse() == Ok(index));
    counts_from(0) || counts_from(1)
}

//! An edge list: two names on each row, perhaps with weights or other data beside them.
//!
//! The first rows may be a title, a heading or the graph's size, and the last one a total. What they are
//! shows only against the rows between, so they are held back until those are read.

use super::collector::Collector;
use super::column_names::columns_named_by;
use super::columns::Columns;
use super::heading::{heading_note, settle_first_rows};
use super::rows::{Row, Rows};
use super::{doubts, names, other_columns};
use crate::error::FormatError;
use crate::read::notes::{counted, shown};

/// A heading is looked for in this many rows.
const MOST_LEADING_ROWS: usize = 8;

pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), FormatError> {
    Rows::check_lines(text)?;
    Collector::admit_lines(text)?;
    let (mut rows, mut first_rows) = (Rows::new(text), Vec::new());
    while first_rows.len() < 2 * MOST_LEADING_ROWS
        && let Some(row) = rows.next()?
    {
        first_rows.push(row.clone());
    }
    doubts::of_a_vertex_list(text)?;
    doubts::before_reading(&first_rows, rows.is_delimited())?;
    other_columns::check_short_heading(&first_rows)?;
    let heading = first_rows
        .iter()
        .take(MOST_LEADING_ROWS)
        .enumerate()
        .find_map(|(index, row)| Some((index, columns_named_by(row, &first_rows[index + 1..])?)));
    let body = &first_rows[heading.map_or(0, |(index, _)| index + 1)..];
    let columns = columns(body, heading.map(|(index, names)| (&first_rows[index], names)));
    let held = if heading.is_some() { 0 } else { rows_in_doubt(body, &columns) };
    let mut body_reader = Body {
        heading: heading.map(|(index, _)| &first_rows[index]),
        columns: &columns,
        total: None,
        rows_with_data: 0,
    };
    body[held..].iter().try_for_each(|row| body_reader.add(row, collector))?;
    while let Some(row) = rows.next()? {
        body_reader.add(row, collector)?;
    }
    if let Some((index, _)) = heading {
        doubts::of_a_heading(&first_rows[..=index], &columns, collector)?;
        other_columns::check(Some(&first_rows[index]), body, &columns)?;
        first_rows[..=index].iter().for_each(|row| collector.note(heading_note(row)));
    } else {
        let others =
            settle_first_rows(&body[..held], &body[held..], &columns, rows.is_delimited(), collector)?;
        let has_data = |row: &&Row| columns.edge(row).is_ok_and(|edge| edge.has_data);
        body_reader.rows_with_data += body[others..held].iter().filter(has_data).count();
        if others == 0
            && text.starts_with("%%MatrixMarket")
            && let Some(size) = body.first()
        {
            let text = "the entries that follow do not fit this size; complete the file";
            return Err(FormatError::on_line(size.line, text));
        }
        doubts::of_unnamed_columns(&body[others..], &columns, collector)?;
        other_columns::check(body[..others].last(), &body[others..], &columns)?;
    }
    names::check(collector)?;
    body_reader.finish(collector);
    doubts::note_comments(text, collector);
    Ok(())
}

/// Without a heading, the names are the first fields beyond any empty margin.
fn columns(body: &[Row], heading: Option<(&Row, [usize; 2])>) -> Columns {
    if let Some((row, names)) = heading {
        return Columns { names, width: row.fields.len(), has_heading: true };
    }
    let width_of = |row: &Row| body.iter().filter(|other| other.fields.len() == row.fields.len()).count();
    let usual = body.iter().max_by_key(|row| width_of(row));
    let margin = usual.and_then(|row| row.fields.iter().position(|field| !field.is_empty())).unwrap_or(0);
    Columns {
        names: [margin, margin + 1],
        width: usual.map_or(0, |row| row.fields.len()),
        has_heading: false,
    }
}

/// Those up to the last that is unlike an edge, and one more, which may be a heading or the size.
fn rows_in_doubt(body: &[Row], columns: &Columns) -> usize {
    let is_unlike = |row: &Row| row.fields.len() != columns.width || columns.edge(row).is_err();
    let unlike = body.iter().take(MOST_LEADING_ROWS).take_while(|row| is_unlike(row)).count();
    (unlike + 2).min(body.len().saturating_sub(1)).max(unlike)
}

struct Body<'a> {
    heading: Option<&'a Row>,
    columns: &'a Columns,
    /// The line of a row of totals, which must be the last.
    total: Option<usize>,
    rows_with_data: usize,
}

impl Body<'_> {
    fn add(&mut self, row: &Row, collector: &mut Collector) -> Result<(), FormatError> {
        if let Some(line) = self.total {
            return Err(FormatError::on_line(line, "it looks like a total, but edges follow it; remove it"));
        }
        if self.heading.is_some_and(|heading| heading.fields == row.fields) {
            if collector.notes_so_far() < MOST_LEADING_ROWS {
                collector.note(heading_note(row));
            }
            return Ok(());
        }
        let label = row.fields.iter().find(|field| !field.is_empty()).unwrap_or("");
        let is_total = ["total", "totals", "sum", "grand total"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(label.trim_end_matches(':')));
        if is_total && collector.find(label).is_none() && collector.edge_count() > 0 {
            self.total = Some(row.line);
            return Ok(());
        }
        let edge = self.columns.edge(row)?;
        if let Some(name) =
            edge.names.iter().find(|name| name.starts_with(['#', '"']) && collector.find(name).is_none())
        {
            let remedy = "rename it, since # begins a comment, and a quote must follow its separator at once";
            return Err(FormatError::on_line(
                row.line,
                format!("the name {} is ambiguous; {remedy}", shown(name)),
            ));
        }
        self.rows_with_data += usize::from(edge.has_data);
        edge.add_to(collector)
    }

    fn finish(self, collector: &mut Collector) {
        if let Some(line) = self.total {
            collector.note(format!("took line {line} for a total"));
        }
        if self.rows_with_data > 0 {
            let [a, b] = self.columns.names.map(|column| column + 1);
            let rows = counted(self.rows_with_data, "line");
            collector.note(format!(
                "took fields {a} and {b} for the names, and left out the weights or other data on {rows}"
            ));
        }
    }
}

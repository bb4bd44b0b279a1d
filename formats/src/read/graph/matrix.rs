//! An adjacency matrix: a row of numbers for each vertex, with 0 or nothing where there is no edge.
//! Its rows and columns may have names, and its size may stand above it.

use super::collector::Collector;
use super::heading::heading_note;
use super::rows::{Row, Rows};
use super::words::number;
use crate::error::FormatError;
use crate::read::notes::{counted, shown};

/// A signature is looked for in about this many fields.
const FIELDS_TO_SNIFF: usize = 200_000;

/// Where the numbers are.
struct Layout {
    /// The rows above them.
    leading_rows: usize,
    /// The fields before them. The last of those is the row's name, if rows have names.
    margin: usize,
    side: usize,
    column_names: Option<Vec<String>>,
    has_row_names: bool,
    /// Whether those names may be weights instead.
    is_in_doubt: bool,
}

fn value(field: &str) -> Option<f64> {
    match field {
        "" | "." | "-" | "False" | "FALSE" | "false" => Some(0.0),
        "inf" | "Inf" | "INF" | "Infinity" | "∞" => Some(0.0),
        "True" | "TRUE" | "true" | "x" | "X" => Some(1.0),
        _ => number(field),
    }
}

/// A row such as `01101` has a field for each digit.
fn spread(row: &Row) -> Row {
    let digits = row.field(0);
    if row.fields.len() > 1 || digits.len() < 3 || !digits.bytes().all(|byte| matches!(byte, b'0' | b'1')) {
        return row.clone();
    }
    Row { line: row.line, fields: digits.as_bytes().chunks(1).map(String::from_utf8_lossy).collect() }
}

fn first_rows(text: &str) -> Result<(Vec<Row>, bool), FormatError> {
    Rows::check_lines(text)?;
    let (mut reader, mut rows, mut fields) = (Rows::new(text), Vec::new(), 0);
    while let Some(row) = reader.next()?.map(spread) {
        fields += row.fields.len();
        rows.push(row);
        if fields > FIELDS_TO_SNIFF && rows.len() > 2 {
            return Ok((rows, false));
        }
    }
    Ok((rows, true))
}

impl Layout {
    fn of(rows: &[Row], has_all_rows: bool) -> Option<Self> {
        let written = |row: &Row| row.fields.iter().filter(|field| !field.is_empty()).count();
        // A title has few fields, and a size is one number or the same one twice.
        let is_size = |row: &Row| {
            has_all_rows
                && rows.len() > 3
                && written(row) == 2
                && row.fields.len() == 2
                && row.field(0) == row.field(1)
                && row.field(0) != "0"
        };
        let is_title = |row: &&Row| {
            written(row) == 1
                && value(row.fields.iter().next_back().unwrap_or("")).is_none_or(|size| size > 1.0)
                || is_size(row)
        };
        let titles = rows.iter().take_while(is_title).count();
        let (first, below) = rows[titles..].split_first()?;
        let empty_margin = rows[titles..]
            .iter()
            .filter_map(|row| row.fields.iter().position(|field| !field.is_empty()))
            .min()?;
        let width = rows[titles..].iter().map(|row| row.fields.len()).max()? - empty_margin;
        let names_in = |row: &Row, count: usize| -> Vec<String> {
            row.fields.iter().skip(row.fields.len().saturating_sub(count)).map(Into::into).collect()
        };
        let row_names = || below.iter().map(|row| row.field(empty_margin));
        let layout = |column_names: Option<Vec<String>>, has_row_names: bool| Self {
            leading_rows: titles + usize::from(column_names.is_some()),
            margin: empty_margin + usize::from(has_row_names),
            side: width - usize::from(has_row_names),
            column_names,
            has_row_names,
            is_in_doubt: false,
        };
        let is_named = |names: &[String]| {
            let mut sorted = names.to_vec();
            sorted.sort_unstable();
            sorted.dedup();
            sorted.len() == names.len() && names.len() > 2 && names.iter().all(|name| !name.is_empty())
        };
        let (all, but_corner) = (names_in(first, width), names_in(first, width - 1));
        let begins_alike = is_named(&but_corner)
            && below.len() > 1
            && row_names().all(|name| but_corner.iter().any(|own| own == name))
            && row_names().any(|name| value(name).is_none_or(|value| value > 1.0))
            && (!has_all_rows || below.len() + 1 == width);
        let first_row =
            if begins_alike { FirstRow::of(first, below, empty_margin, width) } else { FirstRow::Entries };
        if first_row != FirstRow::Entries {
            return Some(Self {
                is_in_doubt: first_row == FirstRow::Either,
                ..layout(Some(but_corner), true)
            });
        }
        if is_named(&all) && (below.len() == width || all.iter().all(|name| value(name).is_none())) {
            return Some(layout(Some(all), false));
        }
        let first_column: Vec<String> =
            row_names().chain([first.field(empty_margin)]).map(Into::into).collect();
        Some(layout(None, has_all_rows && below.len() + 2 == width && is_named(&first_column)))
    }
}

/// What a first row is that has the same fields as the first column. Names do, but so do the weights
/// of any symmetric matrix.
#[derive(PartialEq)]
enum FirstRow {
    Names,
    Entries,
    Either,
}

impl FirstRow {
    fn of(first: &Row, below: &[Row], margin: usize, width: usize) -> Self {
        let corner = first.field(margin);
        let is_on_the_diagonal = number(corner).is_some() || corner == below[0].field(margin + 1);
        let has_only_entries = first.fields.iter().all(|field| value(field).is_some());
        if first.fields.len() < margin + width || !is_on_the_diagonal || !has_only_entries {
            return Self::Names;
        }
        let mut others = below.iter().flat_map(|row| row.fields.iter().skip(margin + 1));
        let has_weights = others.any(|field| value(field).is_some_and(|value| ![0.0, 1.0].contains(&value)));
        match (corner.is_empty(), has_weights) {
            (true, false) => Self::Names,
            (false, true) => Self::Entries,
            _ => Self::Either,
        }
    }
}

/// Its numbers are nearly all 0 or 1, or else they are square with nothing on the diagonal.
pub(super) fn has_signature(text: &str) -> bool {
    let Ok((rows, has_all_rows)) = first_rows(text) else { return false };
    let Some(layout) = Layout::of(&rows, has_all_rows).filter(|layout| layout.side > 2) else { return false };
    // A matrix with a faulty entry must be refused as one, and not be read as edges with much data.
    let entries = || rows[layout.leading_rows..].iter().flat_map(|row| row.fields.iter().skip(layout.margin));
    let bits = entries().filter(|field| ["0", "1"].contains(field)).count();
    if layout.side > 4 && rows.len() > 4 && 4 * bits > 3 * entries().count() {
        return true;
    }
    let values_of =
        |row: &Row| row.fields.iter().skip(layout.margin).map(value).collect::<Option<Vec<f64>>>();
    let Some(values) = rows[layout.leading_rows..].iter().map(values_of).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let at = |row: usize, column: usize| values[row].get(column).copied().unwrap_or(0.0);
    let is_square = values.len() == layout.side || !has_all_rows && values.len() < layout.side;
    let is_hollow = is_square && (0..values.len()).all(|row| at(row, row) == 0.0);
    values.len() > 2 && values.iter().flatten().all(|value| [0.0, 1.0].contains(value))
        || is_hollow
        || is_square && layout.has_row_names && layout.column_names.is_some()
}

pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), FormatError> {
    let (first_rows, has_all_rows) = first_rows(text)?;
    let Some(layout) = Layout::of(&first_rows, has_all_rows) else { return Ok(()) };
    let leading = &first_rows[..layout.leading_rows];
    if let Some(row) = leading.last().filter(|_| layout.is_in_doubt) {
        let text = "it is ambiguous whether it names the columns or holds weights; \
                    write a word before the names, or 1 for each weight";
        return Err(FormatError::on_line(row.line, text));
    }
    leading.iter().for_each(|row| collector.note(heading_note(row)));
    // Only a corner above names is blank when the rest of the diagonal is not.
    if let [first, second, ..] = &first_rows[layout.leading_rows..]
        && first.field(layout.margin).is_empty()
        && !second.field(layout.margin + 1).is_empty()
        && layout.column_names.is_none()
    {
        let text = "it seems to name the columns, but the rows have other names; give both the same";
        return Err(FormatError::on_line(first.line, text));
    }
    let names_of_rows =
        || first_rows[layout.leading_rows..].iter().map(|row| row.field(layout.margin - 1).to_owned());
    let vertices: Vec<_> =
        match layout.column_names.clone().or_else(|| layout.has_row_names.then(|| names_of_rows().collect()))
        {
            Some(names) => names.iter().map(|name| collector.vertex(name)).collect::<Result<_, _>>()?,
            None => {
                collector.all_numbered(1, layout.side)?;
                collector.note("numbered the vertices from 1");
                (0..layout.side as u32).collect()
            }
        };
    let (mut rows, mut has_row, mut weights, mut last_line) =
        (Rows::new(text), vec![false; vertices.len()], 0, 0);
    leading.iter().try_for_each(|_| rows.next().map(drop))?;
    let (may_be_short, mut index) = (rows.is_delimited(), 0);
    while let Some(row) = rows.next()?.map(spread) {
        let fault = |text: String| FormatError::on_line(row.line, text);
        let entries = row.fields.len().saturating_sub(layout.margin);
        if entries > vertices.len() || entries < vertices.len() && !may_be_short {
            return Err(fault(format!(
                "it has {entries} entries, and the matrix {} columns; complete the rows",
                vertices.len()
            )));
        }
        let from = if layout.has_row_names {
            collector.find(row.field(layout.margin - 1))
        } else {
            vertices.get(index).copied()
        };
        let Some(from) = from.filter(|&from| !std::mem::replace(&mut has_row[from as usize], true)) else {
            return Err(fault(format!(
                "the matrix has no column for this row; give it as many rows as its {} columns",
                vertices.len()
            )));
        };
        for (field, &to) in row.fields.iter().skip(layout.margin).zip(&vertices) {
            let value = value(field).filter(|&value| value >= 0.0).ok_or_else(|| {
                fault(format!(
                    "{} is no entry of a matrix; write 1 for an edge, and 0 for none",
                    shown(field)
                ))
            })?;
            weights += usize::from(![0.0, 1.0].contains(&value));
            if value != 0.0 {
                collector.join(from, to, true)?;
            }
        }
        (index, last_line) = (index + 1, row.line);
    }
    if index < vertices.len() {
        return Err(FormatError::on_line(
            last_line,
            format!(
                "the matrix ends after {}, but has {} columns; complete the file",
                counted(index, "row"),
                vertices.len()
            ),
        ));
    }
    if weights > 0 {
        collector.note(format!("took {} other than 0 and 1 for edges", counted(weights, "number")));
    }
    Ok(())
}

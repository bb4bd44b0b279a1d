//! Finds the board in a table: where its edges are, and what a 0 means.

use std::collections::BTreeMap;
use std::ops::Range;

use super::filling::{Place, USUAL_SIZE};
use super::rows::Entry;
use super::tables::Table;
use super::{Expected, Filling, FormatError};
use leapcount_puzzle::Grid;

/// A table may hold several grids, one under another.
pub(super) fn split_stacked(table: Table, expected: &Expected) -> Vec<Table> {
    let ones =
        |rows: &[Vec<Entry>]| rows.iter().flatten().filter(|entry| **entry == Entry::Number(1)).count();
    let is_blank = |row: &Vec<Entry>| row.iter().all(|entry| *entry == Entry::Blank);
    let ((height, width), grids) = (table.size(), ones(&table.rows));
    let each = expected.size.map_or(width, |(rows, _)| rows).max(1);
    let by_blanks = table.rows.split(is_blank).filter(|part| !part.is_empty()).collect();
    let is_split = |parts: &Vec<&[Vec<Entry>]>| {
        grids > 1 && parts.len() == grids && parts.iter().all(|part| ones(part) == 1)
    };
    let by_height = if height.is_multiple_of(each) { table.rows.chunks(each).collect() } else { Vec::new() };
    let part = |rows: &[Vec<Entry>]| Table { rows: rows.into(), notes: table.notes.clone(), ..table };
    let parts =
        [by_blanks, by_height].into_iter().find(is_split).map(|parts| parts.into_iter().map(part).collect());
    parts.unwrap_or_else(|| vec![table])
}

pub(super) fn grid(mut table: Table, expected: &Expected) -> Result<Filling, FormatError> {
    let (highest, count) = (table.numbers().max().unwrap_or(0) as usize, table.numbers().count());
    let numbers_in = |row: &Vec<Entry>| row.iter().filter_map(Entry::number).count();
    let used_rows = table.rows.iter().filter(|row| numbers_in(row) > 0).count();
    // A full square has no empty rows of its own.
    let is_full_square = used_rows > 4
        && highest == count
        && table.rows.iter().all(|row| [0, used_rows].contains(&numbers_in(row)));
    if is_full_square && !table.has_signs() && expected.size.is_none_or(|(rows, _)| rows == used_rows) {
        table.rows.retain(|row| numbers_in(row) > 0);
    }
    let [rows, columns] = edges(&mut table, expected.size)?;
    if rows.len().max(columns.len()) > Grid::MAX_SIDE {
        return Err(FormatError::too_large());
    }
    let mut numbers = Vec::new();
    for (row, entries) in table.rows.iter().enumerate() {
        let place = |column: usize| (row as i64 - rows.start as i64, column as i64 - columns.start as i64);
        numbers.extend(
            entries.iter().enumerate().filter_map(|(column, entry)| Some((entry.number()?, place(column)))),
        );
    }
    let inside = table
        .rows
        .iter()
        .take(rows.end)
        .skip(rows.start)
        .flat_map(|row| row.iter().take(columns.end).skip(columns.start));
    if !expected.has_holes && may_mark_holes(inside) {
        let remedy = "if one of them means a hole, draw the board for --shape, and otherwise use one";
        return Err(FormatError::on_line(
            table.line,
            format!("it is ambiguous why cells are left empty in two ways; {remedy}"),
        ));
    }
    if counts_from_zero(&table, &numbers, expected) {
        numbers.iter_mut().for_each(|(number, _)| *number = number.saturating_add(1));
        table.notes.push("the numbers start at 0, so each is taken as one higher".into());
    } else if numbers.extract_if(.., |(number, _)| *number == 0).count() == 1 {
        table.notes.push("took the 0 for an empty cell".into());
    }
    Ok(Filling { line: table.line, size: (rows.len(), columns.len()), numbers, notes: table.notes })
}

/// Whether a sign that people use for holes stands beside another way to leave a cell empty.
fn may_mark_holes<'a>(entries: impl Iterator<Item = &'a Entry>) -> bool {
    let mut ways: BTreeMap<char, usize> = BTreeMap::new();
    let way = |entry: &Entry| match entry {
        Entry::Sign(sign) => Some(*sign),
        Entry::Blank => Some(' '),
        other => (other.number() == Some(0)).then_some('0'),
    };
    entries.filter_map(way).for_each(|way| *ways.entry(way).or_default() += 1);
    ways.retain(|&way, &mut count| way != '0' || count > 1);
    ways.len() > 1 && ways.keys().any(|way| "#*■x1".contains(*way))
}

/// A lone 0 is the first number if empty cells look different, or if it is one move from 1.
fn counts_from_zero(table: &Table, numbers: &[(u32, Place)], expected: &Expected) -> bool {
    let places =
        |wanted| numbers.iter().filter(move |(number, _)| *number == wanted).map(|&(_, place)| place);
    let [zero] = places(0).collect::<Vec<_>>()[..] else { return false };
    let has_the_last = places(numbers.len() as u32).next().is_some() && !table.has_signs();
    !has_the_last && (table.has_signs() || places(1).any(|one| expected.is_move(zero, one)))
}

/// The board's rows and columns within the table.
fn edges(table: &mut Table, expected: Option<(usize, usize)>) -> Result<[Range<usize>; 2], FormatError> {
    let size @ (height, width) = table.size();
    let is_written = |row: usize, column: usize| table.rows[row][column] != Entry::Blank;
    let span = |length: usize, is_used: &dyn Fn(usize) -> bool| {
        (0..length)
            .find(|&index| is_used(index))
            .zip((0..length).rfind(|&index| is_used(index)))
            .map_or(0..0, |(first, last)| first..last + 1)
    };
    let rows = span(height, &|row| (0..width).any(|column| is_written(row, column)));
    let columns = span(width, &|column| (0..height).any(|row| is_written(row, column)));
    let written = (rows.len(), columns.len());
    let area = written.0 * written.1;
    let is_solid = rows.clone().all(|row| columns.clone().all(|column| is_written(row, column)));
    let is_whole = is_solid
        && (table.has_signs()
            || area > 4 && 2 * table.numbers().filter(|&number| number as usize <= area).count() > area);
    // A small solid block may be a game's first moves on a larger board.
    let may_be_part = !table.has_signs()
        && expected.map_or(area < 16 && height == width && written != size, |wanted| {
            written.0 <= wanted.0 && written.1 <= wanted.1 && written != wanted
        });
    let is_whole = is_whole && !may_be_part;
    let ambiguous = |remedy: &str| {
        FormatError::on_line(
            table.line,
            format!("it is ambiguous where this {height}x{width} table's board ends; {remedy}"),
        )
    };
    let found = match expected {
        Some(wanted) if wanted == size => [0..height, 0..width],
        _ if is_whole => [rows, columns],
        Some((wanted_rows, wanted_columns)) => {
            let fitted = fit(height, rows, wanted_rows, table.is_open_ended).zip(fit(
                width,
                columns,
                wanted_columns,
                table.is_open_ended,
            ));
            fitted
                .ok_or_else(|| {
                    ambiguous("remove the empty rows and columns around it, or write its empty cells as dots")
                })?
                .into()
        }
        None if size != USUAL_SIZE && written == USUAL_SIZE => [rows, columns],
        None if height == width || written == size && !table.is_open_ended => [0..height, 0..width],
        None if written.0 == written.1 && (written.0 == height || written.1 == width) => [rows, columns],
        None => return Err(ambiguous("name the size, such as 10x10, or write its empty cells as dots")),
    };
    if !is_whole && (found[0].len(), found[1].len()) != size {
        let [row, column] = [0, 1].map(|axis| found[axis].start + 1);
        table.notes.push(format!("took the board to begin in row {row} and column {column} of the table"));
    }
    if !is_whole && table.is_open_ended && expected.is_none() && written != USUAL_SIZE {
        table.notes.push("took the board to end where its numbers do; name its size if it is larger".into());
    }
    Ok(found)
}

/// Along one axis. A table that cannot fit keeps its length, for the caller to report.
fn fit(length: usize, written: Range<usize>, wanted: usize, is_open_ended: bool) -> Option<Range<usize>> {
    match length {
        _ if written.len() >= wanted => Some(written),
        _ if length <= wanted => Some(0..if is_open_ended { wanted } else { length }),
        _ if written.start == 0 => Some(0..wanted),
        _ if written.end == length && !is_open_ended => Some(length - wanted..length),
        _ => None,
    }
}

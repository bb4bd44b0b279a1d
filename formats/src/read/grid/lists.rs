//! Games written as lists: of cells, of flat indices, or of a grid's numbers on one line.

use std::collections::HashSet;

use leapcount_puzzle::Grid;

use super::filling::{Expected, Filling, Place, USUAL_SIZE};
use super::tables::Table;
use crate::error::{FormatError, FormatErrorKind};
use crate::read::entry::Entry;

/// `None` if the table is a grid.
pub(super) fn lists(table: &Table, expected: &Expected) -> Option<Result<Vec<Filling>, FormatError>> {
    let size @ (height, width) = table.size();
    let numbers = |row: &[Entry]| {
        row.iter().filter(|entry| **entry != Entry::Blank).map(Entry::number).collect::<Option<Vec<u32>>>()
    };
    if expected.size == Some(size) || height.min(width) > 2 && width < 16 {
        return None;
    }
    // A list has no gaps, so these are a few numbers on a sheet.
    let written = |row: &Vec<Entry>| row.iter().map(|entry| *entry != Entry::Blank).collect::<Vec<_>>();
    let pattern = written(&table.rows[0]);
    if pattern.split(|&is_written| !is_written).filter(|run| !run.is_empty()).count() != 1
        || table.rows.iter().any(|row| written(row) != pattern)
    {
        return None;
    }
    let rows: Vec<Vec<u32>> = table.rows.iter().map(|row| numbers(row)).collect::<Option<_>>()?;
    let is_distinct = |numbers: &[u32]| numbers.iter().collect::<HashSet<_>>().len() == numbers.len();
    let all = rows.concat();
    if rows.iter().all(|row| row.len() == 2) {
        let is_grid = expected.size.is_none()
            && is_distinct(&all)
            && all.iter().all(|&number| number as usize <= all.len());
        return (!is_grid).then(|| Ok(vec![pairs(table, &rows, expected)?]));
    }
    let is_a_game = |row: &Vec<u32>| {
        is_distinct(row) && row.len() >= 16 && row.iter().all(|&number| number as usize <= row.len())
    };
    match height.min(width) {
        1 if all.len() > 2 => Some(flat(table, &all, expected).map(|filling| vec![filling])),
        2.. if rows.iter().all(is_a_game) => {
            Some(rows.iter().map(|row| flat(table, row, expected)).collect())
        }
        _ => None,
    }
}

fn pairs(table: &Table, rows: &[Vec<u32>], expected: &Expected) -> Result<Filling, FormatError> {
    let first = i64::from(!rows.iter().flatten().any(|&number| number == 0));
    let places: Vec<Place> =
        rows.iter().map(|pair| (i64::from(pair[0]) - first, i64::from(pair[1]) - first)).collect();
    listed(table.line, places, expected, format!("took the pairs for row and column, counted from {first}"))
}

/// A filling that numbers these places in turn. Its board is the usual one if they fit that, and
/// do not fill a smaller one.
pub(super) fn listed(
    line: usize,
    places: Vec<Place>,
    expected: &Expected,
    note: String,
) -> Result<Filling, FormatError> {
    let reach = places
        .iter()
        .fold((1, 1), |(rows, columns), &(row, column)| (rows.max(row + 1), columns.max(column + 1)));
    let reach = (reach.0 as usize, reach.1 as usize);
    let fits = places
        .iter()
        .filter(|(row, column)| *row < USUAL_SIZE.0 as i64 && *column < USUAL_SIZE.1 as i64)
        .count();
    let size = match expected.size {
        Some(size) => size,
        None if reach.0.max(reach.1) > Grid::MAX_SIDE => return Err(FormatError::too_large()),
        None if reach.0 * reach.1 == places.len() && places.len() > 4 => reach,
        // One stray cell is a typo, not a larger board.
        None if fits + 1 >= places.len() => USUAL_SIZE,
        None => {
            return Err(FormatError::on_line(
                line,
                "the list does not show how large its board is; name the size, such as 12x12",
            )
            .of_kind(FormatErrorKind::AmbiguousSize));
        }
    };
    Ok(Filling { line, size, numbers: (1..).zip(places).collect(), holes: Vec::new(), notes: vec![note] })
}

/// The list may say which cell each number is on, or which number each cell has. The reading with
/// more legal moves is the one that was meant.
fn flat(table: &Table, list: &[u32], expected: &Expected) -> Result<Filling, FormatError> {
    let side = list.len().isqrt();
    let highest = list.iter().max().map_or(0, |&highest| highest as usize);
    let square = (side * side == list.len() && highest <= list.len()).then_some((side, side));
    let size @ (rows, columns) = expected.size.or(square).unwrap_or(USUAL_SIZE);
    let place = |index: i64| (index.div_euclid(columns as i64), index.rem_euclid(columns as i64));
    let zeros = list.iter().filter(|&&number| number == 0).count();
    let as_cells = |first: i64| {
        let numbers =
            (1..).zip(list.iter().map(|&index| place(i64::from(index) - first))).collect::<Vec<_>>();
        (numbers, format!("took the list for cells in reading order, counted from {first}"))
    };
    let as_numbers = (list.len() == rows * columns).then(|| {
        let numbers = list
            .iter()
            .zip(0..)
            .map(|(&number, index)| (number.saturating_add(u32::from(zeros == 1)), place(index)));
        (
            numbers.filter(|(number, _)| *number > 0).collect(),
            "took the list for the grid's numbers, row after row".into(),
        )
    });
    let readings =
        [as_numbers, (highest < rows * columns).then(|| as_cells(0)), (zeros == 0).then(|| as_cells(1))];
    let legal_moves = |(numbers, _): &(Vec<(u32, Place)>, String)| {
        let mut sorted = numbers.clone();
        sorted.sort_unstable();
        sorted
            .array_windows()
            .filter(|[a, b]| a.0.checked_add(1) == Some(b.0) && expected.is_move(a.1, b.1))
            .count()
    };
    // Of equally good readings the last is taken, which counts from 1.
    let best = readings
        .into_iter()
        .flatten()
        .max_by_key(legal_moves)
        .filter(|best| 2 * legal_moves(best) >= best.0.len().saturating_sub(1));
    let (numbers, note) = best.ok_or_else(|| {
        FormatError::on_line(table.line, format!("this list is no game on {rows}x{columns}; name the size, or write one row of the board on each line"))
    })?;
    if rows.max(columns) > Grid::MAX_SIDE {
        return Err(FormatError::too_large());
    }
    Ok(Filling { line: table.line, size, numbers, holes: Vec::new(), notes: vec![note] })
}

//! Decides which cell of the board each number of a table is on, and what a 0 means.
//!
//! ```text
//! ,,,,         The blank row and column are a margin, so the board is 3x4.
//! ,0,.,.,1     Empty cells are dots, so the 0 is not one: the player counted from 0.
//! ,.,.,.,.     That gives 1 at 1,1, 2 at 1,4 and 3 at 3,2.
//! ,.,2,.,.
//! ```
//!
//! The steps are to part grids that stand one under another, drop blank rows from a full grid,
//! find the board's `extent`, find its `holes`, and settle the zeros. A choice that
//! could be wrong leaves a note.

use leapcount_puzzle::Grid;

use super::extent::{Extent, find_board};
use super::filling::{Expected, Filling, Place};
use super::holes::{self, way_of, way_of_holes};
use super::tables::Table;
use crate::error::{FormatError, FormatErrorKind};
use crate::read::entry::Entry;

/// With fewer rows, a square of numbers may be a game's first moves on a larger board.
const FEWEST_ROWS_OF_A_FULL_SQUARE: usize = 5;

/// The grids in a table that is not a list.
pub(super) fn grids(table: Table, expected: &Expected) -> Result<Vec<Filling>, FormatError> {
    let mut fillings = Vec::new();
    for table in split_stacked(table, expected) {
        let filling = grid(table, expected)?;
        if filling.size.0 * filling.size.1 > 0 {
            fillings.push(filling);
        }
    }
    Ok(fillings)
}

/// A table with several 1s is cut at its blank rows, or else into parts as high as the board, if
/// that leaves one 1 in each part.
fn split_stacked(table: Table, expected: &Expected) -> Vec<Table> {
    let ones_in =
        |rows: &[Vec<Entry>]| rows.iter().flatten().filter(|entry| **entry == Entry::Number(1)).count();
    if ones_in(&table.rows) < 2 {
        return vec![table];
    }
    let is_blank = |row: &Vec<Entry>| row.iter().all(|entry| *entry == Entry::Blank);
    let at_blank_rows: Vec<_> = table.rows.split(is_blank).filter(|part| !part.is_empty()).collect();
    let (height, width) = table.size();
    let board_height = expected.size.map_or(width, |(rows, _)| rows).max(1);
    let by_height = height.is_multiple_of(board_height).then(|| table.rows.chunks(board_height).collect());
    let cuts = [Some(at_blank_rows), by_height];
    let parts = cuts.into_iter().flatten().find(|parts| parts.iter().all(|part| ones_in(part) == 1));
    let table_of = |rows: &[Vec<Entry>]| Table { rows: rows.into(), notes: table.notes.clone(), ..table };
    let tables = parts.map(|parts| parts.into_iter().map(table_of).collect());
    tables.unwrap_or_else(|| vec![table])
}

fn grid(mut table: Table, expected: &Expected) -> Result<Filling, FormatError> {
    drop_blank_rows_of_a_full_square(&mut table, expected);
    let board = find_board(&mut table, expected.size)?;
    let size @ (rows, columns) = board.size();
    if rows.max(columns) > Grid::MAX_SIDE {
        return Err(FormatError::too_large());
    }
    let holes = find_holes(&mut table, &board, expected)?;
    let mut numbers = placed_numbers(&table, &board);
    settle_zeros(&mut numbers, &mut table, expected);
    Ok(Filling { line: table.line, size, numbers, holes, notes: table.notes })
}

/// On a board that is known to have holes, every place without a number is alike.
fn find_holes(table: &mut Table, board: &Extent, expected: &Expected) -> Result<Vec<Place>, FormatError> {
    let way = match way_of_holes(board.entries(table)) {
        Ok(Some(way)) if !expected.has_holes => way,
        Err(_) if !expected.has_holes => {
            let message = "it is ambiguous why cells are left empty in two ways; \
                           write # for a hole and a dot for an empty cell";
            return Err(FormatError::on_line(table.line, message).of_kind(FormatErrorKind::AmbiguousHoles));
        }
        _ => {
            let doubt =
                holes::doubt(&board.entries(table).collect::<Vec<_>>(), expected.is_move((0, 0), (0, 1)))
                    .filter(|_| !expected.has_holes);
            table.notes.extend(doubt);
            return Ok(Vec::new());
        }
    };
    let (rows, columns) = board.size();
    let is_on_board =
        |(row, column): Place| (0..rows as i64).contains(&row) && (0..columns as i64).contains(&column);
    let holes =
        placed(table, board).filter(|&(entry, place)| way_of(entry) == Some(way) && is_on_board(place));
    let holes: Vec<Place> = holes.map(|(_, place)| place).collect();
    table.notes.push(holes::note(way, holes.len()));
    Ok(holes)
}

/// A full square has no empty rows of its own, so any among its rows are only spacing.
fn drop_blank_rows_of_a_full_square(table: &mut Table, expected: &Expected) {
    let numbers_in = |row: &Vec<Entry>| row.iter().filter_map(Entry::number).count();
    let side = table.rows.iter().filter(|row| numbers_in(row) > 0).count();
    let is_square = table.rows.iter().all(|row| [0, side].contains(&numbers_in(row)));
    let is_full =
        !table.has_signs() && table.numbers().max().unwrap_or(0) as usize == table.numbers().count();
    let fits_the_board = expected.size.is_none_or(|(rows, _)| rows == side);
    if side >= FEWEST_ROWS_OF_A_FULL_SQUARE && is_square && is_full && fits_the_board {
        table.rows.retain(|row| numbers_in(row) > 0);
    }
}

/// Every entry of the table, with its place as seen from the board's top left corner.
fn placed<'a>(table: &'a Table, board: &Extent) -> impl Iterator<Item = (&'a Entry, Place)> {
    let (top, left) = (board.rows.start as i64, board.columns.start as i64);
    let rows = (-top..).zip(&table.rows);
    rows.flat_map(move |(row, entries)| {
        (-left..).zip(entries).map(move |(column, entry)| (entry, (row, column)))
    })
}

fn placed_numbers(table: &Table, board: &Extent) -> Vec<(u32, Place)> {
    placed(table, board).filter_map(|(entry, place)| Some((entry.number()?, place))).collect()
}

/// Either the count begins at 0, or each 0 is an empty cell.
fn settle_zeros(numbers: &mut Vec<(u32, Place)>, table: &mut Table, expected: &Expected) {
    if counts_from_zero(numbers, table, expected) {
        numbers.iter_mut().for_each(|(number, _)| *number = number.saturating_add(1));
        table.notes.push("the numbers start at 0, so each is taken as one higher".into());
        return;
    }
    let zeros = numbers.extract_if(.., |(number, _)| *number == 0).count();
    if zeros == 1 {
        table.notes.push("took the 0 for an empty cell".into());
    }
}

/// A lone 0 is the first number if empty cells look different, or if it is one move from 1.
fn counts_from_zero(numbers: &[(u32, Place)], table: &Table, expected: &Expected) -> bool {
    let places_of =
        |wanted| numbers.iter().filter(move |(number, _)| *number == wanted).map(|&(_, place)| place);
    let [zero] = places_of(0).collect::<Vec<_>>()[..] else { return false };
    // Counted from 0, n numbers end at n - 1.
    let has_the_last_from_1 = places_of(numbers.len() as u32).next().is_some();
    table.has_signs() || !has_the_last_from_1 && places_of(1).any(|one| expected.is_move(zero, one))
}

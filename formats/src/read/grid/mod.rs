//! Finds the games on a grid in a document, in whichever form they are written.
//!
//! Text that is mostly compass words or arrows goes to `directions`, and chess squares go to
//! `squares`. Any other is read in stages:
//! `rows` takes each line apart, `blocks` gathers the rows, `tables` evens them and drops their
//! labels, and `lists` or `layout` places the numbers.

mod blocks;
mod columns;
mod directions;
mod extent;
mod filling;
mod holes;
mod layout;
mod lists;
mod rows;
mod squares;
mod tables;

use self::blocks::{Blocks, find_blocks};
pub(super) use self::filling::Expected;
use self::filling::Filling;
use self::rows::Row;
use self::tables::{Table, table};
use super::document::{Document, narrowed};
use super::graph::tour;
use super::notes;
use crate::error::{FormatError, FormatErrorKind};

const MOST_GRIDS: usize = 100_000;

/// Every grid in the document; there is at least one.
pub(super) fn read_fillings(document: &Document, expected: &Expected) -> Result<Vec<Filling>, FormatError> {
    let text = match tour(&document.text).transpose()? {
        Some(tours) => {
            tours.iter().map(|(_, cells)| format!("[{}]\n", cells.join(", "))).collect::<String>().into()
        }
        None => narrowed(&document.text),
    };
    let fillings = directions::routes(&text, expected)
        .or_else(|| squares::tours(&text, expected))
        .unwrap_or_else(|| read_blocks(&text, document.is_workbook, expected))?;
    if fillings.is_empty() {
        let remedy =
            "write one row of the board on each line, or name the graph that pairs like A=1 belong to";
        return Err(FormatError::new(FormatErrorKind::NoGrid, format!("it holds no grid; {remedy}")));
    }
    Ok(fillings)
}

fn read_blocks(text: &str, is_workbook: bool, expected: &Expected) -> Result<Vec<Filling>, FormatError> {
    let board_has_one_row = expected.size.is_some_and(|(rows, _)| rows == 1);
    let Blocks { blocks, prose_lines: mut skipped, worded_rows } = find_blocks(text, board_has_one_row)?;
    if blocks.len() > MOST_GRIDS {
        let text = format!("it holds over {MOST_GRIDS} grids; split it");
        return Err(FormatError::new(FormatErrorKind::TooLarge, text));
    }
    let has_grids = blocks.iter().any(|block| block.len() > 2);
    let cells_in = |row: &Row| row.entries.iter().filter(|entry| entry.is_cell()).count();
    let mut fillings = Vec::new();
    for block in blocks {
        // Beside real grids, a few numbers or blanks on their own are a log line or a margin.
        if has_grids && block.len() <= 2 && block.iter().map(cells_in).sum::<usize>() < 5 {
            skipped.extend(block.iter().filter(|row| cells_in(row) > 0).map(|row| row.line));
            continue;
        }
        let beside = [block[0].line - 1, block[block.len() - 1].line + 1];
        let mut table = table(block, expected.is_move((0, 0), (0, 1)))?;
        table.is_open_ended |= is_workbook;
        table.may_lack_a_row = beside.into_iter().find(|line| worded_rows.binary_search(line).is_ok());
        if !table.rows.is_empty() {
            fillings.extend(read_table(table, expected)?);
        }
    }
    skipped.sort_unstable();
    skipped.dedup();
    if let Some(first) = fillings.first_mut().filter(|_| !skipped.is_empty()) {
        first.notes.push(notes::skipped(&skipped, "a grid"));
    }
    Ok(fillings)
}

fn read_table(table: Table, expected: &Expected) -> Result<Vec<Filling>, FormatError> {
    lists::lists(&table, expected).unwrap_or_else(|| layout::grids(table, expected))
}

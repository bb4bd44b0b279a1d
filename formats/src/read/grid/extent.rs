//! Decides where the board lies in a table. Blanks around the numbers may be a margin, or the
//! board's own empty cells.
//!
//! ```text
//! ,,,          A margin: dots mark the empty         1,,,2     No margin: nothing else marks the
//! ,1,.,.       cells, so the board is the 2x3        ,,,       empty cells and the table is square,
//! ,.,.,.       block that is written.                ,,,       so the board is all of its 4x4.
//!                                                    ,,,
//! ```

use std::ops::Range;

use super::filling::USUAL_SIZE;
use super::tables::Table;
use crate::error::{FormatError, FormatErrorKind};
use crate::read::entry::Entry;

/// A rectangle of a table. It may reach past the end of one that is open-ended.
pub(super) struct Extent {
    pub(super) rows: Range<usize>,
    pub(super) columns: Range<usize>,
}

impl Extent {
    fn of_all(table: &Table) -> Self {
        let (height, width) = table.size();
        Self { rows: 0..height, columns: 0..width }
    }

    /// The least rectangle with only blanks outside it.
    fn of_written(table: &Table) -> Self {
        let (height, width) = table.size();
        let is_written = |row: usize, column: usize| table.rows[row][column] != Entry::Blank;
        Self {
            rows: span(height, |row| (0..width).any(|column| is_written(row, column))),
            columns: span(width, |column| (0..height).any(|row| is_written(row, column))),
        }
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.columns.len())
    }

    pub(super) fn entries<'a>(&self, table: &'a Table) -> impl Iterator<Item = &'a Entry> {
        let rows = table.rows.iter().take(self.rows.end).skip(self.rows.start);
        rows.flat_map(|row| row.iter().take(self.columns.end).skip(self.columns.start))
    }
}

/// From the first index that is used to the last.
fn span(length: usize, is_used: impl Fn(usize) -> bool) -> Range<usize> {
    let first = (0..length).find(|&index| is_used(index));
    let last = (0..length).rfind(|&index| is_used(index));
    first.zip(last).map_or(0..0, |(first, last)| first..last + 1)
}

/// `named` is the board's size, if that is known. Any guess is added to the table's notes.
pub(super) fn find_board(table: &mut Table, named: Option<(usize, usize)>) -> Result<Extent, FormatError> {
    let size @ (height, width) = table.size();
    let written = Extent::of_written(table);
    let written_size = written.size();
    let is_whole = is_whole_board(table, &written, named);
    let ambiguous = |remedy: &str| {
        let message = format!("it is ambiguous where this {height}x{width} table's board ends; {remedy}");
        FormatError::on_line(table.line, message).of_kind(FormatErrorKind::AmbiguousSize)
    };
    if let Some(line) = table.may_lack_a_row.filter(|_| named.is_none() && !is_whole && height != width) {
        return Err(ambiguous(&format!("correct line {line} if it is a row of the board, or name the size")));
    }
    let board = match named {
        Some(named) if named == size => Extent::of_all(table),
        _ if is_whole => written,
        Some(named) => fit(table, written, named).ok_or_else(|| {
            ambiguous("remove the empty rows and columns around it, or write its empty cells as dots")
        })?,
        None => guess(table, written)
            .ok_or_else(|| ambiguous("name the size, such as 10x10, or write its empty cells as dots"))?,
    };
    if !is_whole && board.size() != size {
        let (row, column) = (board.rows.start + 1, board.columns.start + 1);
        table.notes.push(format!("took the board to begin in row {row} and column {column} of the table"));
    }
    if !is_whole && table.is_open_ended && named.is_none() && written_size != USUAL_SIZE {
        table.notes.push("took the board to end where its numbers do; name its size if it is larger".into());
    }
    Ok(board)
}

/// Whether what is written shows every cell of the board, so that the blanks are a margin.
fn is_whole_board(table: &Table, written: &Extent, named: Option<(usize, usize)>) -> bool {
    if written.entries(table).any(|entry| *entry == Entry::Blank) {
        return false;
    }
    if table.has_signs() {
        return true;
    }
    let size @ (rows, columns) = written.size();
    let area = rows * columns;
    let most_numbers_fit = 2 * table.numbers().filter(|&number| number as usize <= area).count() > area;
    // A small solid block may be a game's first moves on a larger board.
    let may_be_a_part = match named {
        Some(named) => rows <= named.0 && columns <= named.1 && size != named,
        None => area < 16 && table.size().0 == table.size().1 && size != table.size(),
    };
    area > 4 && most_numbers_fit && !may_be_a_part
}

/// Where a board of the named size lies. `None` if it could lie in several places.
fn fit(table: &Table, written: Extent, named: (usize, usize)) -> Option<Extent> {
    let along_axis = |length: usize, written: Range<usize>, wanted: usize| match length {
        // A board that is too large or too small keeps its length, for the caller to report.
        _ if written.len() >= wanted => Some(written),
        _ if length <= wanted => Some(0..if table.is_open_ended { wanted } else { length }),
        // What is written against one edge of the table holds the board there.
        _ if written.start == 0 => Some(0..wanted),
        _ if written.end == length && !table.is_open_ended => Some(length - wanted..length),
        _ => None,
    };
    let (height, width) = table.size();
    Some(Extent {
        rows: along_axis(height, written.rows, named.0)?,
        columns: along_axis(width, written.columns, named.1)?,
    })
}

/// With no size named, the usual board is the likeliest, and then any square.
fn guess(table: &Table, written: Extent) -> Option<Extent> {
    let (size @ (height, width), written_size @ (rows, columns)) = (table.size(), written.size());
    let is_usual_with_margin = written_size == USUAL_SIZE && size != USUAL_SIZE;
    let has_no_margin = written_size == size && !table.is_open_ended;
    let is_square_from_edge_to_edge = rows == columns && (rows == height || columns == width);
    if is_usual_with_margin {
        Some(written)
    } else if height == width || has_no_margin {
        Some(Extent::of_all(table))
    } else {
        is_square_from_edge_to_edge.then_some(written)
    }
}

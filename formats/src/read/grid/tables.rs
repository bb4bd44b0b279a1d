//! Makes a run of rows into a table, whose rows have equal lengths and no labels.

use leapcount_puzzle::Grid;

use super::columns::{align, split_fused};
use super::rows::Row;
use crate::error::FormatError;
use crate::read::entry::Entry;
use crate::read::limits::{MOST_ENTRIES, MOST_ENTRIES_IN_ALL};

pub(super) struct Table {
    pub(super) line: usize,
    pub(super) rows: Vec<Vec<Entry>>,
    /// Empty cells at its edges may have left no trace.
    pub(super) is_open_ended: bool,
    /// The line above or below it, if that may be one of its rows with a word in it.
    pub(super) may_lack_a_row: Option<usize>,
    pub(super) notes: Vec<String>,
}

impl Table {
    pub(super) fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.rows.first().map_or(0, Vec::len))
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = u32> {
        self.rows.iter().flatten().filter_map(Entry::number)
    }

    pub(super) fn has_signs(&self) -> bool {
        self.rows.iter().flatten().any(|entry| matches!(entry, Entry::Sign(..)))
    }
}

/// `steps_are_moves`: whether consecutive numbers may stand side by side, as labels do.
pub(super) fn table(mut rows: Vec<Row>, steps_are_moves: bool) -> Result<Table, FormatError> {
    let (line, mut notes) = (rows[0].line, Vec::new());
    drop_dash_rulings(&mut rows);
    let mut labelled_columns = None;
    for is_last in [false, true] {
        let Some(last) = rows.len().checked_sub(1).filter(|&last| last > 1) else { break };
        let (index, others) = if is_last { (last, &rows[..last]) } else { (0, &rows[1..]) };
        let written: Vec<&Entry> = rows[index].entries.iter().filter(|entry| entry.is_cell()).collect();
        let other_entries = others.iter().flat_map(|row| &row.entries);
        let what = if is_caption(&rows[index], others) {
            "a caption"
        } else if written.len() + 2 >= others[0].entries.len()
            && are_labels(&written, other_entries, steps_are_moves)
        {
            labelled_columns = Some(written.len());
            "the columns' labels"
        } else {
            continue;
        };
        notes.push(format!("took line {} for {what}", rows.remove(index).line));
    }
    let is_aligned = align(&mut rows);
    split_fused(&mut rows);
    let mut table = Table { line, is_open_ended: is_aligned, may_lack_a_row: None, notes, rows: Vec::new() };
    let lines: Vec<usize> = rows.iter().map(|row| row.line).collect();
    table.rows = evened(rows)?;
    // A column that has no label of its own holds the rows' labels, whatever the moves.
    let has_unlabelled_column = labelled_columns.is_some_and(|columns| columns < table.size().1);
    drop_label_columns(&mut table, steps_are_moves && !has_unlabelled_column);
    for (line, entry) in
        lines.into_iter().zip(&table.rows).flat_map(|(line, row)| row.iter().map(move |entry| (line, entry)))
    {
        if let Entry::Text(text) = entry {
            return Err(FormatError::on_line(
                line,
                format!("{text:?} is not a number; correct it, or write a dot for an empty cell"),
            ));
        }
    }
    Ok(table)
}

/// One or two entries beside much wider rows, or else just the size of those.
fn is_caption(row: &Row, others: &[Row]) -> bool {
    let (height, width) = (others.len(), others[0].entries.len());
    let is_size = [[height, width], [width, height]].iter().any(|size| match row.entries[..] {
        [Entry::Number(side)] => *size == [side as usize; 2],
        [Entry::Number(a), Entry::Number(b)] => *size == [a as usize, b as usize],
        _ => false,
    });
    let is_narrow = row.entries.len() <= 2 && width > 3 || is_size && width > row.entries.len();
    is_narrow && others.iter().all(|row| row.entries.len() == width)
}

/// Rows of dashes alone are rulings, unless dashes mark empty cells in other rows too.
fn drop_dash_rulings(rows: &mut Vec<Row>) {
    let dashes = |row: &Row| row.entries.iter().filter(|entry| matches!(entry, Entry::Sign('-', _))).count();
    let is_ruling = |row: &Row| dashes(row) == row.entries.len();
    if rows.iter().all(|row| dashes(row) == 0 || is_ruling(row)) && !rows.iter().all(is_ruling) {
        let has_empty_header =
            rows[0].entries.iter().all(|entry| *entry == Entry::Blank) && rows.get(1).is_some_and(is_ruling);
        rows.drain(..usize::from(has_empty_header));
        rows.retain(|row| !is_ruling(row));
    }
}

/// Whether these count from 0 or 1, up or down, and cannot be a part of the game.
fn are_labels<'a>(
    entries: &[&Entry],
    others: impl Iterator<Item = &'a Entry>,
    steps_are_moves: bool,
) -> bool {
    let Some(mut numbers) = entries.iter().map(|entry| entry.number()).collect::<Option<Vec<u32>>>() else {
        return false;
    };
    if numbers.first() > numbers.last() {
        numbers.reverse();
    }
    let [first @ (0 | 1), _, .., last] = numbers[..] else { return false };
    let repeats = || others.filter_map(Entry::number).filter(|number| (1..=last).contains(number)).count();
    numbers.iter().copied().eq(first..=last) && (!steps_are_moves || 2 * repeats() > numbers.len())
}

/// Some programs leave out a row's last separators.
fn evened(rows: Vec<Row>) -> Result<Vec<Vec<Entry>>, FormatError> {
    let written =
        |row: &Row| row.entries.iter().rposition(|entry| *entry != Entry::Blank).map_or(0, |last| last + 1);
    let width = rows.iter().map(|row| row.entries.len()).max().unwrap_or(0);
    if width > MOST_ENTRIES && rows.len() > 1
        || rows.len() > Grid::MAX_SIDE * Grid::MAX_SIDE
        || rows.len() * width > MOST_ENTRIES_IN_ALL
    {
        return Err(FormatError::too_large());
    }
    let uses_blanks = rows.iter().any(|row| row.entries[..written(row)].contains(&Entry::Blank))
        && !rows.iter().flat_map(|row| &row.entries).any(|entry| matches!(entry, Entry::Sign(..)));
    let is_even = |length: fn(&Row) -> usize| rows.iter().all(|row| length(row) == length(&rows[0]));
    let cells = |row: &Row| row.entries.iter().filter(|entry| entry.is_cell()).count();
    if !uses_blanks && !is_even(|row| row.entries.len()) && !is_even(cells) {
        let usual = rows
            .iter()
            .max_by_key(|row| rows.iter().take(9).filter(|other| cells(other) == cells(row)).count());
        let usual = usual.expect("a block has rows");
        let odd = rows.iter().find(|row| cells(row) != cells(usual)).expect("the rows differ");
        return Err(FormatError::on_line(
            odd.line,
            format!(
                "it has {} entries but line {} has {}; separate the numbers, and write every empty cell as a dot",
                cells(odd),
                usual.line,
                cells(usual)
            ),
        ));
    }
    let pad = |mut row: Row| {
        row.entries.resize(width, Entry::Blank);
        row.entries
    };
    Ok(rows.into_iter().map(pad).collect())
}

/// Drops a first or last column of labels or remarks, with the blank columns beyond it.
fn drop_label_columns(table: &mut Table, steps_are_moves: bool) {
    for is_last in [false, true] {
        let (height, width) = table.size();
        let column = |index: usize| {
            table.rows.iter().map(move |row| &row[index]).filter(|entry| **entry != Entry::Blank)
        };
        let mut used = (0..width).filter(|&index| column(index).next().is_some());
        let Some(index) = (if is_last { used.next_back() } else { used.next() }).filter(|_| width > 1) else {
            return;
        };
        let entries: Vec<&Entry> = column(index).collect();
        let others = (0..width).filter(|&other| other != index).flat_map(column);
        // A word on its own may be a mistyped number, unless it is a remark beyond an empty column.
        let is_remark = is_last
            && index > 0
            && column(index - 1).next().is_none()
            && entries.iter().all(|entry| matches!(entry, Entry::Text(text) if text.len() > 4));
        let is_words = is_remark
            || 2 * entries.len() > height && entries.iter().all(|entry| matches!(entry, Entry::Text(_)));
        let is_counting =
            width > 2 && entries.len() + 2 >= height && are_labels(&entries, others, steps_are_moves);
        if is_words || is_counting {
            table
                .rows
                .iter_mut()
                .for_each(|row| drop(row.drain(if is_last { index..width } else { 0..index + 1 })));
            table
                .notes
                .push(format!("took the {} column for labels", if is_last { "last" } else { "first" }));
        }
    }
}

//! Decides which rows of a document belong together. Each such *block* becomes one table.
//!
//! Prose ends a block, and so does a blank line. A frame's rulings do not.
//!
//! ```text
//! My games      prose
//! 1 . . 2       first block
//! -------       a ruling
//! . . . .       first block
//!
//! 1 . . .       second block
//! . . . .       second block
//! ```
//!
//! Two kinds of blank line are passed over: those of a grid that has one after every row, and a
//! stray one that cuts a square grid in two.

use super::rows::{Piece, Row, pieces};
use crate::error::FormatError;
use crate::read::entry::Entry;
use crate::read::limits::{MOST_ENTRIES, MOST_ENTRIES_IN_ALL};

/// Four of the largest boards, with eight bytes for each entry.
const MOST_TEXT_BYTES: usize = 8 * MOST_ENTRIES_IN_ALL;
/// The cells of the largest board, one on each line.
const MOST_LINES: usize = MOST_ENTRIES * MOST_ENTRIES;
/// Two blocks with fewer rows between them are more likely two small games than one.
const FEWEST_ROWS_TO_REJOIN: usize = 5;

#[derive(Default)]
pub(super) struct Blocks {
    /// None of them is empty.
    pub(super) blocks: Vec<Vec<Row>>,
    /// From 1, in order.
    pub(super) prose_lines: Vec<usize>,
    /// Those of them that may be a row with a word in it.
    pub(super) worded_rows: Vec<usize>,
}

/// On a board with one row, single rows between blank lines are separate games.
pub(super) fn find_blocks(text: &str, board_has_one_row: bool) -> Result<Blocks, FormatError> {
    let mut gatherer = Gatherer { board_has_one_row, ..Gatherer::default() };
    check_size(text)?;
    for (line, text) in (1..).zip(text.lines()) {
        for piece in pieces(line, text) {
            match piece {
                Piece::Row(row) => gatherer.add_row(row),
                Piece::Ruling => gatherer.add_ruling(),
                Piece::Gap => gatherer.add_gap(),
                Piece::Prose => gatherer.add_prose(line),
                Piece::WordedRow => {
                    gatherer.found.worded_rows.push(line);
                    gatherer.add_prose(line);
                }
                Piece::EndOfList => gatherer.start_afresh(),
            }
        }
    }
    gatherer.end_block();
    Ok(rejoin_halves(gatherer.found))
}

/// Counts about the entries of a text, in one quick pass before any is kept: the words, and the
/// separators that follow another.
fn check_size(text: &str) -> Result<(), FormatError> {
    let is_separator = |byte: u8| matches!(byte, b',' | b';' | b'|' | b'&' | b'\t' | b'\n');
    let (mut entries, mut lines, mut has_word, mut before) = (0, 0, false, b' ');
    for byte in text.bytes() {
        let begins_a_word = byte != b' ' && !is_separator(byte) && (before == b' ' || is_separator(before));
        entries += usize::from(begins_a_word || is_separator(byte) && !has_word);
        lines += usize::from(byte == b'\n');
        (has_word, before) = (!is_separator(byte) && (has_word || begins_a_word), byte);
    }
    let is_too_large = entries > MOST_ENTRIES_IN_ALL || lines > MOST_LINES || text.len() > MOST_TEXT_BYTES;
    if is_too_large { Err(FormatError::too_large()) } else { Ok(()) }
}

#[derive(Default)]
struct Gatherer {
    board_has_one_row: bool,
    found: Blocks,
    /// The rows of the block that is not yet ended.
    block: Vec<Row>,
    /// A blank line has come since the last row. The next row decides whether it ends the block.
    is_after_gap: bool,
    /// A ruling has come since the last blank line or prose, so the next is not under a header.
    has_ruling: bool,
    /// A blank line has come between every two rows of the block.
    is_double_spaced: bool,
}

impl Gatherer {
    fn add_row(&mut self, row: Row) {
        let is_like_the_only_row =
            matches!(&self.block[..], [only] if only.entries.len().abs_diff(row.entries.len()) <= 1);
        let may_begin_double_spacing = is_like_the_only_row && !self.board_has_one_row;
        self.is_double_spaced = self.is_after_gap && (self.is_double_spaced || may_begin_double_spacing);
        if self.is_after_gap && !self.is_double_spaced {
            self.end_block();
        }
        self.is_after_gap = false;
        self.block.push(row);
    }

    fn add_ruling(&mut self) {
        // Markdown needs a header, and people leave it empty.
        let is_blank = |row: &Row| row.entries.iter().all(|entry| *entry == Entry::Blank);
        if !self.has_ruling && matches!(&self.block[..], [header] if is_blank(header)) {
            self.block.clear();
        }
        self.has_ruling = true;
    }

    fn add_gap(&mut self) {
        self.is_after_gap = true;
        self.has_ruling = false;
    }

    fn add_prose(&mut self, line: usize) {
        self.found.prose_lines.push(line);
        self.start_afresh();
    }

    /// Ends the block, and forgets how it was laid out.
    fn start_afresh(&mut self) {
        self.end_block();
        self.has_ruling = false;
        self.is_double_spaced = false;
    }

    fn end_block(&mut self) {
        if !self.block.is_empty() {
            self.found.blocks.push(std::mem::take(&mut self.block));
        }
    }
}

fn rejoin_halves(Blocks { blocks, prose_lines, worded_rows }: Blocks) -> Blocks {
    let mut joined: Vec<Vec<Row>> = Vec::new();
    for block in blocks {
        match joined.last_mut() {
            Some(upper) if are_halves(upper, &block, &prose_lines) => upper.extend(block),
            _ => joined.push(block),
        }
    }
    Blocks { blocks: joined, prose_lines, worded_rows }
}

/// Whether a stray blank line has cut one square grid in two.
fn are_halves(upper: &[Row], lower: &[Row], prose_lines: &[usize]) -> bool {
    let (above, below) = (&upper[upper.len() - 1], &lower[0]);
    let (height, width) = (upper.len() + lower.len(), below.entries.len());
    let is_one_gap_apart =
        below.line == above.line + 2 && prose_lines.binary_search(&(above.line + 1)).is_err();
    // A column of labels makes a square grid one wider than it is high.
    let is_square = above.entries.len() == width && (width == height || width == height + 1);
    let has_1 = |rows: &[Row]| rows.iter().any(|row| row.entries.contains(&Entry::Number(1)));
    is_one_gap_apart && is_square && height >= FEWEST_ROWS_TO_REJOIN && has_1(upper) != has_1(lower)
}

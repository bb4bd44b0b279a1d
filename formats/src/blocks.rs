//! Finds the runs of rows in a document.

use super::FormatError;
use super::rows::{Entry, MOST_ENTRIES, MOST_ENTRIES_IN_ALL, Piece, Row, pieces};

/// Runs of rows, and the lines of prose between them. Single rows with a blank line after each are
/// one run, unless the board has one row.
pub(super) fn blocks(text: &str, has_one_row: bool) -> Result<(Vec<Vec<Row>>, Vec<usize>), FormatError> {
    let (mut blocks, mut prose, mut entries) = (Vec::<Vec<Row>>::new(), Vec::new(), 0);
    let (mut block, mut after_gap, mut is_framed, mut is_double_spaced) =
        (Vec::<Row>::new(), false, false, false);
    for (line, text) in (1..).zip(text.lines()) {
        entries += 1 + text.len() / 16;
        if entries > MOST_ENTRIES_IN_ALL || text.len() > 16 * MOST_ENTRIES * MOST_ENTRIES {
            return Err(FormatError::too_large());
        }
        for piece in pieces(line, text) {
            match piece {
                Piece::Row(row) => {
                    entries += row.entries.len();
                    let could_space = !has_one_row
                        && block.len() == 1
                        && (block[0].entries.len().abs_diff(row.entries.len()) <= 1);
                    is_double_spaced = after_gap && (is_double_spaced || could_space);
                    if std::mem::take(&mut after_gap) && !is_double_spaced {
                        blocks.push(std::mem::take(&mut block));
                    }
                    block.push(row);
                }
                // Markdown needs a header, and people leave it empty.
                Piece::Ruling
                    if !is_framed
                        && matches!(&block[..], [header] if header.entries.iter().all(|entry| *entry == Entry::Blank)) =>
                {
                    (block, is_framed) = (Vec::new(), true);
                }
                Piece::Ruling => is_framed = true,
                Piece::Gap => (after_gap, is_framed) = (true, false),
                Piece::Prose(line) => {
                    prose.extend((line > 0).then_some(line));
                    blocks.push(std::mem::take(&mut block));
                    (is_framed, is_double_spaced) = (false, false);
                }
            }
        }
    }
    blocks.push(block);
    blocks.retain(|block| !block.is_empty());
    blocks.dedup_by(|lower, upper| {
        let is_one = are_halves(upper, lower, &prose);
        upper.extend(lower.drain(..if is_one { lower.len() } else { 0 }));
        is_one
    });
    Ok((blocks, prose))
}

/// Whether a stray blank line has cut one square grid in two.
fn are_halves(upper: &[Row], lower: &[Row], prose: &[usize]) -> bool {
    let (last, width) = (&upper[upper.len() - 1], lower[0].entries.len());
    let has_1 = |rows: &[Row]| rows.iter().any(|row| row.entries.contains(&Entry::Number(1)));
    lower[0].line == last.line + 2
        && prose.binary_search(&(last.line + 1)).is_err()
        && last.entries.len() == width
        && (width.saturating_sub(1).max(5)..=width).contains(&(upper.len() + lower.len()))
        && has_1(upper) != has_1(lower)
}

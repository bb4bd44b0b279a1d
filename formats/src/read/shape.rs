//! Reads the drawing of a board.

use std::collections::BTreeSet;

use super::document::narrowed;
use super::entry::Entry;
use super::limits::MOST_ENTRIES;
use super::lines::{Line, board_lines, fields, is_blank, separator};
use super::notes::{shown, skipped};
use crate::error::{FormatError, FormatErrorKind};

const USUAL_CELLS: &str = "#Xx*Oo@1■█▪●";
const USUAL_HOLES: &str = ".-_·□";
const SEPARATORS: &str = " ,;|\t";
/// A space may stand after each.
const MOST_MARKS_IN_A_ROW: usize = 2 * MOST_ENTRIES;

/// Reads the drawing of a board as rows of flags, true for a cell. `cell_mark` settles which mark
/// is a cell; without it the usual conventions decide, and a drawing that fits none is refused.
///
/// ```
/// let drawing = "
///     #.#
///     .#.";
/// let shape = leapcount_formats::read_shape(drawing, None)?;
/// assert_eq!(shape, [[true, false, true], [false, true, false]]);
/// # Ok::<(), leapcount_formats::FormatError>(())
/// ```
pub fn read_shape(text: &str, cell_mark: Option<char>) -> Result<Vec<Vec<bool>>, FormatError> {
    Ok(read_shape_with_notes(text, cell_mark)?.0)
}

/// The same, with a note of each line that is left out, and of the mark that is taken for a cell.
pub fn read_shape_with_notes(
    text: &str,
    cell_mark: Option<char>,
) -> Result<(Vec<Vec<bool>>, Vec<String>), FormatError> {
    let text = narrowed(text);
    let mut lines = board_lines(&text)?;
    // A title, a comment or a code fence may stand above the drawing, and a fence below it.
    let is_prose = |line: &str| {
        let letters: BTreeSet<char> =
            line.chars().filter(|mark| mark.is_alphabetic()).map(|mark| mark.to_ascii_lowercase()).collect();
        letters.len() > 2 || line.starts_with("```")
    };
    let is_empty = |line: &str| line.chars().all(|mark| SEPARATORS.contains(mark));
    let first = lines.iter().position(|(_, line)| !is_prose(line) && !is_empty(line));
    // The empty rows of a sheet below its last title are its margin.
    let above = lines[..first.unwrap_or(0)].iter().rposition(|(_, line)| is_prose(line) || is_blank(line));
    let titles: Vec<Line<'_>> =
        lines.drain(..above.map_or(0, |last| last + 1)).filter(|(_, line)| !is_empty(line)).collect();
    lines.pop_if(|(_, line)| line.starts_with("```") && first.is_some());
    if let Some((number, _)) = lines.iter().find(|(_, line)| is_blank(line)) {
        return Err(FormatError::on_line(*number, "it is blank; remove it, or draw a row of holes as dots"));
    }
    let mut notes = Vec::from_iter(
        (!titles.is_empty())
            .then(|| skipped(&titles.iter().map(|&(line, _)| line).collect::<Vec<_>>(), "the drawing")),
    );
    let rows = without_margin(marks(&lines)?, &mut notes);
    let used: BTreeSet<char> = rows.iter().flatten().copied().filter(|&mark| mark != ' ').collect();
    let is_like_a_row = |(number, title): &&Line<'_>| {
        let marks = title.chars().filter(|mark| !SEPARATORS.contains(*mark));
        let is_drawn = |field: &&str| mark_of(*number, field).is_ok_and(|mark| used.contains(&mark));
        let drawn_fields = title.split([',', ';', '|', '\t']).filter(is_drawn).count();
        marks.take_while(|mark| used.contains(mark)).count() >= rows[0].len().clamp(2, 3) || drawn_fields > 1
    };
    if let Some((number, _)) = titles.iter().find(|title| !rows.is_empty() && is_like_a_row(title)) {
        return Err(FormatError::on_line(
            *number,
            "it is ambiguous whether it is a title or a row; remove its words, or its marks",
        ));
    }
    let cell_mark = match cell_mark {
        Some(mark) if used.contains(&mark) => mark,
        Some(mark) => {
            let text = format!("the drawing has no {mark:?}; name a mark that it has");
            return Err(FormatError::new(FormatErrorKind::UnusedCellMark, text));
        }
        None => usual_cell_mark(&used, &rows)?,
    };
    notes.extend((cell_mark != '#').then(|| format!("took each {cell_mark:?} for a cell")));
    Ok((rows.iter().map(|row| row.iter().map(|&mark| mark == cell_mark).collect()).collect(), notes))
}

/// The empty rows and columns around a drawing on a sheet are not a part of it, and must not move its cells.
fn without_margin(mut rows: Vec<Vec<char>>, notes: &mut Vec<String>) -> Vec<Vec<char>> {
    let is_drawn = |mark: &char| *mark != ' ';
    let top = rows.iter().position(|row| row.iter().any(is_drawn)).unwrap_or(0);
    let left = rows.iter().filter_map(|row| row.iter().position(is_drawn)).min().unwrap_or(0);
    if top + left > 0 {
        notes.push(format!(
            "took the board to begin in row {} and column {} of the table",
            top + 1,
            left + 1
        ));
    }
    rows.truncate(rows.iter().rposition(|row| row.iter().any(is_drawn)).map_or(0, |last| last + 1));
    let end = |row: &[char]| row.iter().rposition(is_drawn).map_or(left, |last| last + 1);
    rows.iter().skip(top).map(|row| row.get(left..end(row)).unwrap_or_default().into()).collect()
}

/// One mark for each place on the board; a space where nothing is drawn.
fn marks(lines: &[Line<'_>]) -> Result<Vec<Vec<char>>, FormatError> {
    if let Some(separator) = separator(lines) {
        let row = |&(number, line): &Line<'_>| {
            let line = line.trim_end_matches([separator, ' ']);
            row_of(fields(line, separator).map(|field| mark_of(number, field)))
        };
        return lines.iter().map(row).collect();
    }
    // NumPy writes `1.0 0.0`, with as many decimals as it likes.
    let is_decimal = |word: &str| {
        word.len() > 1 && word.contains('.') && Entry::of(word).number().is_some_and(|digit| digit < 10)
    };
    if lines.iter().all(|(_, line)| line.contains(' ') && line.split_whitespace().all(is_decimal)) {
        let row =
            |&(number, line): &Line<'_>| row_of(line.split_whitespace().map(|word| mark_of(number, word)));
        return lines.iter().map(row).collect();
    }
    let indent = lines.iter().map(|(_, line)| line.len() - line.trim_start_matches([' ', '\t']).len()).min();
    let mut rows: Vec<Vec<char>> = Vec::new();
    for &(number, line) in lines {
        let line = line[indent.unwrap_or(0)..].trim_end();
        if line.contains('\t') {
            return Err(FormatError::on_line(number, "a tab has no fixed width; draw holes as dots"));
        }
        rows.push(row_of(line.chars().map(Ok))?);
    }
    let spaced_out = rows.iter().all(|row| row.iter().skip(1).step_by(2).all(|&mark| mark == ' '));
    if spaced_out {
        rows = rows.iter().map(|row| row.iter().copied().step_by(2).collect()).collect();
    }
    Ok(rows)
}

fn row_of(marks: impl Iterator<Item = Result<char, FormatError>>) -> Result<Vec<char>, FormatError> {
    let row: Vec<char> = marks.take(MOST_MARKS_IN_A_ROW + 1).collect::<Result<_, _>>()?;
    if row.len() > MOST_MARKS_IN_A_ROW { Err(FormatError::too_large()) } else { Ok(row) }
}

/// A spreadsheet may save the mark 1 as 1.0.
fn mark_of(line: usize, field: &str) -> Result<char, FormatError> {
    let digit = || char::from_digit(Entry::of(field).number()?, 10);
    let mark = field.parse().ok().or(field.is_empty().then_some(' ')).or_else(digit);
    mark.ok_or_else(|| FormatError::on_line(line, format!("{} is not one mark; use # or .", shown(field))))
}

fn usual_cell_mark(used: &BTreeSet<char>, rows: &[Vec<char>]) -> Result<char, FormatError> {
    let is_cell = |mark: char| USUAL_CELLS.contains(mark);
    let is_hole = |mark: char| USUAL_HOLES.contains(mark);
    let frequency = |mark: char| rows.iter().flatten().filter(|&&other| other == mark).count();
    let has_gaps =
        rows.iter().any(|row| row.iter().skip_while(|&&mark| mark == ' ').any(|&mark| mark == ' '));
    let choice = match used.iter().copied().collect::<Vec<_>>()[..] {
        [only] => Some(only),
        // With gaps for its holes, both marks may be cells, as in a grid of zeros with a 1 for the start.
        [a, b] if has_gaps && !is_hole(a) && !is_hole(b) => None,
        ['0', '1'] => Some('1'),
        [a, b] => [(a, b), (b, a)].into_iter().find_map(|(cell, hole)| {
            // `*` and `X` also mark the blocked places on a board of dots.
            let plausible = cell == '#' || frequency(cell) >= frequency(hole);
            ((is_cell(cell) || cell == '0') && is_hole(hole) && plausible).then_some(cell)
        }),
        _ => None,
    };
    choice.ok_or_else(|| {
        let marks: Vec<String> = used.iter().take(8).map(|mark| format!("{mark:?}")).collect();
        if let [a, b] = &marks[..] {
            let text = format!("it is ambiguous which of {a} and {b} is a cell; name the mark of a cell");
            return FormatError::new(FormatErrorKind::AmbiguousCellMark, text);
        }
        let text = format!(
            "a drawing needs one mark for cells and one for holes, but this has {} ({}); \
             remove any title or notes, and draw # for a cell and . for a hole",
            used.len(),
            marks.join(", ")
        );
        FormatError::new(FormatErrorKind::Malformed, text)
    })
}

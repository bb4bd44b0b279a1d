//! Reads the drawing of a board.

use std::collections::BTreeSet;

use super::lines::{Line, board_lines, fields, is_blank, separator};
use crate::error::{FormatError, FormatErrorKind};

const USUAL_CELLS: &str = "#Xx*Oo@1■█▪●";
const USUAL_HOLES: &str = ".-_·□";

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
    let mut lines = board_lines(text)?;
    // A title, a comment or a code fence may stand above the drawing, and a fence below it.
    let is_prose = |line: &str| {
        let letters: BTreeSet<char> =
            line.chars().filter(|mark| mark.is_alphabetic()).map(|mark| mark.to_ascii_lowercase()).collect();
        letters.len() > 2 || line.starts_with("```")
    };
    let first = lines.iter().position(|(_, line)| !is_prose(line) && !is_blank(line));
    lines.drain(..first.unwrap_or(0));
    lines.pop_if(|(_, line)| line.starts_with("```") && first.is_some());
    if let Some((number, _)) = lines.iter().find(|(_, line)| is_blank(line)) {
        return Err(FormatError::on_line(*number, "it is blank; remove it, or draw a row of holes as dots"));
    }
    let rows = marks(&lines)?;
    let used: BTreeSet<char> = rows.iter().flatten().copied().filter(|&mark| mark != ' ').collect();
    let cell_mark = match cell_mark {
        Some(mark) if used.contains(&mark) => mark,
        Some(mark) => {
            let text = format!("the drawing has no {mark:?}; name a mark that it has");
            return Err(FormatError::new(FormatErrorKind::UnusedCellMark, text));
        }
        None => usual_cell_mark(&used, &rows)?,
    };
    Ok(rows.iter().map(|row| row.iter().map(|&mark| mark == cell_mark).collect()).collect())
}

/// One mark for each place on the board; a space where nothing is drawn.
fn marks(lines: &[Line<'_>]) -> Result<Vec<Vec<char>>, FormatError> {
    if let Some(separator) = separator(lines) {
        let row = |&(number, line): &Line<'_>| {
            let mark = |field: &str| match field.parse() {
                Ok(mark) => Ok(mark),
                Err(_) if field.is_empty() => Ok(' '),
                Err(_) => Err(FormatError::on_line(number, format!("{field:?} is not one mark; use # or ."))),
            };
            fields(line, separator).map(mark).collect()
        };
        return lines.iter().map(row).collect();
    }
    let indent = lines.iter().map(|(_, line)| line.len() - line.trim_start_matches([' ', '\t']).len()).min();
    let mut rows: Vec<Vec<char>> = Vec::new();
    for &(number, line) in lines {
        let line = line[indent.unwrap_or(0)..].trim_end();
        if line.contains('\t') {
            return Err(FormatError::on_line(number, "a tab has no fixed width; draw holes as dots"));
        }
        rows.push(line.chars().collect());
    }
    let spaced_out = rows.iter().all(|row| row.iter().skip(1).step_by(2).all(|&mark| mark == ' '));
    if spaced_out {
        rows = rows.iter().map(|row| row.iter().copied().step_by(2).collect()).collect();
    }
    Ok(rows)
}

fn usual_cell_mark(used: &BTreeSet<char>, rows: &[Vec<char>]) -> Result<char, FormatError> {
    let is_cell = |mark: char| USUAL_CELLS.contains(mark);
    let is_hole = |mark: char| USUAL_HOLES.contains(mark);
    let frequency = |mark: char| rows.iter().flatten().filter(|&&other| other == mark).count();
    let choice = match used.iter().copied().collect::<Vec<_>>()[..] {
        [only] => Some(only),
        ['0', '1'] => Some('1'),
        [a, b] => [(a, b), (b, a)].into_iter().find_map(|(cell, hole)| {
            // `*` and `X` also mark the blocked places on a board of dots.
            let plausible = cell == '#' || frequency(cell) >= frequency(hole);
            ((is_cell(cell) || cell == '0') && is_hole(hole) && plausible).then_some(cell)
        }),
        _ => None,
    };
    choice.ok_or_else(|| {
        let shown: Vec<String> = used.iter().take(8).map(|mark| format!("{mark:?}")).collect();
        if let [a, b] = &shown[..] {
            let text = format!("it is ambiguous which of {a} and {b} is a cell; name the mark of a cell");
            return FormatError::new(FormatErrorKind::AmbiguousCellMark, text);
        }
        let text = format!(
            "a drawing needs one mark for cells and one for holes, but this has {} ({}); \
             remove any title or notes, and draw # for a cell and . for a hole",
            used.len(),
            shown.join(", ")
        );
        FormatError::new(FormatErrorKind::Malformed, text)
    })
}

//! From text to lines and fields, for drawings and graphs.

use leapcount_puzzle::Grid;

use crate::error::{FormatError, FormatErrorKind};

/// A line's number from 1, and its text.
pub(super) type Line<'a> = (usize, &'a str);

/// The lines of a drawing, without the blank ones around it.
pub(super) fn board_lines(text: &str) -> Result<Vec<Line<'_>>, FormatError> {
    let numbered = (1..).zip(text.trim_end_matches(['\n', ' ']).lines());
    let lines: Vec<Line<'_>> =
        numbered.skip_while(|(_, line)| is_blank(line)).take(2 * Grid::MAX_SIDE + 1).collect();
    if lines.is_empty() {
        Err(FormatError::new(
            FormatErrorKind::Malformed,
            "it is empty; write one row of the board on each line",
        ))
    } else if lines.len() > 2 * Grid::MAX_SIDE
        || lines.iter().any(|(_, line)| line.len() > 64 * Grid::MAX_SIDE)
    {
        Err(FormatError::too_large())
    } else {
        Ok(lines)
    }
}

/// Tabs are not blank: a spreadsheet saves an empty row as tabs.
pub(super) fn is_blank(line: &str) -> bool {
    line.bytes().all(|byte| byte == b' ')
}

/// The separator of a spreadsheet's export, if the lines have one.
pub(super) fn separator(lines: &[Line<'_>]) -> Option<char> {
    [';', ',', '|', '\t'].into_iter().find(|&separator| {
        // Tabs that only pad the ends of space-separated lines separate nothing.
        let separates = |line: &str| line.contains(separator) && (separator != '\t' || !is_spaced(line));
        2 * lines.iter().filter(|(_, line)| separates(line)).count() > lines.len()
    })
}

fn is_spaced(line: &str) -> bool {
    !line.trim().contains('\t') && line.trim().contains(' ')
}

/// A line's fields, without padding or quotes.
pub(super) fn fields(line: &str, separator: char) -> impl Iterator<Item = &str> {
    line.split(separator).map(|field| field.trim().trim_matches('"').trim())
}

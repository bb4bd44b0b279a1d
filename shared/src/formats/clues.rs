//! Reads a partly filled grid.

use super::FormatError;
use super::text::{Line, board_lines, fields, is_blank, separator};
use crate::{Clue, Grid};

/// Rows of equal length, with a number where there is a clue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClueGrid(Vec<Vec<Option<u32>>>);

impl ClueGrid {
    /// (rows, columns).
    pub fn size(&self) -> (usize, usize) {
        (self.0.len(), self.0[0].len())
    }

    /// Lays the clues over a board of the same size.
    pub fn on(&self, grid: &Grid) -> Result<Vec<Clue>, FormatError> {
        let (rows, columns) = self.size();
        if (rows, columns) != (grid.rows(), grid.columns()) {
            return Err(FormatError(format!(
                "the clue grid is {rows}x{columns} but the board is {}x{}; make them the same size",
                grid.rows(),
                grid.columns()
            )));
        }
        let mut clues = Vec::new();
        for (row, numbers) in self.0.iter().enumerate() {
            for (column, number) in numbers.iter().enumerate() {
                let Some(number) = *number else { continue };
                let cell = grid.cell_at(row, column).ok_or_else(|| {
                    FormatError(format!("clue {number} at {},{} is in a hole; move it", row + 1, column + 1))
                })?;
                clues.push(Clue { number, cell });
            }
        }
        Ok(clues)
    }
}

/// Entries are separated by spaces, commas, semicolons, tabs or bars. An empty cell is blank,
/// `0`, `x`, or made of `.`, `-`, `_` or `?`.
pub fn read_clues(text: &str) -> Result<ClueGrid, FormatError> {
    let mut lines = board_lines(text)?;
    lines.retain(|(_, line)| !is_blank(line) && !is_ruling(line));
    let separator = separator(&lines);
    let framed = separator == Some('|') && lines.iter().all(|(_, line)| inside_frame(line).is_some());
    let mut rows: Vec<Vec<Option<u32>>> = Vec::new();
    for &(number, line) in &lines {
        let line = if framed { inside_frame(line).unwrap_or(line) } else { line };
        let row = read_row((number, line), separator)?;
        if let Some(first) = rows.first().filter(|first| first.len() != row.len()) {
            return Err(FormatError::on_line(
                number,
                format!(
                    "it has {} entries but line {} has {}; write every empty cell as a dot",
                    row.len(),
                    lines[0].0,
                    first.len()
                ),
            ));
        }
        rows.push(row);
    }
    if rows.first().is_none_or(Vec::is_empty) {
        return Err(FormatError("it holds no grid; write one row of the board on each line".into()));
    }
    if rows.iter().flatten().filter(|entry| **entry == Some(0)).count() == 1
        && rows.iter().flatten().count() > 4
    {
        let last = (rows.len() * rows[0].len()) as u32;
        if !rows.iter().flatten().any(|entry| *entry == Some(last)) {
            return Err(FormatError(
                "it is ambiguous whether the single 0 is an empty cell or the first number; \
                 number from 1, and write empty cells as dots"
                    .into(),
            ));
        }
    }
    rows.iter_mut().flatten().for_each(|entry| *entry = entry.filter(|&number| number != 0));
    Ok(ClueGrid(rows))
}

fn read_row((number, line): Line<'_>, separator: Option<char>) -> Result<Vec<Option<u32>>, FormatError> {
    let entry = |field: &str| {
        if field.chars().all(|mark| ".-_?·".contains(mark)) || field.eq_ignore_ascii_case("x") {
            return Ok(None);
        }
        // A spreadsheet or data frame may save 12 as 12.0 or 1.2E+01.
        let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(number);
        field.parse().ok().filter(is_whole).map(|number| Some(number as u32)).ok_or_else(|| {
            let shown: String = field.chars().take(40).collect();
            let remedy = "keep only the grid, with whole numbers and a dot for each empty cell";
            FormatError::on_line(number, format!("{shown:?} is not a number; {remedy}"))
        })
    };
    match separator {
        Some(separator) => fields(line, separator).map(entry).collect(),
        None => line.split_whitespace().map(entry).collect(),
    }
}

/// A frame's horizontal line, such as `+--+--+` or Markdown's `|:-:|:-:|`.
fn is_ruling(line: &str) -> bool {
    let line = line.trim();
    line.chars().all(|mark| "-+=|:".contains(mark))
        && (line.contains("---") || line.contains(['+', '=', ':']))
}

fn inside_frame(line: &str) -> Option<&str> {
    line.trim().strip_prefix('|')?.strip_suffix('|')
}

//! What the readers of games find.

use leapcount_puzzle::{Cell, Clue};

use crate::error::{FormatError, FormatErrorKind};

/// Numbers as someone wrote them down: they need not keep the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// Where they begin in their file.
    pub line: usize,
    /// In no particular order. A number may be missing, or appear twice.
    pub marks: Vec<Mark>,
    /// Each reading that had to be chosen.
    pub notes: Vec<String>,
}

/// A number on a cell, or at a named place where the board has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// It may be out of range.
    pub number: u32,
    /// The error is the place's name, such as `11,3`.
    pub cell: Result<Cell, String>,
}

impl Mark {
    /// It fails if the mark is not on a cell.
    pub fn into_clue(self) -> Result<Clue, FormatError> {
        let Self { number, cell } = self;
        cell.map(|cell| Clue { number, cell }).map_err(|place| {
            FormatError::new(
                FormatErrorKind::Malformed,
                format!("clue {number} at {place} is not on a cell; move it"),
            )
        })
    }
}

//! Why a file cannot be read.

use std::fmt::Display;

use leapcount_puzzle::{Grid, PuzzleError};

/// Why a file cannot be read. The text names the cause, and after a semicolon the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct FormatError {
    kind: FormatErrorKind,
    text: String,
}

/// What a [`FormatError`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FormatErrorKind {
    /// The bytes are neither text nor a workbook.
    Undecodable,
    /// The file, or what it holds, is past a limit.
    TooLarge,
    /// The text cannot be understood, or does not fit the board.
    Malformed,
    /// The text holds no grid, list of cells or directions.
    NoGrid,
    /// A game does not show how large its board is, or where on the sheet it lies.
    AmbiguousSize,
    /// A grid leaves cells empty in two ways, of which one may mean a hole.
    AmbiguousHoles,
    /// Either of a drawing's two marks could be a cell.
    AmbiguousCellMark,
    /// A drawing does not use the mark that was named for its cells.
    UnusedCellMark,
    /// The file was understood, but describes no valid board.
    BadBoard,
    /// A graph's lines fit more than one format.
    AmbiguousFormat,
    /// A graph has an edge that goes only one way.
    Directed,
    /// The file holds more than one graph.
    SeveralGraphs,
}

impl FormatError {
    pub(crate) fn new(kind: FormatErrorKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }

    /// A malformed line, unless [`Self::of_kind`] follows.
    pub(crate) fn on_line(line: usize, message: impl Display) -> Self {
        Self::new(FormatErrorKind::Malformed, format!("line {line}: {message}"))
    }

    pub(crate) fn of_kind(self, kind: FormatErrorKind) -> Self {
        Self { kind, ..self }
    }

    pub(crate) fn too_large() -> Self {
        let text = format!("it is too large; a board has at most {} rows and columns", Grid::MAX_SIDE);
        Self::new(FormatErrorKind::TooLarge, text)
    }

    /// What went wrong, for a program to match on.
    pub fn kind(&self) -> FormatErrorKind {
        self.kind
    }

    /// The text without its remedy, for a caller that has a remedy of its own.
    #[doc(hidden)]
    pub fn cause(&self) -> &str {
        self.text.rsplit_once("; ").map_or(&self.text, |(cause, _remedy)| cause)
    }
}

/// A library's error may quote any amount of the file, control characters and all.
pub(crate) fn library_message(error: impl Display) -> String {
    const MOST_CHARACTERS: usize = 200;
    let visible = |mark: char| if mark.is_control() { ' ' } else { mark };
    error.to_string().chars().take(MOST_CHARACTERS).map(visible).collect()
}

impl From<PuzzleError> for FormatError {
    fn from(error: PuzzleError) -> Self {
        Self::new(FormatErrorKind::BadBoard, error.to_string())
    }
}

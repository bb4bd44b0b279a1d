//! Why a puzzle cannot be built.

/// Why a puzzle cannot be built. The text names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct PuzzleError {
    kind: PuzzleErrorKind,
    text: String,
}

/// What a [`PuzzleError`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PuzzleErrorKind {
    /// The board has no cells, or too many.
    BadSize,
    /// A move cannot be read, or goes nowhere.
    BadMove,
    /// A grid cannot take so many leaps. A graph can describe the same board.
    TooManyLeaps,
    /// A vertex's name cannot be used, or an edge does not fit the vertices.
    BadGraph,
    /// No cell has that name.
    UnknownCell,
    /// A clue does not fit the board, or contradicts another.
    BadClue,
}

impl PuzzleError {
    pub(crate) fn new(kind: PuzzleErrorKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }

    /// What went wrong, for a program to match on.
    pub fn kind(&self) -> PuzzleErrorKind {
        self.kind
    }
}

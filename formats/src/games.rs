//! The one reader of games, solutions and clues, for any board.

use super::filling::{Expected, read_fillings};
use super::named::read_named;
use super::{Document, FormatError};
use leapcount_puzzle::{Board, Cell, Clue, Grid, Moves};

/// Numbers as someone wrote them down: they need not keep the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    /// Where they begin in their file.
    pub line: usize,
    pub marks: Vec<Mark>,
    /// Each reading that had to be chosen.
    pub notes: Vec<String>,
}

/// A number on a cell, or at a named place where the board has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub number: u32,
    pub cell: Result<Cell, String>,
}

impl Mark {
    pub fn into_clue(self) -> Result<Clue, FormatError> {
        let Self { number, cell } = self;
        cell.map(|cell| Clue { number, cell })
            .map_err(|place| FormatError(format!("clue {number} at {place} is not on a cell; move it")))
    }
}

/// Four of the largest boards.
const MOST_CELLS_IN_ALL: usize = 4 * Grid::MAX_SIDE * Grid::MAX_SIDE;

/// Every game in the document; there is at least one. Without a `board`, each game is on a
/// rectangle of its own size, with these `moves`. docs/files.md lists the forms.
pub fn read_games(
    document: &Document,
    board: Option<&Board>,
    moves: &Moves,
) -> Result<Vec<(Board, Written)>, FormatError> {
    let mut room = MOST_CELLS_IN_ALL;
    let mut admit = |board: Board, written| {
        let too_many =
            || FormatError(format!("its grids have over {MOST_CELLS_IN_ALL} cells in all; split it"));
        room = room.checked_sub(board.cell_count()).ok_or_else(too_many)?;
        Ok((board, written))
    };
    let named = match board {
        Some(board @ Board::Graph(graph)) => {
            let game = |(line, marks)| admit(board.clone(), Written { line, marks, notes: Vec::new() });
            return read_named(document, graph)?.into_iter().map(game).collect();
        }
        Some(Board::Grid(grid)) => Some(grid),
        None => None,
    };
    let expected = Expected::new(named, moves);
    let mut games = Vec::new();
    for filling in read_fillings(document, &expected)? {
        let grid = named
            .cloned()
            .map_or_else(|| Grid::rectangle(filling.size.0, filling.size.1, moves.clone()), Ok)?;
        let written = Written { marks: filling.marks(&grid)?, line: filling.line, notes: filling.notes };
        games.push(admit(Board::Grid(grid), written)?);
    }
    Ok(games)
}

//! The one reader of games, solutions and clues, for any board.

use leapcount_puzzle::{Board, Grid, Moves};

use super::document::Document;
use super::grid::{Expected, read_fillings};
use super::named::read_named;
use super::written::Written;
use crate::error::{FormatError, FormatErrorKind};

/// Four of the largest boards.
const MOST_CELLS_IN_ALL: usize = 4 * Grid::MAX_SIDE * Grid::MAX_SIDE;

/// Every game in the document; there is at least one. Without a `board`, each game is on a
/// board of its own size, with these `moves`. A game that marks holes is on a board with those,
/// even if `board` is a rectangle. docs/files.md lists the forms.
///
/// ```
/// use leapcount_formats::{Document, Mark, read_games};
///
/// let file = "
///     1 . . 2
///     . . . .
///     . 3 . .";
/// let games = read_games(&Document::decode(file.as_bytes())?, None, &Default::default())?;
/// let (board, written) = &games[0];
/// assert_eq!(board.cell_count(), 12);
/// assert_eq!(written.marks[2], Mark { number: 3, cell: Ok(9) });
/// # Ok::<(), leapcount_formats::FormatError>(())
/// ```
pub fn read_games(
    document: &Document,
    board: Option<&Board>,
    moves: &Moves,
) -> Result<Vec<(Board, Written)>, FormatError> {
    let mut room = MOST_CELLS_IN_ALL;
    let mut admit = |board: Board, written| {
        let too_many = || {
            FormatError::new(
                FormatErrorKind::TooLarge,
                format!("its grids have over {MOST_CELLS_IN_ALL} cells in all; split it"),
            )
        };
        room = room.checked_sub(board.cell_count()).ok_or_else(too_many)?;
        Ok((board, written))
    };
    let named = match board {
        Some(board @ Board::Graph(graph)) => {
            let game = |written| admit(board.clone(), written);
            return read_named(document, graph)?.into_iter().map(game).collect();
        }
        Some(Board::Grid(grid)) => Some(grid),
        None => None,
    };
    let expected = Expected::new(named, moves);
    let mut games = Vec::new();
    for filling in read_fillings(document, &expected)? {
        let grid = filling.grid(named, moves)?;
        let written = Written { marks: filling.marks(&grid)?, line: filling.line, notes: filling.notes };
        games.push(admit(Board::Grid(grid), written)?);
    }
    Ok(games)
}

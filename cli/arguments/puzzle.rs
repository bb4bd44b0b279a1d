//! The arguments that name a puzzle.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;
use leapcount_puzzle::{
    Board, Clue, Grid, Moves, PRESET_NAMES, Puzzle, PuzzleError, PuzzleErrorKind, preset,
};
use leapcount_report::remedies::with_flags;
use leapcount_shared::formats::{Document, FormatError, Mark, Written, read_games, read_graph, read_shape};

use crate::failure::{Done, Failure};
use crate::files::{in_file, read_bytes};

#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Puzzle")]
pub(crate) struct PuzzleArguments {
    /// Rows by columns; 7 means 7x7 [default: 10x10]
    #[arg(value_name = "RxC", value_parser = size, group = "board")]
    size: Option<(usize, usize)>,
    /// A drawing of the board: # a cell, . a hole
    #[arg(long, value_name = "FILE", group = "board")]
    shape: Option<PathBuf>,
    /// The mark that is a cell in the drawing, where that is ambiguous
    #[arg(long, value_name = "MARK", requires = "shape")]
    cell: Option<char>,
    /// Any graph: one pair of names a line, or DIMACS
    #[arg(long, value_name = "FILE", group = "board", conflicts_with = "moves")]
    graph: Option<PathBuf>,
    /// Consecutive numbers must not be on joined vertices
    #[arg(long, requires = "graph")]
    apart: bool,
    /// A named board
    #[arg(long, value_name = "NAME", group = "board", value_parser = PossibleValuesParser::new(PRESET_NAMES))]
    preset: Option<String>,
    /// Leaps, each with its mirrors and rotations, or knight, king, wazir [default: 3,0+2,2]
    #[arg(long, value_name = "M", value_parser = moves)]
    moves: Option<Moves>,
    /// Where 1 goes: row,column from 1, or a vertex's name
    #[arg(long, value_name = "R,C")]
    start: Option<String>,
    /// Where the last number goes
    #[arg(long, value_name = "R,C")]
    end: Option<String>,
    /// A partly filled grid, whose numbers are fixed
    #[arg(long, value_name = "FILE")]
    clues: Option<PathBuf>,
    /// Closed tours only: the last number is one move from 1
    #[arg(long)]
    closed: bool,
}

fn size(text: &str) -> Result<(usize, usize), String> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok();
    side(rows).zip(side(columns)).ok_or_else(|| "write rows by columns, such as 6x7".into())
}

fn moves(text: &str) -> Result<Moves, String> {
    text.parse().map_err(|error: PuzzleError| match error.kind() {
        PuzzleErrorKind::TooManyLeaps => error.to_string().replace("as a graph", "with --graph"),
        _ => error.to_string(),
    })
}

impl PuzzleArguments {
    pub(crate) fn names_a_puzzle(&self) -> bool {
        *self != Self::default()
    }

    pub(crate) fn puzzle(&self) -> Done<Puzzle> {
        let (board, clues) = self.board_and_clues()?;
        self.on(board.map_or_else(|| self.rectangle((10, 10)), Ok)?, clues)
    }

    /// Takes a "file" that does not exist, and reads like `6x6`, for the size.
    pub(crate) fn take_size(&mut self, files: &mut Vec<PathBuf>) -> Done {
        let as_size = |path: &PathBuf| size(path.to_str()?).ok().filter(|_| !path.exists());
        let Some(index) = files.iter().rposition(|path| as_size(path).is_some()).filter(|_| files.len() > 1)
        else {
            return Ok(());
        };
        if self.size.is_some() || self.shape.is_some() || self.graph.is_some() || self.preset.is_some() {
            return Err(Failure::bad_input(
                "the board is named twice; give one size, --shape, --graph or --preset",
            ));
        }
        self.size = as_size(&files.remove(index));
        Ok(())
    }

    /// `None` if neither the arguments nor a clue grid say what the board is.
    pub(crate) fn named_puzzle(&self) -> Done<Option<Puzzle>> {
        let (board, clues) = self.board_and_clues()?;
        board.map(|board| self.on(board, clues)).transpose()
    }

    /// The games in a file, each with its puzzle: `named`, or else a rectangle of the game's size.
    pub(crate) fn games(&self, path: &Path, named: Option<&Puzzle>) -> Done<Vec<(Puzzle, Written)>> {
        let with_puzzle = |(board, written)| {
            Ok((named.map_or_else(|| self.on(board, Vec::new()), |puzzle| Ok(puzzle.clone()))?, written))
        };
        self.read(path, named.map(Puzzle::board))?.into_iter().map(with_puzzle).collect()
    }

    fn read(&self, path: &Path, board: Option<&Board>) -> Done<Vec<(Board, Written)>> {
        read_file(path, |document| read_games(document, board, &self.moves.clone().unwrap_or_default()))
    }

    fn board_and_clues(&self) -> Done<(Option<Board>, Vec<Clue>)> {
        let named = self.board()?;
        let Some(path) = &self.clues else { return Ok((named, Vec::new())) };
        let [(board, Written { marks, notes, .. })] = <[_; 1]>::try_from(self.read(path, named.as_ref())?)
            .map_err(|games| {
                in_file(
                    path,
                    format_args!(
                        "it holds {} grids, the second from line {}; keep one",
                        games.len(),
                        games[1].1.line
                    ),
                )
            })?;
        notes.iter().for_each(|note| tracing::info!("{}: {note}", path.display()));
        if let (None, Board::Grid(grid)) = (named, &board) {
            tracing::info!(
                "the clue grid makes the board {}x{}; name a size to have that checked",
                grid.rows(),
                grid.columns()
            );
        }
        let clues = marks.into_iter().map(Mark::into_clue).collect::<Result<_, _>>();
        Ok((Some(board), clues.map_err(|error| in_file(path, error))?))
    }

    fn on(&self, board: Board, mut clues: Vec<Clue>) -> Done<Puzzle> {
        for (flag, name, number) in
            [("--start", &self.start, 1), ("--end", &self.end, board.cell_count() as u32)]
        {
            if let Some(name) = name {
                let cell =
                    board.cell_named(name).map_err(|error| Failure::BadInput(format!("{flag}: {error}")))?;
                clues.push(Clue { number, cell });
            }
        }
        Ok(Puzzle::new(board, clues, self.closed)?)
    }

    fn rectangle(&self, (rows, columns): (usize, usize)) -> Done<Board> {
        Ok(Board::Grid(Grid::rectangle(rows, columns, self.moves.clone().unwrap_or_default())?))
    }

    fn board(&self) -> Done<Option<Board>> {
        if let Some(path) = &self.graph {
            return Ok(Some(Board::Graph(read_file(path, |document| {
                read_graph(&document.text, self.apart)
            })?)));
        }
        let moves = self.moves.clone().unwrap_or_default();
        Ok(Some(match (self.preset.as_deref().and_then(preset), &self.shape) {
            (Some(Board::Grid(grid)), _) => Board::Grid(grid.with_moves(moves)),
            (Some(graph), _) if self.moves.is_none() => graph,
            (Some(_), _) => {
                return Err(Failure::bad_input("this preset is a graph, which has no leaps; drop --moves"));
            }
            (None, Some(path)) => Board::Grid(Grid::shaped(
                &read_file(path, |document| read_shape(&document.text, self.cell))?,
                moves,
            )?),
            (None, None) => return self.size.map(|size| self.rectangle(size)).transpose(),
        }))
    }
}

fn read_file<T>(path: &Path, parse: impl FnOnce(&Document) -> Result<T, FormatError>) -> Done<T> {
    Document::decode(&read_bytes(path)?)
        .and_then(|document| parse(&document))
        .map_err(|error| in_file(path, with_flags(&error)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn too_many_leaps_are_sent_to_the_graph_flag() {
        let leaps: Vec<String> = (1..=17).map(|length| format!("{length},0")).collect();
        assert_eq!(
            super::moves(&leaps.join("+")).unwrap_err(),
            "17 leaps are too many; give at most 16, or describe the board with --graph"
        );
    }
}

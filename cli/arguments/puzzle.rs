//! The arguments that name a puzzle.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::PossibleValuesParser;
use leapcount_shared::formats::{ClueGrid, FormatError, decode_text, read_clues, read_graph, read_shape};
use leapcount_shared::{Board, Clue, Grid, Moves, PRESET_NAMES, Puzzle, preset};

use crate::failure::{Done, Failure};
use crate::files::{in_file, read_bytes};

#[derive(Args, Debug, Default, PartialEq)]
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
    #[arg(long, value_name = "FILE", group = "board", conflicts_with_all = ["moves", "clues"])]
    graph: Option<PathBuf>,
    /// Consecutive numbers must not be on joined vertices
    #[arg(long, requires = "graph")]
    apart: bool,
    /// A named board
    #[arg(long, value_name = "NAME", group = "board", value_parser = PossibleValuesParser::new(PRESET_NAMES))]
    preset: Option<String>,
    /// Leaps, each with its mirrors and rotations, or knight, king, wazir [default: 3,0+2,2]
    #[arg(long, value_name = "M")]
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

impl PuzzleArguments {
    pub(crate) fn names_a_puzzle(&self) -> bool {
        *self != Self::default()
    }

    pub(crate) fn puzzle(&self) -> Done<Puzzle> {
        let clue_grid = self.clues.as_deref().map(|path| read_file(path, read_clues)).transpose()?;
        let board = self.board(clue_grid.as_ref())?;
        let mut clues = match (&board, clue_grid.zip(self.clues.as_deref())) {
            (_, None) => Vec::new(),
            (Board::Grid(grid), Some((clues, path))) => {
                clues.on(grid).map_err(|error| in_file(path, error))?
            }
            (Board::Graph(_), Some(_)) => {
                return Err(Failure::bad_input("--clues needs a grid; use --start and --end"));
            }
        };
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

    fn board(&self, clue_grid: Option<&ClueGrid>) -> Done<Board> {
        if let Some(path) = &self.graph {
            return Ok(Board::Graph(read_file(path, |text| read_graph(text, self.apart))?));
        }
        let moves = self.moves.clone().unwrap_or_default();
        let grid = match (self.preset.as_deref().and_then(preset), &self.shape) {
            (Some(Board::Grid(grid)), _) => grid.with_moves(moves),
            (Some(graph), _) if self.moves.is_none() => return Ok(graph),
            (Some(_), _) => {
                return Err(Failure::bad_input("this preset is a graph, which has no leaps; drop --moves"));
            }
            (None, Some(path)) => Grid::shaped(&read_file(path, |text| read_shape(text, self.cell))?, moves)?,
            (None, None) => {
                let (rows, columns) = self.size.or(clue_grid.map(ClueGrid::size)).unwrap_or((10, 10));
                if self.size.is_none() && clue_grid.is_some() {
                    tracing::info!(
                        "the clue grid makes the board {rows}x{columns}; name a size to have that checked"
                    );
                }
                Grid::rectangle(rows, columns, moves)?
            }
        };
        Ok(Board::Grid(grid))
    }
}

fn read_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, FormatError>) -> Done<T> {
    decode_text(&read_bytes(path)?).and_then(|text| parse(&text)).map_err(|error| in_file(path, error))
}

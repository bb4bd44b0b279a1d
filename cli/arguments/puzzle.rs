//! The arguments that name a puzzle.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use leapcount_puzzle::{Board, Clue, Grid, PRESET_NAMES, Puzzle, preset};
use leapcount_shared::formats::{GraphFormat, GraphReader, Written, read_games};

use super::rules::Rules;
use crate::failure::{Done, Failure};
use crate::puzzle_files::{read_clues, read_file, read_graph, read_shape};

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
    /// Any graph: an edge list, CSV, adjacency lists, a matrix, graph6, TSPLIB, DIMACS, DOT or GraphML
    #[arg(long, value_name = "FILE", group = "board", conflicts_with_all = ["moves", "wrap"])]
    pub(crate) graph: Option<PathBuf>,
    /// The graph's format [default: by the file's extension, or by its first lines]
    #[arg(long, value_name = "F", requires = "graph", value_parser = graph_formats())]
    graph_format: Option<GraphFormat>,
    /// Let the edges of a directed graph go both ways
    #[arg(long, requires = "graph")]
    undirected: bool,
    /// Consecutive numbers must not be on joined vertices
    #[arg(long, requires = "graph")]
    apart: bool,
    /// A named board
    #[arg(long, value_name = "NAME", group = "board", value_parser = PossibleValuesParser::new(PRESET_NAMES))]
    preset: Option<String>,
    /// A partly filled grid, whose numbers are fixed
    #[arg(long, value_name = "FILE")]
    clues: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) rules: Rules,
}

fn size(text: &str) -> Result<(usize, usize), String> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok();
    side(rows).zip(side(columns)).ok_or_else(|| "write rows by columns, such as 6x7".into())
}

fn graph_formats() -> impl TypedValueParser<Value = GraphFormat> {
    PossibleValuesParser::new(GraphFormat::names())
        .map(|name| GraphFormat::named(&name).expect("it is one of the names"))
}

impl PuzzleArguments {
    pub(crate) fn names_a_puzzle(&self) -> bool {
        *self != Self::default()
    }

    pub(crate) fn puzzle(&self) -> Done<Puzzle> {
        let (board, clues) = self.board_and_clues()?;
        self.rules.puzzle(board.map_or_else(|| self.rules.rectangle((10, 10)), Ok)?, clues)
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
        board.map(|board| self.rules.puzzle(board, clues)).transpose()
    }

    /// The games in a file, each with its puzzle: `named`, or else a board of the game's size.
    pub(crate) fn games(&self, path: &Path, named: Option<&Puzzle>) -> Done<Vec<(Puzzle, Written)>> {
        let with_puzzle = |(board, written)| match named {
            Some(puzzle) => Ok((puzzle.on(board)?, written)),
            None => Ok((self.rules.puzzle(board, Vec::new())?, written)),
        };
        let (board, moves) = (named.map(Puzzle::board), self.rules.moves());
        read_file(path, |document| read_games(document, board, &moves))?
            .into_iter()
            .map(with_puzzle)
            .collect()
    }

    /// With the format that the flag or the file's extension names.
    pub(crate) fn graph_reader(&self) -> GraphReader {
        let by_extension = || GraphFormat::of_extension(self.graph.as_ref()?.extension()?.to_str()?);
        let reader = GraphReader::new().apart(self.apart).undirected(self.undirected);
        self.graph_format.or_else(by_extension).into_iter().fold(reader, GraphReader::format)
    }

    fn board_and_clues(&self) -> Done<(Option<Board>, Vec<Clue>)> {
        let named = self.board()?.map(|board| self.rules.wrapped(board)).transpose()?;
        let Some(path) = &self.clues else { return Ok((named, Vec::new())) };
        let (board, clues) = read_clues(path, named.as_ref(), &self.rules.moves())?;
        Ok((Some(board), clues))
    }

    fn board(&self) -> Done<Option<Board>> {
        if let Some(path) = &self.graph {
            return Ok(Some(read_graph(path, self.graph_reader())?.into()));
        }
        let moves = self.rules.moves();
        Ok(Some(match (self.preset.as_deref().and_then(preset), &self.shape) {
            (Some(Board::Grid(grid)), _) => Board::Grid(grid.with_moves(moves)),
            (Some(graph), _) if !self.rules.needs_a_grid() => graph,
            (Some(_), _) => {
                return Err(Failure::bad_input(
                    "this preset is a graph, which has no leaps and no sides; drop --moves and --wrap",
                ));
            }
            (None, Some(path)) => Board::Grid(Grid::shaped(&read_shape(path, self.cell)?, moves)?),
            (None, None) => return self.size.map(|size| self.rules.rectangle(size)).transpose(),
        }))
    }
}

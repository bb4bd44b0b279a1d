//! Puzzles as the pages name them, and as they draw them.

use leapcount_engine::game::{MoveAdvice, Remaining, weights};
use leapcount_report::numbers::{grouped, roughly};
use leapcount_report::sheet::rules;
use leapcount_shared::{Board, Cell, Clue, Grid, Moves, PRESET_NAMES, Puzzle, preset};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::problem::{Problem, Reply};

const MAX_SIDE: usize = 30;
pub(crate) const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PuzzleName {
    size: Option<(usize, usize)>,
    shape: Option<Vec<String>>,
    preset: Option<String>,
    moves: Option<Moves>,
    closed: bool,
    clues: Vec<(u32, String)>,
}

impl PuzzleName {
    pub(crate) fn parse(text: &str) -> Reply<Self> {
        serde_json::from_str(text).map_err(|error| {
            Problem::bad_request(format!("the puzzle cannot be read ({error}); see docs/web.md"))
        })
    }

    pub(crate) fn puzzle(self) -> Reply<Puzzle> {
        let moves = self.moves.unwrap_or_default();
        let board = match (self.preset, self.shape) {
            (Some(name), _) => match preset(&name) {
                Some(Board::Grid(grid)) => Board::Grid(grid.with_moves(moves)),
                Some(graph) => graph,
                None => {
                    return Err(Problem::bad_request(format!(
                        "there is no such preset; choose from {}",
                        PRESET_NAMES.join(", ")
                    )));
                }
            },
            (None, Some(rows)) => {
                check_size((rows.len(), rows.iter().map(String::len).max().unwrap_or(0)))?;
                let flags: Vec<Vec<bool>> =
                    rows.iter().map(|row| row.chars().map(|mark| mark == '#').collect()).collect();
                Board::Grid(Grid::shaped(&flags, moves)?)
            }
            (None, None) => {
                let (rows, columns) = check_size(self.size.unwrap_or((10, 10)))?;
                Board::Grid(Grid::rectangle(rows, columns, moves)?)
            }
        };
        let clues = self
            .clues
            .iter()
            .map(|(number, name)| Ok(Clue { number: *number, cell: board.cell_named(name)? }));
        let clues = clues.collect::<Reply<_>>()?;
        Ok(Puzzle::new(board, clues, self.closed)?)
    }
}

pub(crate) fn check_size(size @ (rows, columns): (usize, usize)) -> Reply<(usize, usize)> {
    if rows.max(columns) > MAX_SIDE {
        return Err(Problem::bad_request(format!(
            "a board in the browser has at most {MAX_SIDE} rows and columns; use the command line for a larger one"
        )));
    }
    Ok(size)
}

pub(crate) fn names(board: &Board, cells: &[Cell]) -> Value {
    cells.iter().map(|&cell| board.cell_name(cell)).collect()
}

pub(crate) fn drawing(puzzle: &Puzzle) -> Value {
    let (board, weights) = (puzzle.board(), weights(puzzle));
    let clue = |cell| puzzle.clues().iter().find(|clue| clue.cell == cell).map(|clue| clue.number);
    let cell = |(cell, (x, y))| json!({ "name": board.cell_name(cell), "x": x, "y": y, "clue": clue(cell), "weight": weights[cell as usize] });
    let (size, lines) = match board {
        Board::Grid(grid) => (json!([grid.rows(), grid.columns()]), Value::Null),
        Board::Graph(graph) => {
            (Value::Null, graph.edges().iter().map(|&(a, b)| names(board, &[a, b])).collect())
        }
    };
    let cells: Value = puzzle.cells().zip(board.centres()).map(cell).collect();
    json!({ "title": puzzle.to_string(), "rules": rules(puzzle), "size": size, "lines": lines, "cells": cells })
}

pub(crate) fn advice(board: &Board, advice: &MoveAdvice) -> Value {
    let solutions = advice.remaining.map(|remaining| {
        let (kind, text, log10) = match remaining {
            Remaining::Exact(count) => ("exact", grouped(count), (count as f64).log10()),
            Remaining::AtLeast(count) => ("at_least", grouped(count), (count as f64).log10()),
            Remaining::Estimate(about) => ("estimate", roughly(about), about.log10()),
        };
        json!({ "kind": kind, "text": text, "log10": log10 })
    });
    json!({ "cell": board.cell_name(advice.cell), "winnable": advice.is_winnable(), "solutions": solutions })
}

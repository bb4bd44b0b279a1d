//! `sheet`.

use leapcount_engine::Crew;
use leapcount_game::sheet::{NotMade, make_puzzles};
use leapcount_report::games::no_solution;
use leapcount_report::{json, sheet};
use leapcount_shared::{Board, Clue, Path, Puzzle};
use serde::Serialize;
use serde_json::{Value, json};

use super::solve::gave_up;
use crate::arguments::Sheet;
use crate::drafts::{Draft, is_standard_output};
use crate::failure::{Done, Failure};
use crate::output::Output;
use crate::signals::cancel_flag;

#[derive(Serialize)]
struct PuzzleFields {
    clues: Vec<ClueFields>,
    path: Value,
}

#[derive(Serialize)]
struct ClueFields {
    number: u32,
    cell: Value,
}

impl PuzzleFields {
    fn new(board: &Board, clues: &[Clue], solution: &Path) -> Self {
        let fields =
            |&Clue { number, cell }| ClueFields { number, cell: json::path(board, &[cell])[0].take() };
        Self { clues: clues.iter().map(fields).collect(), path: json::path(board, solution) }
    }
}

pub(super) fn sheet(arguments: &Sheet, output: Output) -> Done {
    let puzzle = arguments.puzzle.puzzle()?;
    if puzzle.cell_count() > sheet::MAX_CELLS {
        return Err(Failure::BadInput(format!(
            "a sheet takes at most {} cells; choose a smaller board",
            sheet::MAX_CELLS
        )));
    }
    let draft =
        arguments.out.as_deref().filter(|out| !is_standard_output(out)).map(Draft::new).transpose()?;
    let made = arguments.puzzles.map(|count| make(&puzzle, count, arguments)).transpose()?;
    let page = made.as_ref().map_or_else(
        || sheet::blank(&puzzle, arguments.grids as usize),
        |made| sheet::with_answers(&puzzle, made),
    );
    let fields = |(clues, solution): &(Vec<Clue>, Path)| PuzzleFields::new(puzzle.board(), clues, solution);
    let puzzles: Vec<PuzzleFields> = made.iter().flatten().map(fields).collect();
    match draft.zip(arguments.out.as_ref()) {
        Some((draft, out)) => {
            draft.finish_with(page.as_bytes())?;
            output.print(
                || json!({ "out": out.to_string_lossy(), "puzzles": puzzles }),
                || format!("wrote {out:?}; open it in a browser, and print"),
            )
        }
        None => output.print(|| json!({ "html": page, "puzzles": puzzles }), || page.clone()),
    }
}

fn make(puzzle: &Puzzle, count: u32, &Sheet { seed, time, .. }: &Sheet) -> Done<Vec<(Vec<Clue>, Path)>> {
    let cancel = cancel_flag();
    let crew = Crew::new(leapcount_methods::all_cores(), &cancel);
    make_puzzles(puzzle, count, seed, time, crew).map_err(|cause| match cause {
        NotMade::Impossible => Failure::No(no_solution(puzzle)),
        NotMade::Unfinished => gave_up(&cancel, "a puzzle was not finished"),
        NotMade::Unsupported(error) => error.into(),
    })
}

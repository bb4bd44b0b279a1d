//! `sheet`.

use leapcount_engine::game::make_clues;
use leapcount_engine::{Answer, Crew, Limit, solve};
use leapcount_report::games::no_solution;
use leapcount_report::{json, sheet};
use leapcount_shared::{Clue, Path, Puzzle};
use serde_json::{Value, json};

use super::in_memory::cancel_flag;
use super::solve::gave_up;
use crate::arguments::Sheet;
use crate::failure::{Done, Failure};
use crate::files::Draft;
use crate::output::Output;

pub(super) fn sheet(arguments: &Sheet, output: Output) -> Done {
    let puzzle = arguments.puzzle.puzzle()?;
    if puzzle.cell_count() > sheet::MAX_CELLS {
        return Err(Failure::BadInput(format!(
            "a sheet takes at most {} cells; choose a smaller board",
            sheet::MAX_CELLS
        )));
    }
    let draft = arguments.out.as_deref().filter(|out| out.as_os_str() != "-").map(Draft::new).transpose()?;
    let made = arguments.puzzles.map(|count| make(&puzzle, count, arguments)).transpose()?;
    let page = made.as_ref().map_or_else(
        || sheet::blank(&puzzle, arguments.grids as usize),
        |made| sheet::with_answers(&puzzle, made),
    );
    let board = puzzle.board();
    let clue = |clue: &Clue| json!({ "number": clue.number, "cell": json::path(board, &[clue.cell])[0] });
    let object = |(clues, path): &(Vec<Clue>, Path)| json!({ "clues": clues.iter().map(clue).collect::<Value>(), "path": json::path(board, path) });
    let puzzles: Value = made.iter().flatten().map(object).collect();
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
    let out_of_time = || gave_up(&cancel, "a puzzle was not finished");
    let make_one = |index: u32| {
        let (seed, limit) = (seed.rotate_left(16) ^ u64::from(index), Limit::new(time, &cancel));
        match solve(puzzle, seed, limit)? {
            Answer::Solved(path) => {
                let made = make_clues(puzzle, &path, 0, seed, limit)?;
                made.is_minimal.then_some((made.clues, path)).ok_or_else(out_of_time)
            }
            Answer::Impossible => Err(Failure::No(no_solution(puzzle))),
            Answer::Unknown => Err(out_of_time()),
        }
    };
    // The first shows quickly whether any can be made.
    let first = make_one(0)?;
    let crew =
        Crew::new(std::thread::available_parallelism().unwrap_or(std::num::NonZeroUsize::MIN), &cancel);
    let made: Vec<_> =
        [Ok(first)].into_iter().chain(crew.map((1..count).collect(), make_one)).collect::<Done<_>>()?;
    if made.len() < count as usize { Err(out_of_time()) } else { Ok(made) }
}

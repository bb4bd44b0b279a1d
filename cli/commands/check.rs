//! `check`.

use std::collections::HashMap;
use std::sync::atomic::Ordering;

use leapcount_engine::Limit;
use leapcount_engine::game::Verdict;
use leapcount_report::games::Review;
use leapcount_report::json;
use serde_json::{Value, json};

use super::in_memory::cancel_flag;
use crate::arguments::Check;
use crate::failure::{Done, Failure};
use crate::output::Output;

struct Grid {
    file: String,
    line: usize,
    review: Review,
    /// An earlier grid that is the same solution, and how this one differs.
    twin: Option<(usize, String)>,
}

pub(super) fn check(Check { mut files, time, mut puzzle }: Check, output: Output) -> Done {
    puzzle.take_size(&mut files)?;
    let named = puzzle.named_puzzle()?;
    let games = files.iter().map(|file| puzzle.games(file, named.as_ref())).collect::<Done<Vec<_>>>()?;
    let (cancel, mut grids, mut first_with_id) = (cancel_flag(), Vec::<Grid>::new(), HashMap::new());
    for (file, games) in files.iter().zip(games) {
        for (puzzle, written) in games {
            let review = Review::new(puzzle, &written.marks, written.notes, Limit::new(time, &cancel));
            if cancel.load(Ordering::Relaxed) {
                return Err(Failure::Interrupted("interrupted".into()));
            }
            let first = review
                .canonical
                .as_ref()
                .map(|(id, _)| *first_with_id.entry(id.clone()).or_insert(grids.len()));
            let twin = first.and_then(|first| Some((first, review.likeness(&grids.get(first)?.review))));
            grids.push(Grid { file: file.display().to_string(), line: written.line, review, twin });
        }
    }
    let object = |Grid { file, line, review, twin }: &Grid| {
        let (same_as, likeness) = twin.clone().unzip();
        json::joined(
            review.json(),
            json!({ "file": file, "line": line, "same_as": same_as, "likeness": likeness }),
        )
    };
    let paragraph = |(index, Grid { file, line, review, twin }): (usize, &Grid)| {
        let twin = twin
            .iter()
            .map(|(first, likeness)| format!("  the same solution as grid {}, {likeness}\n", first + 1));
        match grids.len() {
            1 => review.text(true),
            _ => format!(
                "grid {}, {file} line {line}: {}{}",
                index + 1,
                review.text(false),
                twin.collect::<String>()
            ),
        }
    };
    output.print(
        || json!({ "grids": grids.iter().map(object).collect::<Value>() }),
        || grids.iter().enumerate().map(paragraph).collect(),
    )?;
    match (grids.iter().filter(|grid| grid.review.checked.verdict != Verdict::Solved).count(), grids.len()) {
        (0, _) => Ok(()),
        (_, 1) => Err(Failure::No("not solved".into())),
        (unsolved, all) => Err(Failure::No(format!("not solved: {unsolved} of {all} grids"))),
    }
}

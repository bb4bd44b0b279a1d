//! `solve` and `worst`.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use leapcount_engine::game::{Worst as Found, longest_game, worst_game};
use leapcount_engine::{Ending, Limit, for_each_solution, obstacle};
use leapcount_report::games::no_solution;
use leapcount_report::json;
use leapcount_report::numbers::counted;
use leapcount_shared::formats::{Picture, write_csv, write_markdown, write_path};
use leapcount_shared::{Path, Puzzle};
use serde_json::{Value, json};

use super::in_memory::cancel_flag;
use crate::arguments::{Format, Solve, Worst};
use crate::failure::{Done, Failure};
use crate::output::{self, Output};

/// A picture is made whole before it is printed.
const MOST_DRAWN_CELLS: u64 = 1_000_000;

/// Prints paths as they come, so that a long list needs no memory.
struct Printer<'a> {
    puzzle: &'a Puzzle,
    format: Format,
    output: Output,
    printed: u64,
    to_draw: Vec<Path>,
}

impl<'a> Printer<'a> {
    fn new(puzzle: &'a Puzzle, format: Format, output: Output) -> Self {
        Self { puzzle, format, output, printed: 0, to_draw: Vec::new() }
    }

    /// False if no one reads any more.
    fn print(&mut self, path: Path) -> Done<bool> {
        let (board, is_first) = (self.puzzle.board(), self.printed == 0);
        self.printed += 1;
        let text = match self.format {
            _ if self.output.json => {
                format!("{}{}", if is_first { r#"{"paths":["# } else { "," }, json::path(board, &path))
            }
            Format::Grid => write_path(board, &path),
            Format::Csv => write_csv(board, &path),
            Format::Markdown => write_markdown(board, &path),
            Format::Svg => {
                self.to_draw.push(path);
                return Ok(true);
            }
        };
        output::write(&format!("{}{text}", if is_first || self.output.json { "" } else { "\n" }))
    }

    /// `fields` is an object with at least one field.
    fn finish(self, fields: &Value) -> Done {
        let picture = |path| Picture { board: self.puzzle.board(), clues: self.puzzle.clues(), path };
        let rest = match self.printed {
            0 if self.output.json => format!("{}\n", json::joined(json!({ "paths": [] }), fields.clone())),
            _ if self.output.json => format!("],{}\n", &fields.to_string()[1..]),
            _ if self.to_draw.is_empty() => String::new(),
            _ => {
                Picture::svg_of_all(&self.to_draw.iter().map(Vec::as_slice).map(picture).collect::<Vec<_>>())
            }
        };
        output::write(&rest).map(drop)
    }
}

/// Why a search ended without an answer. It is not a "no", so its exit code is not 1.
pub(super) fn gave_up(cancel: &AtomicBool, what_is_known: &str) -> Failure {
    Failure::Interrupted(match cancel.load(Ordering::Relaxed) {
        true => format!("interrupted; {what_is_known}"),
        false => format!("gave up after the time limit; {what_is_known}. Give more --time"),
    })
}

pub(super) fn solve(arguments: &Solve, output: Output) -> Done {
    let &Solve { seed, limit: wanted, canonical, longest, format, time, .. } = arguments;
    let (puzzle, cancel) = (arguments.puzzle.puzzle()?, cancel_flag());
    if format == Format::Svg && !output.json && wanted * puzzle.cell_count() as u64 > MOST_DRAWN_CELLS {
        return Err(Failure::BadInput(format!(
            "a picture holds at most {MOST_DRAWN_CELLS} cells; give a lower --limit"
        )));
    }
    let limit = Limit::new(time, &cancel);
    let (mut printer, mut ids, mut written) =
        (Printer::new(&puzzle, format, output), HashSet::new(), Ok(true));
    let ending = for_each_solution(&puzzle, seed, limit, |path| {
        if !canonical || ids.insert(puzzle.solution_id(&path)) {
            written = printer.print(path);
        }
        if matches!(written, Ok(true)) && printer.printed < wanted {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    written?;
    let found = printer.printed;
    match ending {
        Ending::OutOfTime => {
            printer.finish(&json!({ "status": "gave_up" }))?;
            let known = if found == 0 {
                "a solution may still exist".into()
            } else {
                format!("there may be more than {}", counted(found, "solution"))
            };
            Err(gave_up(&cancel, &known))
        }
        Ending::Exhausted if found == 0 => {
            let (mut fields, mut message) =
                (json!({ "status": "impossible", "reason": obstacle(&puzzle) }), no_solution(&puzzle));
            if longest {
                let game = longest_game(&puzzle, seed, limit);
                let kind =
                    if game.is_proven { "the longest game" } else { "the longest game found in the time" };
                message += &format!("; {kind} has {}", counted(game.path.len(), "number"));
                fields["is_longest"] = game.is_proven.into();
                printer.print(game.path)?;
            }
            printer.finish(&fields).and(Err(Failure::No(message)))
        }
        _ => {
            if ending == Ending::Exhausted {
                tracing::info!(
                    "that is all: {}",
                    counted(found, if canonical { "canonical solution" } else { "solution" })
                );
            }
            printer.finish(&json!({ "status": "solved", "is_all": ending == Ending::Exhausted }))
        }
    }
}

pub(super) fn worst(Worst { format, time, puzzle }: &Worst, output: Output) -> Done {
    let (puzzle, cancel) = (puzzle.puzzle()?, cancel_flag());
    let mut printer = Printer::new(&puzzle, *format, output);
    let (length, ending) = match worst_game(&puzzle, Limit::new(*time, &cancel)) {
        Found::Lost(path) => {
            let length = path.len();
            tracing::info!(
                "the shortest lost game has {}; a complete search found none shorter",
                counted(length, "number")
            );
            (Some(length), printer.print(path).map(drop))
        }
        Found::NoneIsLost => (None, Err(Failure::No("no game of this puzzle can be lost".into()))),
        Found::OutOfTime(length) => {
            (None, Err(gave_up(&cancel, &format!("no game is lost with fewer than {length} numbers"))))
        }
    };
    printer.finish(&json!({ "length": length })).and(ending)
}

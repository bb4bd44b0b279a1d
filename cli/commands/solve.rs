//! `solve` and `worst`.

mod printer;

use std::sync::atomic::{AtomicBool, Ordering};

use leapcount_game::Limit;
use leapcount_game::listing::{Listed, Show, Wanted, list_solutions};
use leapcount_game::play::{self, Longest, worst_game};
use leapcount_report::games::no_solution_because;
use leapcount_report::numbers::{counted, percent};
use serde::Serialize;

use self::printer::{Closing, print_paths};
use crate::arguments::{Format, Solve, Worst};
use crate::failure::{Done, Failure};
use crate::output::Output;
use crate::signals::cancel_flag;

/// A picture is made whole before it is printed.
const MOST_DRAWN_CELLS: u64 = 1_000_000;

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum SolveFields {
    Solved {
        is_all: bool,
    },
    #[serde(rename = "solved")]
    Drawn {
        is_all: bool,
        is_exactly_uniform: bool,
        distance_from_uniform: f64,
    },
    GaveUp,
    Impossible {
        reason: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        is_longest: Option<bool>,
    },
}

#[derive(Serialize)]
struct WorstFields {
    length: Option<usize>,
}

/// Why a search ended without an answer. It is not a "no", so its exit code is not 1.
pub(super) fn gave_up(cancel: &AtomicBool, what_is_known: &str) -> Failure {
    Failure::Interrupted(match cancel.load(Ordering::Relaxed) {
        true => format!("interrupted; {what_is_known}"),
        false => format!("gave up after the time limit; {what_is_known}. Give more --time"),
    })
}

pub(super) fn solve(arguments: &Solve, output: Output) -> Done {
    let (&Solve { seed, canonical, longest, .. }, format) = (arguments, arguments.path_search.format);
    let (puzzle, cancel) = (arguments.puzzle.puzzle()?, cancel_flag());
    let fits_a_picture = |most: u64| most * puzzle.cell_count() as u64 <= MOST_DRAWN_CELLS;
    if format == Format::Svg && !output.json && !arguments.most().is_some_and(fits_a_picture) {
        return Err(Failure::BadInput(format!(
            "a picture holds at most {MOST_DRAWN_CELLS} cells; ask for fewer solutions, with --limit"
        )));
    }
    let wanted = Wanted { seed, selection: arguments.selection(), or_longest: longest };
    print_paths(&puzzle, format, output, |show| {
        Ok(match list_solutions(&puzzle, wanted, Limit::new(arguments.time(), &cancel), &mut *show)? {
            Listed::Drawn { shown, is_enough, distance } => drawn(shown, is_enough, distance, &cancel),
            Listed::Solved { shown, is_all } => {
                if is_all {
                    let noun = if canonical { "canonical solution" } else { "solution" };
                    tracing::info!("that is all: {}", counted(shown, noun));
                }
                Closing { fields: SolveFields::Solved { is_all }, exit: Ok(()) }
            }
            Listed::OutOfTime { shown } => {
                let known = match shown {
                    0 => "a solution may still exist".into(),
                    _ => format!("there may be more than {}", counted(shown, "solution")),
                };
                Closing { fields: SolveFields::GaveUp, exit: Err(gave_up(&cancel, &known)) }
            }
            Listed::Impossible { obstacle, longest } => impossible(obstacle, longest, show),
        })
    })
}

fn drawn(shown: u64, is_enough: bool, distance: Option<f64>, cancel: &AtomicBool) -> Closing<SolveFields> {
    match distance {
        _ if shown == 0 => {}
        None => tracing::info!("every solution is exactly as likely as any other"),
        Some(distance) => tracing::info!(
            "the draws are nearly uniform: any set of solutions comes within {} of its share (estimate)",
            percent(distance)
        ),
    }
    if !is_enough {
        let exit = Err(gave_up(cancel, &format!("{} drawn", counted(shown, "solution"))));
        return Closing { fields: SolveFields::GaveUp, exit };
    }
    let (is_exactly_uniform, distance_from_uniform) = (distance.is_none(), distance.unwrap_or(0.0));
    let fields = SolveFields::Drawn { is_all: false, is_exactly_uniform, distance_from_uniform };
    Closing { fields, exit: Ok(()) }
}

fn impossible(reason: Option<String>, longest: Option<Longest>, show: Show<'_>) -> Closing<SolveFields> {
    let mut message = no_solution_because(reason.as_deref());
    let is_longest = longest.as_ref().map(|game| game.is_proven);
    if let Some(Longest { path, is_proven }) = longest {
        let kind = if is_proven { "the longest game" } else { "the longest game found in the time" };
        message += &format!("; {kind} has {}", counted(path.len(), "number"));
        let _nothing_follows = show(path);
    }
    Closing { fields: SolveFields::Impossible { reason, is_longest }, exit: Err(Failure::No(message)) }
}

pub(super) fn worst(arguments: &Worst, output: Output) -> Done {
    let (format, time) = (arguments.path_search.format, arguments.path_search.time());
    let (puzzle, cancel) = (arguments.puzzle.puzzle()?, cancel_flag());
    print_paths(&puzzle, format, output, |show| {
        let (length, exit) = match worst_game(&puzzle, Limit::new(time, &cancel)) {
            play::Worst::Lost(path) => {
                let length = path.len();
                tracing::info!(
                    "the shortest lost game has {}; a complete search found none shorter",
                    counted(length, "number")
                );
                let _nothing_follows = show(path);
                (Some(length), Ok(()))
            }
            play::Worst::NoneIsLost => (None, Err(Failure::No("no game of this puzzle can be lost".into()))),
            play::Worst::OutOfTime(length) => {
                (None, Err(gave_up(&cancel, &format!("no game is lost with fewer than {length} numbers"))))
            }
        };
        Ok(Closing { fields: WorstFields { length }, exit })
    })
}

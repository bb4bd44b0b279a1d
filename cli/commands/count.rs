//! `count`: an exact count in memory.

use std::ops::ControlFlow;
use std::time::Duration;

use leapcount_engine::{Crew, Outlook, forecast_sweep};
use leapcount_report::numbers::{counted, long_time};
use leapcount_report::outlook::outlook;
use leapcount_report::{json, text};
use leapcount_shared::{Clue, Job, Magnitude, MethodSettings, Puzzle, Renumbering, Symmetries, Totals};
use num_bigint::BigUint;
use serde_json::json;

use super::engines::exact_job;
use super::in_memory::{Ended, Standing, cancel_flag, run_in_memory};
use crate::arguments::Count;
use crate::failure::{Done, Failure};
use crate::memory;
use crate::output::Output;
use crate::output::progress::Progress;

/// A count that is forecast to take longer than this needs `--force`.
const LONGEST_SECONDS: f64 = 3600.0;
/// A forecast is judged once, after this long.
const TRIAL_SECONDS: f64 = 1.0;

pub(super) fn count(arguments: &Count, output: Output) -> Done {
    let puzzle = arguments.puzzle.puzzle()?;
    let cancel = cancel_flag();
    let crew = Crew::new(arguments.threads.get(), &cancel);
    let (totals, method) = totals(&puzzle, arguments, crew)?;
    let starts = arguments.per_start.then(|| per_start(&puzzle, &totals, arguments, crew)).transpose()?;
    let json = || {
        let mut fields = json::joined(json::totals(&totals, &puzzle), json!({ "method": method }));
        if let Some(starts) = &starts {
            fields["per_start"] = json::by_cell(puzzle.board(), starts);
        }
        fields
    };
    let table = starts
        .iter()
        .map(|starts| format!("\nsolutions by starting cell\n{}", text::by_cell(puzzle.board(), starts)));
    output.print(json, || {
        format!("{puzzle}, by {method}\n{}{}", text::totals(&totals), table.collect::<String>())
    })
}

/// Counts from one start of each class. Their sum must be the total, which checks both.
fn per_start(puzzle: &Puzzle, whole: &Totals, arguments: &Count, crew: Crew<'_>) -> Done<Vec<BigUint>> {
    let solutions = |totals: &Totals| totals.exact().expect("a count is exact").solutions.clone();
    let group = Symmetries::of_puzzle(puzzle);
    let plain = group.members().iter().filter(|member| member.renumbering == Renumbering::default());
    let mut counts: Vec<BigUint> = Vec::new();
    for cell in puzzle.cells() {
        let twin = plain.clone().find_map(|&member| counts.get(group.motion(member)[cell as usize] as usize));
        let clues = [puzzle.clues(), &[Clue { number: 1, cell }]].concat();
        counts.push(match (twin, Puzzle::new(puzzle.board().clone(), clues, puzzle.is_closed())) {
            (Some(count), _) => count.clone(),
            (None, Ok(from_cell)) => solutions(&totals(&from_cell, arguments, crew)?.0),
            (None, Err(_clues_conflict)) => BigUint::ZERO,
        });
    }
    if counts.iter().sum::<BigUint>() != solutions(whole) {
        return Err(Failure::No(
            "no result is given, because the starts do not add up to the total; report this".into(),
        ));
    }
    Ok(counts)
}

fn totals(puzzle: &Puzzle, arguments: &Count, crew: Crew<'_>) -> Done<(Totals, &'static str)> {
    let unit_bytes =
        memory::for_states(arguments.memory.get()).min(arguments.tuning.unit_memory.unwrap_or(u64::MAX));
    let (job, rough_seconds) = exact_job(puzzle, arguments.method, &arguments.tuning, unit_bytes, crew)?;
    let cores = crew.threads.get() as f64;
    let mut guard = Guard { job: &job, crew, is_due: !arguments.force };
    guard.before_sweep(rough_seconds)?;
    let (mut progress, mut verdict) = (Progress::new(), Ok(()));
    let ended = run_in_memory(&job, crew, |Standing { totals, units, seconds, share, .. }| {
        let core_seconds = seconds * if share.is_some() { cores } else { cores.min(*units as f64) };
        let outlook =
            (*seconds >= TRIAL_SECONDS).then(|| outlook(&job, totals, *share, core_seconds)).flatten();
        let describe = || {
            format!(
                "{}, {}{}",
                text::headline(totals),
                counted(units, "unit"),
                text::remaining(outlook, cores)
            )
        };
        progress.show(outlook.map(|outlook| outlook.share_done).or(*share), describe);
        if *seconds >= TRIAL_SECONDS && verdict.is_ok() {
            verdict = guard.after_trial(outlook);
        }
        if verdict.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    match ended {
        Ended::Done(Standing { totals, .. }) => Ok((totals, job.method().name())),
        _ => verdict.and(Err(Failure::Interrupted(
            "interrupted; `leapcount run` does the same work and can resume".into(),
        ))),
    }
}

/// Refuses a count that is forecast to take too long. It judges once.
struct Guard<'a> {
    job: &'a Job,
    crew: Crew<'a>,
    is_due: bool,
}

impl Guard<'_> {
    /// A sweep is judged before it starts, and a clearly short one without a forecast.
    fn before_sweep(&mut self, rough_seconds: f64) -> Done {
        let MethodSettings::Frontier(settings) = self.job.method() else { return Ok(()) };
        if !std::mem::take(&mut self.is_due)
            || rough_seconds / self.crew.threads.get() as f64 <= LONGEST_SECONDS / 10.0
        {
            return Ok(());
        }
        let forecast =
            forecast_sweep(self.job.puzzle(), settings, Duration::from_secs_f64(TRIAL_SECONDS), self.crew)?;
        self.judge(forecast.core_seconds.into())
    }

    fn after_trial(&mut self, outlook: Option<Outlook>) -> Done {
        match (std::mem::take(&mut self.is_due), outlook) {
            (true, Some(outlook)) => return self.judge(outlook.core_seconds_left),
            (true, None) => tracing::warn!(
                "no sample reached a solution, so there is no forecast; this search may take very long"
            ),
            (false, _) => {}
        }
        Ok(())
    }

    fn judge(&self, core_seconds: Magnitude) -> Done {
        let seconds = core_seconds / (self.crew.threads.get() as f64).into();
        if seconds <= LONGEST_SECONDS.into() {
            return Ok(());
        }
        Err(Failure::BadInput(format!(
            "counting {} by {} would take about {} on {} (forecast). Use `leapcount estimate` for the \
             number, `leapcount run` to count in a way that can resume and use more machines, or --force",
            self.job.puzzle(),
            self.job.method().name(),
            long_time(seconds),
            counted(self.crew.threads, "thread")
        )))
    }
}

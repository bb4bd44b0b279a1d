//! `count`: an exact count in memory.

use std::ops::ControlFlow;

use leapcount_engine::{Outlook, dfs_settings};
use leapcount_shared::{Job, Magnitude};

use super::in_memory::{Ended, Standing, cancel_flag, run_in_memory};
use crate::arguments::{Count, CountMethod};
use crate::failure::{Done, Failure};
use crate::outlook::outlook;
use crate::output::numbers::{counted, long_time};
use crate::output::progress::Progress;
use crate::output::{Output, json, text};

/// A count that is forecast to take longer than this needs `--force`.
const LONGEST_SECONDS: f64 = 3600.0;
/// The forecast is judged once, after this long.
const TRIAL_SECONDS: f64 = 1.0;

pub(super) fn count(arguments: &Count, output: Output) -> Done {
    let settings = match arguments.method {
        CountMethod::Auto | CountMethod::Dfs => dfs_settings(arguments.tuning.unit_nodes),
    };
    let job = Job::new(arguments.puzzle.puzzle()?, settings);
    let (puzzle, threads) = (job.puzzle(), arguments.threads.get());
    let cores = threads.get() as f64;
    let (mut progress, mut is_judged, mut too_long) =
        (Progress::new(), arguments.force, Magnitude::default());
    let ended =
        run_in_memory(&job, threads, &cancel_flag(), |Standing { totals, units, seconds, .. }| {
            let core_seconds = seconds * cores.min(*units as f64);
            let outlook = (*seconds >= TRIAL_SECONDS).then(|| outlook(&job, totals, core_seconds)).flatten();
            let describe = || {
                format!(
                    "{}, {}{}",
                    text::headline(totals),
                    counted(units, "unit"),
                    text::remaining(outlook, cores)
                )
            };
            progress.show(outlook.map(|outlook| outlook.share_done), describe);
            if let Some(Outlook { core_seconds_left, .. }) = outlook.filter(|_| !is_judged) {
                (is_judged, too_long) = (true, core_seconds_left / cores.into());
                if too_long > LONGEST_SECONDS.into() {
                    return ControlFlow::Break(());
                }
            }
            ControlFlow::Continue(())
        })?;
    drop(progress);
    match ended {
        Ended::Done(Standing { totals, .. }) => output.print(
            || json::totals(&totals, puzzle.is_closed()),
            || format!("{puzzle}\n{}", text::totals(&totals)),
        ),
        Ended::Stopped(_) => Err(Failure::BadInput(format!(
            "counting {puzzle} would take about {} on {} (forecast). Use `leapcount estimate` for the \
             number, `leapcount run` to count in a way that can resume and use more machines, or --force",
            long_time(too_long),
            counted(threads, "thread")
        ))),
        Ended::Interrupted(_) => {
            Err(Failure::Interrupted("interrupted; `leapcount run` does the same work and can resume".into()))
        }
    }
}

//! Exact counts in memory.

use std::ops::ControlFlow;

use leapcount_methods::flags::UNIT_MEMORY;
use leapcount_methods::summary::numbers::{counted, long_time};
use leapcount_methods::{
    Crew, Error, ExactTotals, Job, Magnitude, Outlook, Standing, StopCause, Summary, Totals, run_recorded,
};
use leapcount_shared::Puzzle;
use num_bigint::BigUint;

use crate::{Options, Progress, obstacle};

/// Stands for the method where none was needed.
const BY_INSPECTION: &str = "inspection";
/// A count that is forecast to take longer than this must be allowed to.
const LONGEST_SECONDS: f64 = 3600.0;
/// A count that cannot be forecast in advance is judged once, after this long.
const TRIAL_SECONDS: f64 = 1.0;

/// Counts a puzzle's solutions exactly, by the fastest method, on all cores.
///
/// ```
/// use leapcount_engine::{Puzzle, count};
///
/// let count = count(&Puzzle::rectangle(5, 6)?)?;
/// assert_eq!(count.solutions().to_string(), "113456");
/// assert_eq!(count.canonical(), Some(&14249u32.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`Error::TooLong`] within seconds, if it would take over an hour. [`Error::Unsupported`] for
/// a puzzle of more than [`MAX_CELLS`](crate::MAX_CELLS) cells that cannot be swept.
pub fn count(puzzle: &Puzzle) -> Result<Count, Error> {
    Options::new().count(puzzle)
}

/// The exact number of a puzzle's solutions.
#[derive(Clone, Debug, PartialEq)]
pub struct Count {
    solutions: BigUint,
    up_to_symmetry: BigUint,
    canonical: Option<BigUint>,
    cycles: Option<BigUint>,
    method: String,
    summary: Summary,
}

impl Count {
    /// Every way to number the cells. A path and its reverse are two.
    pub fn solutions(&self) -> &BigUint {
        &self.solutions
    }

    /// The solutions, where those that are mirror images or turns of each other count once.
    pub fn up_to_symmetry(&self) -> &BigUint {
        &self.up_to_symmetry
    }

    /// The same, where reversed solutions, and closed tours begun elsewhere, count once too. `None`
    /// for a wide cylinder or torus, whose symmetric solutions are too costly to count.
    pub fn canonical(&self) -> Option<&BigUint> {
        self.canonical.as_ref()
    }

    /// For a closed puzzle, the tours as sets of moves.
    pub fn cycles(&self) -> Option<&BigUint> {
        self.cycles.as_ref()
    }

    /// The name of the method that counted, or `inspection` if there is plainly no solution.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// The result as the command shows it.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    fn of(method: &str, totals: Totals, summary: Summary) -> Result<Self, Error> {
        match totals {
            Totals::Exact(ExactTotals {
                solutions,
                up_to_symmetry: Some(up_to_symmetry),
                canonical,
                cycles,
                ..
            }) => Ok(Self { solutions, up_to_symmetry, canonical, cycles, method: method.into(), summary }),
            _ => Err(Error::FailedCheck(format!("the method {method} gave no exact total"))),
        }
    }

    fn none_because(puzzle: &Puzzle, obstacle: String) -> Result<Self, Error> {
        let totals = Totals::Exact(ExactTotals {
            solutions: BigUint::ZERO,
            up_to_symmetry: Some(BigUint::ZERO),
            canonical: Some(BigUint::ZERO),
            canonical_at_least: BigUint::ZERO,
            cycles: puzzle.is_closed().then_some(BigUint::ZERO),
        });
        let summary = totals.summary(puzzle).with_row("because", obstacle);
        Self::of(BY_INSPECTION, totals, summary)
    }
}

impl Options<'_> {
    /// Like [`count`], with these options.
    pub fn count(&self, puzzle: &Puzzle) -> Result<Count, Error> {
        let mut tuning = self.tuning()?;
        let unit_bytes = self.state_bytes()?.min(tuning.get(&UNIT_MEMORY)?.unwrap_or(u64::MAX));
        tuning.set(UNIT_MEMORY.name, unit_bytes);
        let needs_a_job = self.named_method().is_some() || self.on_outcome.is_some();
        if !needs_a_job && let Some(obstacle) = obstacle(puzzle) {
            return Count::none_because(puzzle, obstacle);
        }
        self.with_crew(None, |crew| {
            let job = match self.instant_job(puzzle, &tuning, crew) {
                Some(job) => job,
                None => self.exact_job(puzzle, &tuning, crew)?,
            };
            let Standing { totals, summary, .. } = self.run_count(&job, crew)?;
            Count::of(job.method_name(), totals, summary)
        })
    }

    /// Runs a job to its end, unless it is forecast to take too long.
    pub(crate) fn run_count(&self, job: &Job, crew: Crew<'_>) -> Result<Standing, Error> {
        let cores = crew.threads.get() as f64;
        let mut awaits_trial = !self.allows_long_counts && !passes_in_advance(job, crew)?;
        let mut judgement = Ok(());
        let record = |unit: &_, outcome: &_, took| {
            self.on_outcome.iter().for_each(|record| record(job, unit, outcome, took));
        };
        let (standing, stop) = run_recorded(job.settings(), job.puzzle(), crew, record, |standing| {
            let &Standing { units, seconds, share, .. } = standing;
            // Threads that each take a unit are not all busy until there are as many units.
            let busy_cores = if share.is_some() { cores } else { cores.min(units as f64) };
            let is_past_trial = seconds >= TRIAL_SECONDS;
            let outlook =
                is_past_trial.then(|| job.outlook(&standing.totals, share, seconds * busy_cores)).flatten();
            let share = outlook.map(|outlook| outlook.share_done).or(share);
            self.report(&Progress { headline: standing.summary.headline(), units, share, outlook, cores });
            if is_past_trial && std::mem::take(&mut awaits_trial) {
                judgement = judge_trial(job, outlook, crew);
            }
            if judgement.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        match stop {
            StopCause::Done => Ok(standing),
            StopCause::ByObserver | StopCause::ByFlag => judgement.and(Err(Error::Cancelled)),
        }
    }
}

/// False if the method cannot tell its time without starting.
fn passes_in_advance(job: &Job, crew: Crew<'_>) -> Result<bool, Error> {
    let limit = LONGEST_SECONDS * crew.threads.get() as f64;
    match job.settings().core_seconds_in_advance(job.puzzle(), limit, crew)? {
        _ if crew.is_cancelled() => Err(Error::Cancelled),
        Some(core_seconds) => refuse_if_long(job, core_seconds, crew).map(|()| true),
        None => Ok(false),
    }
}

fn judge_trial(job: &Job, outlook: Option<Outlook>, crew: Crew<'_>) -> Result<(), Error> {
    let Some(outlook) = outlook else {
        tracing::warn!("{}; this search may take very long", Error::NoForecast);
        return Ok(());
    };
    refuse_if_long(job, outlook.core_seconds_left, crew)
}

fn refuse_if_long(job: &Job, core_seconds: Magnitude, crew: Crew<'_>) -> Result<(), Error> {
    let seconds = core_seconds / (crew.threads.get() as f64).into();
    if seconds <= LONGEST_SECONDS.into() {
        return Ok(());
    }
    let forecast = format!(
        "counting {} by {} would take about {} on {} (forecast)",
        job.puzzle(),
        job.method_name(),
        long_time(seconds),
        counted(crew.threads, "thread")
    );
    Err(Error::too_long(seconds, forecast))
}

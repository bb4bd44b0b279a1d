//! Unbiased estimates in memory.

use std::ops::{ControlFlow, Range};
use std::time::Duration;

use leapcount_methods::estimate::{
    Estimate, SAMPLES, Sampling, UNIT_SAMPLES, estimate_settings, samples_for_precision, summary_at_risk,
    warning,
};
use leapcount_methods::{
    Crew, Error, JobSettings, Magnitude, Standing, StopCause, Summary, Unsupported, UnsupportedKind,
    run_watched,
};
use leapcount_shared::Puzzle;

use crate::{Options, Progress};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// Units here are this much smaller than a cluster's, so that short runs use every thread.
const SMALLER_UNITS: u64 = 32;
const POSSIBLE_PRECISIONS: Range<f64> = 1e-8..1.0;

/// Estimates the number of a puzzle's solutions, from ten seconds of random samples on all cores.
/// [`Options::samples`] and [`Options::precision`] end it in other ways.
///
/// ```
/// use leapcount_engine::{Options, Puzzle};
///
/// let estimate = Options::new().samples(50_000).estimate(&Puzzle::default())?;
/// let solutions = estimate.solutions().expect("some sample is a solution").to_f64();
/// assert!((6e28..8e28).contains(&solutions));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`Error::Unsupported`] for more than 10,000 cells or 100,000 moves.
pub fn estimate(puzzle: &Puzzle) -> Result<Estimation, Error> {
    Options::new().estimate(puzzle)
}

/// An unbiased estimate of the number of a puzzle's solutions.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimation {
    estimate: Estimate,
    summary: Summary,
    was_cancelled: bool,
}

impl Estimation {
    /// `None` if no sample reached a solution, which does not prove that there is none.
    pub fn solutions(&self) -> Option<Magnitude> {
        self.estimate.mean()
    }

    /// One standard error, as a share of the estimate.
    pub fn relative_error(&self) -> Option<f64> {
        self.estimate.relative_error()
    }

    /// How many samples it rests on.
    pub fn samples(&self) -> u64 {
        self.estimate.moments.samples
    }

    /// Why the estimate or its error should not be trusted, if there is a reason.
    pub fn warning(&self) -> Option<&'static str> {
        warning(&self.estimate)
    }

    /// Whether the caller's flag ended it early. It then rests on the samples so far.
    pub fn was_cancelled(&self) -> bool {
        self.was_cancelled
    }

    /// The result as the command shows it.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}

impl Options<'_> {
    /// Like [`estimate`], with these options.
    pub fn estimate(&self, puzzle: &Puzzle) -> Result<Estimation, Error> {
        let risk = self.checked_risk()?;
        self.with_crew(None, |crew| {
            let settings = self.sampling(puzzle, crew)?;
            let time = settings.samples.is_none().then(|| self.time.unwrap_or(DEFAULT_TIME).as_secs_f64());
            let (standing, stop) = run_watched(&settings, puzzle, crew, |standing| {
                let &Standing { units, seconds, .. } = standing;
                // It is told the wall's time, so its forecast is of that, as if of one core.
                let outlook = settings.outlook(puzzle, &standing.totals, None, seconds);
                let share = time.map(|time| seconds / time).or(outlook.map(|outlook| outlook.share_done));
                self.report(&Progress {
                    headline: standing.summary.headline(),
                    units,
                    share,
                    outlook,
                    cores: 1.0,
                });
                let is_time_up = time.is_some_and(|time| seconds >= time);
                if standing.has_samples() && is_time_up {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })?;
            let estimate = standing.totals.estimate().expect("this method's totals are an estimate");
            let summary = summary_at_risk(&estimate, &standing.summary, puzzle, risk);
            Ok(Estimation { estimate, summary, was_cancelled: stop == StopCause::ByFlag })
        })
    }

    pub(crate) fn sampling(&self, puzzle: &Puzzle, crew: Crew<'_>) -> Result<Sampling, Error> {
        let tuning = self.tuning()?;
        let mut settings = Sampling::choose(puzzle, &tuning, crew)?;
        // Nothing is stored here, and a large batch could not stop on time.
        settings.grows = false;
        if tuning.get(&UNIT_SAMPLES)?.is_none() {
            settings.unit_samples = settings.unit_samples.div_ceil(SMALLER_UNITS);
        }
        if let Some(precision) = self.precision {
            if !POSSIBLE_PRECISIONS.contains(&precision) {
                let text = format!("the precision cannot be {precision}; give a share from 1e-8 to under 1");
                return Err(Unsupported::new(UnsupportedKind::Setting, text).into());
            }
            settings.samples = Some(samples_for_precision(puzzle, settings, precision, crew.cancel)?);
        }
        if settings.samples.is_none()
            && settings.unit_samples > estimate_settings(puzzle, None, 0).unit_samples
        {
            let text = "a unit is too large to stop on time; make it smaller, or fix the number of samples";
            return Err(Unsupported::new(UnsupportedKind::Setting, text)
                .about(UNIT_SAMPLES.name)
                .about(SAMPLES.name)
                .into());
        }
        Ok(settings)
    }
}

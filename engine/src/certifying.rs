//! Bounds from both sides, in memory.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use leapcount_methods::estimate::{self, UNIT_SAMPLES};
use leapcount_methods::flags::JOB_UNIT_BYTES;
use leapcount_methods::{
    Crew, Error, Job, JobResult, Knowledge, Magnitude, MethodKind, Standing, StopCause, Summary, Unsupported,
    UnsupportedKind, covers, loops, run_watched,
};
use leapcount_shared::{JobOverview, JobState, Puzzle};
use num_bigint::BigUint;

use crate::{Options, Progress};

const DEFAULT_TIME: Duration = Duration::from_secs(30);
/// Most covers are not solutions, so an error in their number matters more. This share of the time
/// makes the interval about as narrow as it can be.
const SHARE_FOR_LOOPS: f64 = 2.0 / 3.0;
/// For the lower end, if the work is cancelled before its turn.
const LAST_SECONDS: f64 = 0.2;

/// Encloses the number of a puzzle's solutions. It counts the covers, which takes seconds up to
/// 9×9, and then samples for half a minute. The interval is wrong with probability at most 1e-9.
///
/// ```
/// use leapcount_engine::{Options, Puzzle};
///
/// let certificate = Options::new().samples(200_000).certify(&Puzzle::rectangle(6, 6)?)?;
/// assert!((certificate.at_least().to_f64()..certificate.at_most().to_f64()).contains(&8_250_272.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`Error::TooLong`] within seconds, if the covers would take over an hour. [`Error::Unsupported`]
/// for a puzzle with clues in mid-path.
pub fn certify(puzzle: &Puzzle) -> Result<Certificate, Error> {
    Options::new().certify(puzzle)
}

/// Of these jobs, a finished count of the puzzle's covers: a confirmed one, if there is any.
pub fn finished_covers<'a>(jobs: &'a [JobOverview], puzzle: &Puzzle) -> Result<&'a JobOverview, Unsupported> {
    let counts = || jobs.iter().filter(|job| job.status.job.method_name() == covers::METHOD.name);
    let own = || counts().filter(|job| job.status.job.puzzle() == puzzle);
    let finished = || own().filter(|job| job.status.state == JobState::Done);
    let results: Vec<JobResult<'_>> = finished().map(JobOverview::result).collect();
    let problem = if Knowledge::of(puzzle, &results, estimate::DEFAULT_RISK).is_contradictory() {
        "its counts of the covers differ; find the wrong unit by recomputing the ledger".into()
    } else if let Some(job) = finished().max_by_key(|job| job.result().is_confirmed) {
        return Ok(job);
    } else if let Some(job) = own().next_back() {
        format!("its covers job is {}, and a part of the covers bounds nothing; finish it", job.status.state)
    } else if let Some(other) = counts().next() {
        format!("it has the covers of {}, not of {puzzle}; name that puzzle", other.status.job.puzzle())
    } else {
        let text = "it has no covers job; run one on this puzzle";
        return Err(Unsupported::new(UnsupportedKind::Setting, text).about("method covers"));
    };
    Err(Unsupported::new(UnsupportedKind::Setting, problem))
}

/// The exact number of a puzzle's covers: the sets of moves that visit every cell once, as one path
/// and any number of loops; for a closed puzzle, as loops only.
#[derive(Clone, Debug, PartialEq)]
pub struct Covers {
    covers: BigUint,
    at_most: BigUint,
    summary: Summary,
}

impl Covers {
    /// As sets of moves.
    pub fn count(&self) -> &BigUint {
        &self.covers
    }

    /// The proven upper bound on the solutions that follows.
    pub fn at_most(&self) -> &BigUint {
        &self.at_most
    }

    /// The result as the command shows it.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}

/// An interval that holds the number of a puzzle's solutions, but with a stated risk.
#[derive(Clone, Debug, PartialEq)]
pub struct Certificate {
    knowledge: Knowledge,
    summary: Summary,
    was_cancelled: bool,
}

impl Certificate {
    /// The lower end.
    pub fn at_least(&self) -> Magnitude {
        self.knowledge.certified_at_least.unwrap_or_default()
    }

    /// The upper end.
    pub fn at_most(&self) -> Magnitude {
        self.knowledge.certified_at_most.expect("a certificate has both ends")
    }

    /// Whether the caller's flag ended the sampling early. The interval holds all the same.
    pub fn was_cancelled(&self) -> bool {
        self.was_cancelled
    }

    /// The result as the command shows it.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}

impl Options<'_> {
    /// Counts a puzzle's covers, which bound its solutions from above, in far less time than those take.
    pub fn count_covers(&self, puzzle: &Puzzle) -> Result<Covers, Error> {
        let Standing { summary, .. } = self.covers(puzzle)?;
        let field = |name: &str| summary.fields()[name].as_str().and_then(|digits| digits.parse().ok());
        let (covers, at_most) = field("covers").zip(field("at_most")).expect("a finished count has both");
        Ok(Covers { covers, at_most, summary })
    }

    /// Like [`certify`], with these options. [`Self::time`] and [`Self::samples`] limit the sampling.
    pub fn certify(&self, puzzle: &Puzzle) -> Result<Certificate, Error> {
        self.checked_risk()?;
        let Standing { totals, summary, .. } = self.covers(puzzle)?;
        self.sample_both_sides(puzzle, JobResult { totals: &totals, summary: &summary, is_confirmed: true })
    }

    /// The same, with the covers from a finished job of that method.
    #[doc(hidden)]
    pub fn certify_from(&self, covers: &JobOverview) -> Result<Certificate, Error> {
        self.sample_both_sides(covers.status.job.puzzle(), covers.result())
    }

    fn covers(&self, puzzle: &Puzzle) -> Result<Standing, Error> {
        let tuning = self.tuning_for_unit_a_thread(JOB_UNIT_BYTES)?;
        self.with_crew(None, |crew| {
            self.run_count(&Job::choose(&covers::METHOD, puzzle, &tuning, crew)?, crew)
        })
    }

    fn sample_both_sides(&self, puzzle: &Puzzle, covers: JobResult<'_>) -> Result<Certificate, Error> {
        let risk = self.checked_risk()?;
        let (loops, _) = self.sample(&loops::METHOD, puzzle, [0.0, SHARE_FOR_LOOPS], None)?;
        if !loops.has_samples() {
            return Err(Error::Cancelled);
        }
        let rest = [SHARE_FOR_LOOPS, 1.0];
        let (mut solutions, stop) = self.sample(&estimate::METHOD, puzzle, rest, None)?;
        if !solutions.has_samples() {
            let (never, mut briefly) = (AtomicBool::new(false), self.clone());
            briefly.precision = None;
            (solutions, _) =
                briefly.cancel_on(&never).sample(&estimate::METHOD, puzzle, rest, Some(LAST_SECONDS))?;
        }
        let sampled = [&loops, &solutions].map(|Standing { totals, summary, .. }| JobResult {
            totals,
            summary,
            is_confirmed: true,
        });
        let knowledge = Knowledge::of(puzzle, &[covers, sampled[0], sampled[1]], risk);
        if knowledge.is_contradictory() {
            return Err(Error::FailedCheck("the samples contradict the count of covers".into()));
        }
        Ok(Certificate { summary: knowledge.summary(), knowledge, was_cancelled: stop == StopCause::ByFlag })
    }

    /// `stretch` is where it begins and ends, as shares of all the sampling. `most_seconds` holds
    /// even for a fixed number of samples.
    fn sample(
        &self,
        method: &MethodKind,
        puzzle: &Puzzle,
        [from, to]: [f64; 2],
        most_seconds: Option<f64>,
    ) -> Result<(Standing, StopCause), Error> {
        self.with_crew(None, |crew: Crew<'_>| {
            let (mut tuning, batches) = (self.tuning()?, self.sampling(puzzle, crew)?);
            tuning.set(UNIT_SAMPLES.name, batches.unit_samples);
            let job = Job::choose(method, puzzle, &tuning, crew)?;
            let time = self.time.unwrap_or(DEFAULT_TIME).as_secs_f64() * (to - from);
            run_watched(job.settings(), puzzle, crew, |standing| {
                let &Standing { units, seconds, work, .. } = standing;
                let done = batches.samples.map_or(seconds / time, |samples| work / samples as f64);
                let (headline, share) =
                    (standing.summary.headline(), Some(from + (to - from) * done.min(1.0)));
                self.report(&Progress { headline, units, share, outlook: None, cores: 1.0 });
                let is_time_up = batches.samples.is_none() && done >= 1.0
                    || most_seconds.is_some_and(|most| seconds >= most);
                if is_time_up && standing.has_samples() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            })
        })
    }
}

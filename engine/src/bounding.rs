//! Proven lower bounds in memory.

use std::ops::ControlFlow;
use std::time::Duration;

use leapcount_methods::bound::{BoundSettings, LowerBound};
use leapcount_methods::dfs::DfsSettings;
use leapcount_methods::flags::JOB_UNIT_BYTES;
use leapcount_methods::{Error, JobSettings, Standing, StopCause, Summary, Totals, run_watched};
use leapcount_shared::Puzzle;
use num_bigint::BigUint;

use crate::{Options, Progress};

/// Larger slices waste less work, but the bound rises only when one ends. This makes each take up to
/// a tenth of the time.
const UNIT_BYTES_PER_SECOND: u64 = 3 << 20;
const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// A search counts only its finished units, so here they are small.
const SEARCH_UNIT_NODES: u64 = 1 << 22;

/// Proves a lower bound on the number of a puzzle's solutions, on all cores. It climbs for ten
/// seconds, or for [`Options::time`], unless it becomes exact first.
///
/// ```
/// use leapcount_engine::{Puzzle, bound};
///
/// let bound = bound(&Puzzle::rectangle(5, 5)?)?;
/// assert!(bound.is_exact());
/// assert_eq!(bound.at_least().to_string(), "12400");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// [`Error::Unsupported`] for more than [`MAX_CELLS`](crate::MAX_CELLS) cells.
pub fn bound(puzzle: &Puzzle) -> Result<Bound, Error> {
    Options::new().bound(puzzle)
}

/// A proven lower bound on the number of a puzzle's solutions.
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    bound: LowerBound,
    summary: Summary,
    was_cancelled: bool,
}

impl Bound {
    /// That many solutions certainly exist.
    pub fn at_least(&self) -> &BigUint {
        &self.bound.at_least
    }

    /// Whether there are no more than that.
    pub fn is_exact(&self) -> bool {
        self.bound.is_exact()
    }

    /// Whether the caller's flag ended it early. The bound holds all the same.
    pub fn was_cancelled(&self) -> bool {
        self.was_cancelled
    }

    /// The result as the command shows it.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}

impl Options<'_> {
    /// Like [`bound`], with these options.
    pub fn bound(&self, puzzle: &Puzzle) -> Result<Bound, Error> {
        let time = self.time.unwrap_or(DEFAULT_TIME);
        let usual_bytes = time.as_secs().saturating_mul(UNIT_BYTES_PER_SECOND).max(JOB_UNIT_BYTES);
        let tuning = self.tuning_for_unit_a_thread(usual_bytes)?;
        self.with_crew(Some(time), |crew| {
            // Where no subgraph can be swept, the solutions that a search has found are a bound too.
            let settings: Box<dyn JobSettings> = match BoundSettings::choose(puzzle, &tuning, crew) {
                Ok(settings) => Box::new(settings),
                Err(_) => Box::new(DfsSettings::new(Some(SEARCH_UNIT_NODES))),
            };
            let (standing, stop) = run_watched(settings.as_ref(), puzzle, crew, |standing| {
                let &Standing { units, seconds, .. } = standing;
                let (headline, share) = (standing.summary.headline(), Some(seconds / time.as_secs_f64()));
                self.report(&Progress {
                    headline,
                    units,
                    share,
                    outlook: None,
                    cores: crew.threads.get() as f64,
                });
                ControlFlow::Continue(())
            })?;
            let is_done = stop == StopCause::Done;
            let (bound, summary) = match standing.totals {
                Totals::Bound(bound) => (bound, standing.summary),
                searched => {
                    let at_least = searched.counted().cloned().unwrap_or_default();
                    let bound = LowerBound { at_least, left_out: Vec::new(), is_complete: is_done };
                    (bound.clone(), Totals::Bound(bound).summary(puzzle))
                }
            };
            Ok(Bound { bound, summary, was_cancelled: !is_done && self.is_cancelled() })
        })
    }
}

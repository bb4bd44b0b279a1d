//! What all the jobs on one puzzle say together about its number of solutions.

mod summary;

use leapcount_puzzle::{Puzzle, Symmetries};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use crate::estimate::units::Moments;
use crate::estimate::{Estimate, certified};
use crate::{ExactTotals, Magnitude, Summary, Totals};

/// More than the arithmetic on the bounds can lose.
const ROUNDING: f64 = 1e-14;

/// What a job's summary says of the solutions beyond its [`Totals`], which cannot grow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Evidence {
    /// The size, in decimal, of the set of numbered covers, which holds every solution.
    pub(crate) at_most: Option<String>,
    /// Draws whose mean is the number of those that are not solutions.
    pub(crate) non_solutions: Option<Moments>,
}

impl Evidence {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// One job's part in an answer.
#[derive(Clone, Copy, Debug)]
pub struct JobResult<'a> {
    /// Of all its finished units.
    pub totals: &'a Totals,
    /// The same.
    pub summary: &'a Summary,
    /// Whether a second owner, or this machine, has computed each of those units.
    pub is_confirmed: bool,
}

/// The best that is known of a puzzle's solutions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Knowledge {
    /// The exact number.
    pub solutions: Option<BigUint>,
    /// The same with its classes, from a method that counts those too.
    pub classes: Option<ExactTotals>,
    /// That of the job with the most samples.
    pub estimate: Option<Estimate>,
    /// Proven.
    pub at_least: Option<BigUint>,
    /// Proven.
    pub at_most: Option<BigUint>,
    /// Certified.
    pub certified_at_least: Option<Magnitude>,
    /// Certified.
    pub certified_at_most: Option<Magnitude>,
    /// The probability that either certified bound is wrong.
    pub risk: f64,
    /// Whether every unit behind these figures is confirmed.
    pub is_confirmed: bool,
    symmetries: usize,
}

impl Knowledge {
    /// `jobs` are all that were ever begun on the puzzle, in that order.
    pub fn of(puzzle: &Puzzle, jobs: &[JobResult<'_>], risk: f64) -> Self {
        let totals = || jobs.iter().map(|job| job.totals);
        let evidence = || jobs.iter().map(|job| job.summary.evidence());
        let estimates: Vec<Estimate> = totals().filter_map(Totals::estimate).collect();
        let at_most: Option<BigUint> = evidence().filter_map(|own| own.at_most.as_ref()?.parse().ok()).min();
        let certify = |samples: Vec<Moments>| best_certified(&samples, puzzle.cell_count(), risk / 2.0);
        let non_solutions = certify(evidence().filter_map(|own| own.non_solutions).collect());
        // Of two jobs with the total, one whose units are all confirmed is enough.
        let is_sure = jobs.iter().any(|job| job.is_confirmed && job.totals.total().is_some());
        Self {
            solutions: totals().find_map(Totals::total).cloned(),
            classes: totals().filter_map(Totals::exact).find(|exact| exact.canonical.is_some()).cloned(),
            estimate: estimates.iter().copied().max_by_key(|estimate| estimate.moments.samples),
            at_least: totals().filter_map(Totals::counted).filter(|count| count.bits() > 0).max().cloned(),
            certified_at_least: certify(estimates.iter().map(|estimate| estimate.moments).collect()),
            certified_at_most: at_most.as_ref().zip(non_solutions).map(|(all, part)| rest(all, part)),
            at_most,
            risk,
            is_confirmed: is_sure || jobs.iter().all(|job| job.is_confirmed),
            symmetries: Symmetries::of_puzzle(puzzle).members().len(),
        }
    }

    /// Whether some lower bound lies above some upper one, so that a job must be wrong.
    pub fn is_contradictory(&self) -> bool {
        let highs = || self.at_most.iter().chain(&self.solutions);
        let lows = || self.at_least.iter().chain(&self.solutions);
        let rough_lows = || lows().map(magnitude).chain(self.certified_at_least);
        let is_below = |high: Magnitude| rough_lows().any(|low| low > high * (1.0 + ROUNDING).into());
        highs().any(|high| lows().any(|low| low > high))
            || highs().map(magnitude).chain(self.certified_at_most).any(is_below)
    }
}

/// The best of several bounds is taken, so they must share the risk: the nth job has 1/n(n + 1) of
/// it, however many more are begun later. `None` without a sample.
fn best_certified(jobs: &[Moments], cells: usize, risk: f64) -> Option<Magnitude> {
    let sampled = (1..).zip(jobs).filter(|(_, moments)| moments.samples > 0);
    sampled
        .map(|(nth, moments)| certified::at_least(moments, cells, risk / f64::from(nth * (nth + 1))))
        .reduce(|best, bound| if bound > best { bound } else { best })
}

/// At least `all - part`.
fn rest(all: &BigUint, part: Magnitude) -> Magnitude {
    let all = magnitude(all);
    if all.is_zero() { all } else { all * ((1.0 - (part / all).to_f64()).max(0.0) + ROUNDING).into() }
}

fn magnitude(count: &BigUint) -> Magnitude {
    let dropped_bits = count.bits().saturating_sub(u64::BITS.into());
    Magnitude::new((count >> dropped_bits).to_f64().expect("it has at most 64 bits"), dropped_bits as i32)
}

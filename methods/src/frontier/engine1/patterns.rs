//! Finds, before any counting, the patterns that can both be reached and be completed. That
//! spares the dead states, and gives the sweep's exact cost and memory in advance.
//!
//! A pass from the last layer back lists the patterns that can be completed, and a pass forward
//! keeps those that are reached. Layers are sorted and a choice adds a constant, so each pass is
//! one merge for each choice: linear in the patterns, whatever their pairings.
//!
//! With four vertices all joined, sweeping 0 and 1 can choose 0-1, 0-2 and 1-2. That leaves vertex
//! 3 with no edge and one neighbour, so the backward pass never lists the pattern.

use std::sync::atomic::{AtomicU64, Ordering};

use super::pairings::pairings;
use super::schedule::{Choice, Forbidden, Pattern, SLOTS, Schedule};
use crate::Crew;

/// Work is shared out in runs of this many patterns, which fit the cache.
pub(super) const RUN: usize = 4096;

/// The patterns after some number of steps, in order.
#[derive(Default)]
pub(super) struct Layer {
    pub(super) patterns: Vec<Pattern>,
    /// The number of pairings of all the patterns together.
    pub(super) states: u64,
}

/// How many vertices have exactly one edge.
#[inline(always)]
pub(super) fn tips(pattern: Pattern) -> usize {
    // A count of set bits, less its first step: each pair of bits already holds its own sum.
    let pairs = pattern & SLOTS;
    let nibbles = (pairs + (pairs >> 2)) & 0x3333_3333_3333_3333;
    (((nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f).wrapping_mul(0x0101_0101_0101_0101) >> 56) as usize
}

/// `None` if there are more than `most_patterns` on the way.
pub(super) fn live_layers(
    schedule: &Schedule,
    forbidden: &[Forbidden],
    most_patterns: u64,
    crew: Crew<'_>,
) -> Option<Vec<Layer>> {
    let mut completable = vec![vec![schedule.last_pattern]];
    let mut held = 0;
    for (step, &before) in schedule.steps.iter().zip(forbidden).rev() {
        let earlier = predecessors(completable.last()?, &step.choices, before, most_patterns - held, crew)?;
        if crew.is_cancelled() {
            return None;
        }
        held += earlier.len() as u64;
        completable.push(earlier);
    }
    let first = completable.pop()?;
    let mut layers = vec![Layer { states: first.len() as u64, patterns: first }];
    for step in &schedule.steps {
        let (sources, candidates) = (&layers.last()?.patterns, completable.pop()?);
        let runs = crew.map(candidates.chunks(RUN).collect(), |run| reachable(run, &step.choices, sources));
        drop(candidates);
        if crew.is_cancelled() {
            return None;
        }
        let states = runs.iter().fold(0u64, |states, run| states.saturating_add(run.states));
        layers.push(Layer {
            patterns: concatenate(runs.into_iter().map(|run| run.patterns).collect(), crew),
            states,
        });
    }
    Some(layers)
}

/// The index of the first pattern that `choice` undoes to at least `bound`.
fn first_undone_to(patterns: &[Pattern], choice: &Choice, bound: i128) -> usize {
    patterns.partition_point(|&pattern| i128::from(pattern) + i128::from(choice.undo as i64) < bound)
}

/// The patterns, in order, from which some choice leads into `later`; `None` if over `most`.
fn predecessors(
    later: &[Pattern],
    choices: &[Choice],
    before: Forbidden,
    most: u64,
    crew: Crew<'_>,
) -> Option<Vec<Pattern>> {
    let undone = |choice: &Choice, pattern: Pattern| i128::from(pattern) + i128::from(choice.undo as i64);
    // Threads take disjoint ranges of the result, so their sorted runs need only be put end to end.
    let marks = later.iter().skip(RUN).step_by(RUN);
    let mut bounds: Vec<i128> =
        marks.flat_map(|&mark| choices.iter().map(move |choice| undone(choice, mark))).collect();
    bounds.sort_unstable();
    let bounds: Vec<i128> =
        [i128::MIN].into_iter().chain(bounds.into_iter().step_by(choices.len())).chain([i128::MAX]).collect();
    let found = AtomicU64::new(0);
    let runs = crew.map(bounds.windows(2).collect(), |bounds| {
        let (mut union, mut more, mut merged) = (Vec::new(), Vec::new(), Vec::new());
        for choice in choices.iter().filter(|_| found.load(Ordering::Relaxed) <= most) {
            let run =
                &later[first_undone_to(later, choice, bounds[0])..first_undone_to(later, choice, bounds[1])];
            more.resize(run.len(), 0);
            let mut kept = 0;
            // Writing each pattern and advancing only past the good ones avoids a branch.
            for &pattern in run {
                more[kept] = pattern.wrapping_add(choice.undo);
                kept += usize::from(choice.after.allows(pattern) & before.allows(more[kept]));
            }
            if kept > 0 {
                merge(&union, &more[..kept], &mut merged);
                std::mem::swap(&mut union, &mut merged);
            }
        }
        found.fetch_add(union.len() as u64, Ordering::Relaxed);
        union.shrink_to_fit();
        union
    });
    (found.into_inner() <= most).then(|| concatenate(runs, crew))
}

/// Touching fresh memory is slow enough to be worth sharing out.
fn concatenate(runs: Vec<Vec<Pattern>>, crew: Crew<'_>) -> Vec<Pattern> {
    let mut all = vec![0; runs.iter().map(Vec::len).sum()];
    let mut rest = &mut all[..];
    let places =
        runs.into_iter().map(|run| (rest.split_off_mut(..run.len()).expect("the lengths add up"), run));
    crew.map(places.collect(), |(place, run)| place.copy_from_slice(&run));
    all
}

/// The union of two sorted lists.
fn merge(a: &[Pattern], b: &[Pattern], union: &mut Vec<Pattern>) {
    union.clear();
    let (mut i, mut j) = (0, 0);
    while let Some((&x, &y)) = a.get(i).zip(b.get(j)) {
        union.push(x.min(y));
        i += usize::from(x <= y);
        j += usize::from(y <= x);
    }
    union.extend_from_slice(&a[i..]);
    union.extend_from_slice(&b[j..]);
}

/// Calls `found` with the indices of each target and source that `choice` connects.
#[inline(always)]
pub(super) fn connect(
    targets: &[Pattern],
    choice: &Choice,
    sources: &[Pattern],
    mut found: impl FnMut(usize, usize),
) {
    let Some(mut target) = targets.iter().position(|&pattern| choice.after.allows(pattern)) else { return };
    let mut source = sources.partition_point(|&pattern| pattern < targets[target].wrapping_add(choice.undo));
    while let Some(&pattern) = targets.get(target) {
        if choice.after.allows(pattern) {
            let wanted = pattern.wrapping_add(choice.undo);
            // The wanted patterns rise, so the search goes on from the last one, in strides of eight.
            while sources.get(source + 8).is_some_and(|&ahead| ahead <= wanted) {
                source += 8;
            }
            source += sources[source..].iter().take(8).filter(|&&pattern| pattern < wanted).count();
            if sources.get(source) == Some(&wanted) {
                found(target, source);
            }
        }
        target += 1;
    }
}

/// The candidates that some choice leads to from `sources`.
fn reachable(candidates: &[Pattern], choices: &[Choice], sources: &[Pattern]) -> Layer {
    let mut is_reached = vec![false; candidates.len()];
    for choice in choices {
        connect(candidates, choice, sources, |target, _| is_reached[target] = true);
    }
    let patterns: Vec<Pattern> = candidates
        .iter()
        .zip(is_reached)
        .filter_map(|(&pattern, is_reached)| is_reached.then_some(pattern))
        .collect();
    Layer { states: patterns.iter().map(|&pattern| pairings(tips(pattern)) as u64).sum(), patterns }
}

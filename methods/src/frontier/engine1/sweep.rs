//! Counts the cycles of one slice, layer by layer. For each choice of edges, each pattern adds the
//! shuffled counts of the pattern that it came from. That is at most one addition for each state
//! and choice, and only two layers of counts are held at a time.
//!
//! With four vertices all joined, where a dot is a swept vertex:
//!
//! ```text
//! swept   edges at 0 1 2 3, and the count
//! none    0000: 1
//! 0       .110: 1    .101: 1    .011: 1
//! 0 1     ..11: 2    ..22: 1                 the second has closed its cycle
//! 0 1 2   ...2: 3
//! all     ....: 3                            the three cycles
//! ```
//!
//! Threads fill disjoint runs of the new layer, so they need no locks. If a sum overflows, the step
//! is made again with wider counts.

use num_bigint::BigUint;

use super::counts::Count;
use super::pairings::{TipEdit, pairings};
use super::patterns::{Layer, RUN, connect, live_layers, tips};
use super::schedule::{Choice, Forbidden, Pattern, Schedule, Step};
use crate::Crew;

/// A thread fills about this many counts at a time, which stay in its cache meanwhile.
const RUN_STATES: usize = 1 << 15;

pub(super) struct Sweep<'a> {
    pub(super) steps: &'a [Step],
    pub(super) layers: Vec<Layer>,
}

impl<'a> Sweep<'a> {
    /// `None` if the patterns alone take more than `most_bytes`.
    pub(super) fn new(
        schedule: &'a Schedule,
        forbidden: &[Forbidden],
        most_bytes: u64,
        crew: Crew<'_>,
    ) -> Option<Self> {
        // A layer is held twice while it is put together.
        let most_patterns = most_bytes / 10;
        Some(Self { steps: &schedule.steps, layers: live_layers(schedule, forbidden, most_patterns, crew)? })
    }

    pub(super) fn states(&self) -> u64 {
        self.layers.iter().fold(0, |states, layer| states.saturating_add(layer.states))
    }

    /// The two buffers that the layers from `first` on take turns in.
    fn buffer_lengths(&self, first: usize) -> [u64; 2] {
        [0, 1].map(|turn| {
            self.layers.iter().skip(first + turn).step_by(2).map(|layer| layer.states).max().unwrap_or(0)
        })
    }

    /// The memory that the layers from `first` on need, with counts of this size.
    pub(super) fn bytes(&self, first: usize, count_bytes: usize) -> u64 {
        let patterns = self.layers.iter().map(|layer| layer.patterns.len() as u64);
        let index_bytes = 8 * (patterns.clone().sum::<u64>() + 2 * patterns.max().unwrap_or(0));
        let [even, odd] = self.buffer_lengths(first);
        even.saturating_add(odd).saturating_mul(count_bytes as u64).saturating_add(index_bytes)
    }

    /// `None` if it takes more than `most_bytes`, or is cancelled.
    pub(super) fn count(&self, most_bytes: u64, crew: Crew<'_>) -> Option<BigUint> {
        if self.layers.iter().any(|layer| layer.patterns.is_empty()) {
            return Some(BigUint::ZERO);
        }
        self.count_from::<u32>(0, &mut |counts| counts[0] = 1, most_bytes, crew)
    }

    /// `fill` writes the counts of layer `first`.
    fn count_from<C: Count>(
        &self,
        first: usize,
        fill: &mut dyn FnMut(&mut [C]),
        most_bytes: u64,
        crew: Crew<'_>,
    ) -> Option<BigUint> {
        if self.bytes(first, size_of::<C>()) > most_bytes {
            return None;
        }
        let [even, odd] = self.buffer_lengths(first);
        let mut counts = vec![C::ZERO; even as usize];
        fill(&mut counts);
        let mut next_counts = vec![C::ZERO; odd as usize];
        let most_patterns = self.layers.iter().map(|layer| layer.patterns.len()).max()?;
        let [mut starts, mut next_starts] = [(); 2].map(|()| vec![0; most_patterns + 1]);
        find_starts(&self.layers[first].patterns, &mut starts, crew);
        let mut states_done: u64 = self.layers[..=first].iter().map(|layer| layer.states).sum();
        for (index, step) in self.steps.iter().enumerate().skip(first) {
            let (source, target) = (&self.layers[index], &self.layers[index + 1]);
            find_starts(&target.patterns, &mut next_starts, crew);
            if crew.is_cancelled() {
                return None;
            }
            let before = Counted { patterns: &source.patterns, starts: &starts, counts: &counts };
            let runs = runs(&target.patterns, &next_starts[..=target.patterns.len()], &mut next_counts);
            let overflowed = crew.map(runs, |run| run.fill(step, &before)).contains(&true);
            if crew.is_cancelled() {
                return None;
            }
            if overflowed {
                drop((next_counts, starts, next_starts));
                counts.truncate(source.states as usize);
                counts.shrink_to_fit();
                let mut widen = |wider: &mut [C::Wider]| {
                    let narrow = std::mem::take(&mut counts);
                    crew.map(
                        wider.chunks_mut(RUN_STATES).zip(narrow.chunks(RUN_STATES)).collect(),
                        |(wider, narrow)| {
                            wider.iter_mut().zip(narrow).for_each(|(wider, count)| *wider = count.widen());
                        },
                    );
                };
                return self.count_from(index, &mut widen, most_bytes, crew);
            }
            std::mem::swap(&mut counts, &mut next_counts);
            std::mem::swap(&mut starts, &mut next_starts);
            states_done += target.states;
            (crew.on_progress)(states_done as f64 / self.states() as f64);
        }
        Some(counts[0].to_big())
    }
}

/// Writes where each pattern's counts begin, and where the last one's end.
fn find_starts(patterns: &[Pattern], starts: &mut [usize], crew: Crew<'_>) {
    let size = |&pattern: &Pattern| pairings(tips(pattern));
    let sums = crew.map(patterns.chunks(RUN).collect(), |run| run.iter().map(size).sum::<usize>());
    let firsts = sums.into_iter().scan(0, |end, sum| Some(std::mem::replace(end, *end + sum)));
    let runs = patterns.chunks(RUN).zip(starts[1..].chunks_mut(RUN)).zip(firsts);
    crew.map(runs.collect(), |((run, ends), mut end)| {
        for (pattern, slot) in run.iter().zip(ends) {
            end += size(pattern);
            *slot = end;
        }
    });
}

/// A finished layer. `starts` says where each pattern's counts begin.
struct Counted<'a, C> {
    patterns: &'a [Pattern],
    starts: &'a [usize],
    counts: &'a [C],
}

/// Consecutive patterns of the layer that is being counted.
struct Run<'a, C> {
    patterns: &'a [Pattern],
    starts: &'a [usize],
    counts: &'a mut [C],
}

/// Divides a layer into runs of about [`RUN_STATES`] counts.
fn runs<'a, C>(
    mut patterns: &'a [Pattern],
    mut starts: &'a [usize],
    mut counts: &'a mut [C],
) -> Vec<Run<'a, C>> {
    let mut runs = Vec::new();
    while !patterns.is_empty() {
        let length = starts.partition_point(|&start| start < starts[0] + RUN_STATES).min(patterns.len());
        let (own, rest) = counts.split_at_mut(starts[length] - starts[0]);
        runs.push(Run { patterns: &patterns[..length], starts, counts: own });
        (patterns, starts, counts) = (&patterns[length..], &starts[length..], rest);
    }
    runs
}

impl<C: Count> Run<'_, C> {
    /// Returns whether a sum overflowed.
    fn fill(self, step: &Step, before: &Counted<'_, C>) -> bool {
        self.counts.fill(C::ZERO);
        let mut overflowed = false;
        for choice in &step.choices {
            connect(self.patterns, choice, before.patterns, |target, source| {
                let (old, new) = (before.patterns[source], self.patterns[target]);
                let source = &before.counts[before.starts[source]..];
                let target = &mut self.counts[self.starts[target] - self.starts[0]..];
                overflowed |= match tip_edit(choice, old, new) {
                    // Only the last two tips of a complete cycle may close their loop.
                    TipEdit::Join(..) if step.complete == Some(new) => {
                        TipEdit::Nothing.add(0, source, target)
                    }
                    edit => edit.add(tips(old), source, target),
                };
            });
        }
        overflowed
    }
}

/// What a choice does to the tips, which depends on whether each linked slot held one before.
#[inline(always)]
fn tip_edit(choice: &Choice, old: Pattern, new: Pattern) -> TipEdit {
    let Some([a, b]) = choice.linked else { return TipEdit::Nothing };
    // A tip's place is the number of tips in lower slots.
    let place = |pattern: Pattern, slot: Pattern| tips(pattern & (slot - 1));
    match (old & a != 0, old & b != 0) {
        (false, false) => TipEdit::Insert(place(new, a), place(new, b)),
        (true, true) => TipEdit::Join(place(old, a), place(old, b)),
        (true, false) => TipEdit::Move(place(old, a), place(new, b)),
        (false, true) => TipEdit::Move(place(old, b), place(new, a)),
    }
}

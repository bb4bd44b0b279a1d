//! The patterns from which every vertex can still get its two edges. Near the end of a sweep most
//! cannot, and their counts need not be made. It takes one bit a pattern, found backwards.

use super::layout::{PLACE_BITS, Schedule, TWIST};
use super::transitions::Transitions;
use crate::Crew;

/// Going on through layers this small costs nothing, and earlier ones may prune more.
const FEW_PATTERNS: usize = 1 << 10;

pub(super) struct Completable(Vec<u64>);

impl Completable {
    fn none_of(patterns: usize) -> Self {
        Self(vec![0; patterns.div_ceil(64)])
    }

    #[inline(always)]
    pub(super) fn has(&self, pattern: usize) -> bool {
        self.0[pattern / 64] >> (pattern % 64) & 1 == 1
    }

    fn add(&mut self, pattern: usize) {
        self.0[pattern / 64] |= 1 << (pattern % 64);
    }

    pub(super) fn memory(&self) -> u64 {
        size_of_val(&*self.0) as u64
    }

    fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

/// For the last layer, the one before it, and so on, as far as fits in `most_bytes`.
pub(super) fn last_layers(
    schedule: &Schedule,
    is_twisted: bool,
    most_bytes: u64,
    crew: Crew<'_>,
) -> Vec<Completable> {
    let last = &schedule.layouts[schedule.steps.len()];
    let mut layers = vec![Completable::none_of(last.patterns())];
    layers[0]
        .add(last.axis(TWIST).map_or(0, |axis| flat(axis.offset(is_twisted.into()), last.chunk_patterns)));
    let mut bytes = 0;
    for index in (1..schedule.steps.len()).rev().take_while(|_| !crew.is_cancelled()) {
        let layout = &schedule.layouts[index];
        bytes += layout.patterns().next_multiple_of(64) as u64 / 8;
        if bytes > most_bytes {
            break;
        }
        let earlier = step_back(schedule, index, &layers[layers.len() - 1]);
        // Half of the patterns have an odd number of tips, and never occur.
        let prunes_little =
            layout.patterns() > FEW_PATTERNS && 2 * earlier.count() > layout.patterns() / 10 * 9;
        layers.push(earlier);
        if prunes_little {
            break;
        }
    }
    layers
}

fn step_back(schedule: &Schedule, index: usize, later: &Completable) -> Completable {
    let (before, after, transitions) =
        (&schedule.layouts[index], &schedule.layouts[index + 1], Transitions::of(schedule, index));
    let mut earlier = Completable::none_of(before.patterns());
    let groups = (0..after.chunks).flat_map(|chunk| transitions.groups(chunk));
    groups.enumerate().for_each(|(number, group)| {
        for target in transitions.targets(group) {
            if later.has(number * transitions.group_patterns + target.place) {
                for transition in &target.transitions {
                    earlier.add(flat(group.source + transition.source, before.chunk_patterns));
                }
            }
        }
    });
    earlier
}

#[inline(always)]
fn flat(index: u64, chunk_patterns: usize) -> usize {
    (index >> PLACE_BITS) as usize * chunk_patterns + index as u32 as usize
}

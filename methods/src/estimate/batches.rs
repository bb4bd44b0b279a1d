//! Which batches a job of samples has, how large each is, and which follows from which.
//!
//! A job begins with 64 batches. Each that finishes makes two more, until 4,160 are unfinished, and
//! from then on one. In a job that *grows*, the batches double in size after every 16,384, up to
//! 2,048 times the first size. So a month of 1,000 cores takes about a million.

use super::units::batch_in_key;
use crate::{Unit, UnitKey};

const FIRST_BATCHES: u64 = 64;
/// The number of unfinished batches doubles until it passes this.
const WIDEST: u64 = 4096;
pub(crate) const BATCHES_OF_A_SIZE: u64 = 16_384;
pub(crate) const MOST_DOUBLINGS: u64 = 11;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    /// The samples in the first batch.
    pub(crate) unit_samples: u64,
    /// The samples in all, or `None` for a job that never ends.
    pub(crate) samples: Option<u64>,
    pub(crate) grows: bool,
}

impl Schedule {
    /// Zero past the job's end.
    pub(crate) fn batch_samples(self, batch: u64) -> u64 {
        let doublings = if self.grows { (batch / BATCHES_OF_A_SIZE).min(MOST_DOUBLINGS) } else { 0 };
        let size = self.unit_samples.saturating_mul(1 << doublings);
        let in_smaller = (size - self.unit_samples).saturating_mul(BATCHES_OF_A_SIZE);
        let in_equal = (batch - doublings * BATCHES_OF_A_SIZE).saturating_mul(size);
        self.samples.unwrap_or(u64::MAX).saturating_sub(in_smaller.saturating_add(in_equal)).min(size)
    }

    /// The batches that are made when one finishes, or, after `None`, when the job begins. Every
    /// batch follows exactly one other or the beginning.
    pub(crate) fn batches_after(self, finished: Option<u64>) -> impl Iterator<Item = u64> {
        let (first, count) = match finished {
            None => (0, FIRST_BATCHES),
            Some(batch @ ..WIDEST) => (2 * batch + FIRST_BATCHES, 2),
            Some(batch) => (batch.saturating_add(WIDEST + FIRST_BATCHES), 1),
        };
        (first..first.saturating_add(count)).filter(move |&batch| self.batch_samples(batch) > 0)
    }
}

/// Whether the batch with this key follows from `unit`, at any remove.
pub(crate) fn leads_to(unit: &Unit, key: &UnitKey) -> bool {
    let (Some(earlier), Some(mut batch)) = (batch_in_key(&unit.key), batch_in_key(key)) else { return false };
    let (stride, first_single) = (WIDEST + FIRST_BATCHES, 2 * WIDEST + FIRST_BATCHES);
    if earlier >= WIDEST {
        return batch > earlier && (batch - earlier).is_multiple_of(stride);
    }
    if batch >= first_single {
        batch = WIDEST + (batch - WIDEST) % stride;
    }
    std::iter::successors(Some(batch), |batch| Some(batch.checked_sub(FIRST_BATCHES)? / 2))
        .skip(1)
        .any(|forebear| forebear == earlier)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::estimate::units::batch_unit;

    #[test]
    fn growing_batches_add_up_to_the_samples_and_a_month_of_1000_cores_takes_few() {
        for samples in [1, 16_384 * 3, 16_384 * 3 + 1, 999_999, 3 * 1000 * 86_400 * 30] {
            let schedule = Schedule { unit_samples: 3, samples: Some(samples), grows: true };
            let sizes: Vec<u64> =
                (0..).map(|batch| schedule.batch_samples(batch)).take_while(|&size| size > 0).collect();
            assert_eq!(sizes.iter().sum::<u64>(), samples);
            assert!(sizes.len() < 1_500_000 && sizes[..sizes.len() - 1].is_sorted());
        }
    }

    #[test]
    fn a_batch_leads_to_just_those_that_follow_from_it() {
        let schedule = Schedule { unit_samples: 1, samples: Some(30_000), grows: false };
        for first in [0, 63, 64, 4095, 4096, 8255, 8256, 20_000] {
            let mut following: Vec<u64> = schedule.batches_after(Some(first)).collect();
            let mut next = 0;
            while let Some(&batch) = following.get(next) {
                following.extend(schedule.batches_after(Some(batch)));
                next += 1;
            }
            following.sort_unstable();
            let led_to = (0..30_000).filter(|&batch| leads_to(&batch_unit(first), &batch_unit(batch).key));
            assert_eq!(led_to.collect::<Vec<_>>(), following, "{first}");
        }
    }
}

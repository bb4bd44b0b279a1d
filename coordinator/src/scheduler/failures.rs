//! Units that keep failing: their workers die, or their outcomes are rejected.
//!
//! A worker that dies fails all its units. So a unit that has failed twice is handed out apart from
//! any other such, which clears the innocent. From its third failure a unit is *set aside*: it rests
//! for a lease time, and four times as long after each further failure.

use std::collections::BTreeMap;
use std::time::Duration;

use leapcount_shared::{JobId, SetAside, UnitKey};

use crate::clock::Now;

const SUSPECT: u32 = 2;
const SET_ASIDE: u32 = 3;
const REST_GROWTH: u32 = 4;
const LONGEST_REST: Duration = Duration::from_secs(6 * 3600);

struct Record {
    count: u32,
    /// How many of those were impossible outcomes.
    impossible: u32,
    last_cause: String,
    /// The time of its last failure, while it rests.
    resting_since: Option<Now>,
}

#[derive(Default)]
pub(super) struct Failures(BTreeMap<UnitKey, Record>);

impl Failures {
    pub(super) fn add(&mut self, job: JobId, key: &UnitKey, cause: String, now: Now) {
        let count = self.count(key).saturating_add(1);
        if count == SET_ASIDE {
            tracing::warn!(
                "unit {key} of job {job} has failed {count} times, and is set aside; last, {cause}"
            );
        }
        let resting_since = (count >= SET_ASIDE).then_some(now);
        let impossible = self.0.get(key).map_or(0, |record| record.impossible);
        self.0.insert(key.clone(), Record { count, impossible, last_cause: cause, resting_since });
    }

    pub(super) fn forget(&mut self, key: &UnitKey) {
        self.0.remove(key);
    }

    pub(super) fn retain(&mut self, is_kept: impl Fn(&UnitKey) -> bool) {
        self.0.retain(|key, _| is_kept(key));
    }

    pub(super) fn add_impossible(&mut self, job: JobId, key: &UnitKey, cause: String, now: Now) {
        self.add(job, key, cause, now);
        self.0
            .entry(key.clone())
            .and_modify(|record| record.impossible = record.impossible.saturating_add(1));
    }

    /// Whether so many workers gave it an impossible outcome that the fault is likely its own.
    pub(super) fn defeats_all(&self, key: &UnitKey) -> bool {
        self.0.get(key).is_some_and(|record| record.impossible >= SET_ASIDE)
    }

    /// Whether the unit may go to a worker that has those others.
    pub(super) fn allow<'a>(&self, key: &UnitKey, mut others: impl Iterator<Item = &'a UnitKey>) -> bool {
        self.0.get(key).is_none_or(|record| {
            record.resting_since.is_none()
                && (record.count < SUSPECT || others.all(|other| self.count(other) < SUSPECT))
        })
    }

    pub(super) fn tick(&mut self, now: Now, lease_time: Duration) {
        for Record { count, resting_since, .. } in self.0.values_mut() {
            resting_since.take_if(|since| {
                let rest = lease_time.saturating_mul(REST_GROWTH.saturating_pow(*count - SET_ASIDE));
                now >= *since + rest.min(LONGEST_REST)
            });
        }
    }

    pub(super) fn set_aside(&self, job: JobId) -> impl Iterator<Item = SetAside> {
        let records = self.0.iter().filter(|(_, record)| record.count >= SET_ASIDE);
        records.map(move |(key, record)| {
            SetAside::new(job, key.clone(), record.count, record.last_cause.clone())
        })
    }

    fn count(&self, key: &UnitKey) -> u32 {
        self.0.get(key).map_or(0, |record| record.count)
    }
}

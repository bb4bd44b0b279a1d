//! Units that have an outcome, and wait for another owner to run them again. That run is a *copy*.
//!
//! No owner may run a unit twice. So units queue by why they need a copy and by who has run them
//! already, and one look at a queue tells whether a worker may take any of its units.
//!
//! | Purpose | When | Who makes the copy |
//! |---|---|---|
//! | Ruling | Three different outcomes | The coordinator's own worker |
//! | Check | A spot check, or two different outcomes | Another owner; the referee if there is none, or none comes |
//! | Replica | Too few owners have agreed | Another owner, and never the referee |

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use leapcount_shared::{History, UnitKey};

use super::roster::{Roster, Worker};
use crate::clock::Now;

/// A dispute with this many outcomes is left to the coordinator, which keeps its record small.
const MOST_OUTCOMES: usize = 3;

/// Why a unit needs a copy. The most urgent comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    Ruling,
    Check,
    Replica,
}

/// What the units of one queue have in common.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CopyNeed {
    pub(super) purpose: Purpose,
    /// Those who have run the unit, sorted.
    pub(super) owners: Vec<String>,
}

impl CopyNeed {
    fn of(history: &History) -> Self {
        let outcomes: BTreeSet<_> =
            history.attempts.iter().map(|attempt| attempt.checksum.as_bytes()).collect();
        let purpose = match outcomes.len() {
            MOST_OUTCOMES.. => Purpose::Ruling,
            1 if !history.is_spot_check => Purpose::Replica,
            _ => Purpose::Check,
        };
        let mut owners: Vec<String> =
            history.attempts.iter().map(|attempt| attempt.author.owner.clone()).collect();
        owners.sort();
        Self { purpose, owners }
    }
}

struct Queue {
    need: CopyNeed,
    keys: BTreeSet<UnitKey>,
    /// The first tick since a unit last left the queue.
    unserved_since: Option<Now>,
    /// It once went unserved for a whole lease time, so it no longer counts on other owners.
    is_neglected: bool,
}

impl Queue {
    /// `bytes` is the memory that a unit needs.
    fn is_open_to(&self, worker: &Worker, roster: &Roster, bytes: u64) -> bool {
        let author = &worker.heartbeat.author;
        if self.need.owners.contains(&author.owner) {
            return false;
        }
        match self.need.purpose {
            Purpose::Ruling => author.is_coordinator(),
            // A bundle may take days, and a wrong outcome should be found now.
            Purpose::Check if worker.is_offline() => !roster.referee_fits(bytes),
            Purpose::Check if worker.is_referee() => self.falls_to_referee(roster, bytes),
            Purpose::Check => true,
            Purpose::Replica => !worker.is_referee(),
        }
    }

    /// Whether no connected worker is going to serve it.
    fn is_stuck(&self, roster: &Roster, bytes: u64) -> bool {
        match self.need.purpose {
            Purpose::Ruling => !roster.referee_fits(bytes),
            Purpose::Check => !roster.referee_fits(bytes) && self.falls_to_referee(roster, bytes),
            Purpose::Replica => !roster.has_owner_besides(&self.need.owners, bytes),
        }
    }

    fn falls_to_referee(&self, roster: &Roster, bytes: u64) -> bool {
        self.is_neglected || !roster.has_owner_besides(&self.need.owners, bytes)
    }
}

#[derive(Default)]
pub(super) struct Copies {
    units: BTreeMap<UnitKey, History>,
    /// None is empty.
    queues: BTreeMap<CopyNeed, Queue>,
}

impl Copies {
    pub(super) fn len(&self) -> usize {
        self.units.len()
    }

    pub(super) fn get(&self, key: &UnitKey) -> Option<&History> {
        self.units.get(key)
    }

    pub(super) fn push(&mut self, history: History) {
        let queue = self.queues.entry(CopyNeed::of(&history)).or_insert_with_key(|need| Queue {
            need: need.clone(),
            keys: BTreeSet::new(),
            unserved_since: None,
            is_neglected: false,
        });
        queue.keys.insert(history.unit.key.clone());
        self.units.insert(history.unit.key.clone(), history);
    }

    pub(super) fn remove(&mut self, key: &UnitKey) -> Option<History> {
        let history = self.units.remove(key)?;
        let need = CopyNeed::of(&history);
        let queue = self.queues.get_mut(&need).expect("every unit is in a queue");
        queue.keys.remove(key);
        queue.unserved_since = None;
        if queue.keys.is_empty() {
            self.queues.remove(&need);
        }
        Some(history)
    }

    /// The units that this worker may copy, the most urgent first. Each needs `bytes` of memory.
    pub(super) fn open_to<'a>(
        &'a self,
        worker: &Worker,
        roster: &Roster,
        bytes: u64,
    ) -> impl Iterator<Item = &'a UnitKey> {
        let queues = self.queues.values().filter(move |queue| queue.is_open_to(worker, roster, bytes));
        queues.flat_map(|queue| &queue.keys)
    }

    /// Of the needs that no connected worker is going to meet, the one that most units have.
    pub(super) fn unmet_need(&self, roster: &Roster, bytes: u64) -> Option<&CopyNeed> {
        let stuck = self.queues.values().filter(|queue| queue.is_stuck(roster, bytes));
        Some(&stuck.max_by_key(|queue| queue.keys.len())?.need)
    }

    /// Marks the queues that no one has served for a lease time.
    pub(super) fn note_neglect(&mut self, now: Now, lease_time: Duration) {
        for queue in self.queues.values_mut() {
            queue.is_neglected |= now >= *queue.unserved_since.get_or_insert(now) + lease_time;
        }
    }
}

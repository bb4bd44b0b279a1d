//! A job's units that need an outcome or a further copy, and who holds them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use leapcount_engine::Backlog;
use leapcount_shared::{History, Session, Unit, UnitKey};

use super::Now;

/// With this many units short of copies, no new ones are begun. That bounds the memory.
const MOST_UNSETTLED: usize = 20_000;
/// A dispute with this many outcomes is left to the coordinator, which keeps its record small.
const MOST_OUTCOMES: usize = 3;
/// While there is other work, a slow holder gets this many times as long.
const PATIENCE_WHILE_BUSY: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Need {
    /// Only the coordinator may make it.
    Ruling,
    /// A spot check or a tie-break, which the coordinator makes if no one else does.
    Check,
    Replica,
}

/// Units that wait for the same kind of copy.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Wish {
    pub(super) need: Need,
    /// Those who have had their turn.
    pub(super) owners: Vec<String>,
}

impl Wish {
    pub(super) fn of(history: &History) -> Self {
        let outcomes: BTreeSet<_> =
            history.attempts.iter().map(|attempt| attempt.checksum.as_bytes()).collect();
        let need = match outcomes.len() {
            MOST_OUTCOMES.. => Need::Ruling,
            1 if !history.is_spot_check => Need::Replica,
            _ => Need::Check,
        };
        let mut owners: Vec<String> =
            history.attempts.iter().map(|attempt| attempt.author.owner.clone()).collect();
        owners.sort();
        Self { need, owners }
    }
}

#[derive(Default)]
struct Line {
    keys: BTreeSet<UnitKey>,
    unserved_since: Option<Now>,
    is_neglected: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    Worker(Session),
    Bundle { until: Now },
}

struct Leased {
    history: History,
    holder: Holder,
    since: Now,
    /// Since when the job has had nothing else to hand out.
    last_since: Option<Now>,
}

#[derive(Default)]
pub(super) struct Pending {
    fresh: Backlog,
    unsettled: BTreeMap<UnitKey, History>,
    lines: BTreeMap<Wish, Line>,
    leased: BTreeMap<UnitKey, Leased>,
    leased_copies: usize,
}

impl Pending {
    pub(super) fn is_empty(&self) -> bool {
        self.waiting() == 0 && self.leased.is_empty()
    }

    pub(super) fn waiting(&self) -> usize {
        self.fresh.len() + self.unsettled.len()
    }

    pub(super) fn waiting_fresh(&self) -> usize {
        self.fresh.len()
    }

    pub(super) fn waiting_copies(&self) -> usize {
        self.unsettled.len()
    }

    pub(super) fn needs_copy(&self, key: &UnitKey) -> bool {
        self.unsettled.contains_key(key)
    }

    pub(super) fn leased(&self) -> usize {
        self.leased.len()
    }

    pub(super) fn leased_copies(&self) -> usize {
        self.leased_copies
    }

    /// Each with its number of units, and whether it is neglected.
    pub(super) fn wishes(&self) -> impl Iterator<Item = (&Wish, usize, bool)> {
        self.lines.iter().map(|(wish, line)| (wish, line.keys.len(), line.is_neglected))
    }

    pub(super) fn push(&mut self, history: History) {
        if history.attempts.is_empty() {
            return self.fresh.push(history.unit);
        }
        self.lines.entry(Wish::of(&history)).or_default().keys.insert(history.unit.key.clone());
        self.unsettled.insert(history.unit.key.clone(), history);
    }

    /// The unit, if it is pending and this owner has not had its turn.
    pub(super) fn open_to(&self, key: &UnitKey, owner: &str) -> Option<&Unit> {
        match self.leased.get(key).map(|leased| &leased.history).or_else(|| self.unsettled.get(key)) {
            Some(history) => (!history.has_owner(owner)).then_some(&history.unit),
            None => self.fresh.get(key),
        }
    }

    /// Also says since when a worker has held it.
    pub(super) fn remove(&mut self, key: &UnitKey) -> Option<(History, Option<Now>)> {
        let Some(Leased { history, holder, since, .. }) = self.leased.remove(key) else {
            return Some((self.remove_waiting(key)?, None));
        };
        self.leased_copies -= usize::from(!history.attempts.is_empty());
        Some((history, matches!(holder, Holder::Worker(_)).then_some(since)))
    }

    fn remove_waiting(&mut self, key: &UnitKey) -> Option<History> {
        let Some(history) = self.unsettled.remove(key) else {
            return self.fresh.remove(key).map(History::from);
        };
        let wish = Wish::of(&history);
        let line = self.lines.get_mut(&wish).expect("every unsettled unit is in a line");
        line.keys.remove(key);
        line.unserved_since = None;
        if line.keys.is_empty() {
            self.lines.remove(&wish);
        }
        Some(history)
    }

    /// The first copy that a worker may make. `may_serve` is also told if its line is neglected.
    pub(super) fn next_copy(
        &self,
        may_serve: impl Fn(&Wish, bool) -> bool,
        is_suitable: impl Fn(&UnitKey) -> bool,
    ) -> Option<&UnitKey> {
        let lines = self.lines.iter().filter(|(wish, line)| may_serve(wish, line.is_neglected));
        lines.flat_map(|(_, line)| &line.keys).find(|key| is_suitable(key))
    }

    pub(super) fn next_fresh(&self, is_suitable: impl Fn(&UnitKey) -> bool) -> Option<&UnitKey> {
        self.fresh.next(is_suitable).filter(|_| self.unsettled.len() < MOST_UNSETTLED)
    }

    /// False if the unit is not waiting.
    pub(super) fn lease(&mut self, key: &UnitKey, holder: Holder, since: Now) -> bool {
        let Some(history) = self.remove_waiting(key) else { return false };
        self.leased_copies += usize::from(!history.attempts.is_empty());
        self.leased.insert(key.clone(), Leased { history, holder, since, last_since: None });
        true
    }

    pub(super) fn is_leased_to(&self, key: &UnitKey, session: Session) -> bool {
        self.leased.get(key).is_some_and(|leased| leased.holder == Holder::Worker(session))
    }

    pub(super) fn is_bundled(&self, key: &UnitKey) -> bool {
        self.leased.get(key).is_some_and(|leased| matches!(leased.holder, Holder::Bundle { .. }))
    }

    pub(super) fn release(&mut self, key: &UnitKey) {
        if let Some((history, _)) = self.remove(key) {
            self.push(history);
        }
    }

    pub(super) fn release_all(&mut self) {
        self.leased.keys().cloned().collect::<Vec<_>>().iter().for_each(|key| self.release(key));
    }

    /// Keeps the leases of an earlier version of the job, where their units are still the same.
    pub(super) fn inherit(&mut self, earlier: Self) {
        for (key, Leased { history, holder, since, .. }) in earlier.leased {
            let waiting =
                self.unsettled.get(&key).map(|history| &history.unit).or_else(|| self.fresh.get(&key));
            if waiting == Some(&history.unit) {
                self.lease(&key, holder, since);
            }
        }
    }

    /// Offers units to others if their holders are slow. The holders may go on.
    pub(super) fn reclaim_overdue(
        &mut self,
        now: Now,
        wait: Duration,
        is_pace_known: bool,
        has_workers: bool,
    ) {
        let are_last = self.fresh.is_empty();
        let is_overdue = |leased: &mut Leased| match leased.holder {
            Holder::Bundle { until } if now >= until => true,
            // A bundle keeps no connected worker waiting.
            Holder::Bundle { .. } if !(are_last && has_workers) => false,
            _ if are_last => now >= *leased.last_since.get_or_insert(now) + wait,
            _ => is_pace_known && now >= leased.since + PATIENCE_WHILE_BUSY * wait,
        };
        let overdue =
            self.leased.iter_mut().filter_map(|(key, leased)| is_overdue(leased).then(|| key.clone()));
        overdue.collect::<Vec<_>>().iter().for_each(|key| self.release(key));
    }

    /// Marks the lines that no one has served for this long.
    pub(super) fn note_neglect(&mut self, now: Now, wait: Duration) {
        for line in self.lines.values_mut() {
            line.is_neglected |= now >= *line.unserved_since.get_or_insert(now) + wait;
        }
    }
}

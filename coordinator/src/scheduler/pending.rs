//! A job's units that need an outcome or a further copy. Each is in one of three places:
//!
//! - *fresh*: it has no outcome, and waits;
//! - *copies*: it has outcomes that do not settle it, and waits;
//! - *leased*: a worker or a bundle holds it. If it is released, it goes back to where it waited.

use std::collections::BTreeMap;
use std::time::Duration;

use leapcount_engine::{Backlog, Method};
use leapcount_shared::{History, Session, Unit, UnitKey};

use super::copies::Copies;
use super::holding::{Holder, Holding, Patience};
use super::overdue::Overdue;
use crate::clock::Now;

/// With this many units short of copies, no new ones are begun. That bounds the memory.
const MOST_UNSETTLED: usize = 20_000;

struct Leased {
    history: History,
    holding: Holding,
}

/// A unit that is no longer pending.
pub(super) struct Removed {
    pub(super) history: History,
    /// `None` if it was waiting or in a bundle, so that its running time was not seen.
    pub(super) with_worker_since: Option<Now>,
}

#[derive(Default)]
pub(super) struct Pending {
    fresh: Backlog,
    copies: Copies,
    leased: BTreeMap<UnitKey, Leased>,
    /// How many of `leased` have an outcome already.
    leased_copies: usize,
    pub(super) overdue: Overdue,
}

impl Pending {
    pub(super) fn of(method: &dyn Method) -> Self {
        Self { fresh: Backlog::of(method), ..Self::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.waiting() == 0 && self.leased.is_empty()
    }

    pub(super) fn waiting(&self) -> usize {
        self.fresh.len() + self.copies.len()
    }

    pub(super) fn waiting_fresh(&self) -> usize {
        self.fresh.len()
    }

    /// How many have no outcome, whether they wait or are leased.
    pub(super) fn unfinished(&self) -> usize {
        self.fresh.len() + self.leased.len() - self.leased_copies
    }

    /// The copies that wait, without those that are leased.
    pub(super) fn copies(&self) -> &Copies {
        &self.copies
    }

    pub(super) fn leased(&self) -> usize {
        self.leased.len()
    }

    pub(super) fn leased_copies(&self) -> usize {
        self.leased_copies
    }

    pub(super) fn push(&mut self, history: History) {
        if history.attempts.is_empty() { self.fresh.push(history.unit) } else { self.copies.push(history) }
    }

    pub(super) fn contains(&self, key: &UnitKey) -> bool {
        self.unit(key).is_some()
    }

    /// A fresh unit has none while it waits.
    fn history(&self, key: &UnitKey) -> Option<&History> {
        self.leased.get(key).map(|leased| &leased.history).or_else(|| self.copies.get(key))
    }

    fn unit(&self, key: &UnitKey) -> Option<&Unit> {
        self.history(key).map(|history| &history.unit).or_else(|| self.fresh.get(key))
    }

    /// The unit, if it is pending and this owner has not run it.
    pub(super) fn open_to(&self, key: &UnitKey, owner: &str) -> Option<&Unit> {
        match self.history(key) {
            Some(history) => (!history.has_owner(owner)).then_some(&history.unit),
            None => self.fresh.get(key),
        }
    }

    pub(super) fn remove(&mut self, key: &UnitKey) -> Option<Removed> {
        let Some(Leased { history, holding }) = self.leased.remove(key) else {
            return Some(Removed { history: self.remove_waiting(key)?, with_worker_since: None });
        };
        self.leased_copies -= usize::from(!history.attempts.is_empty());
        let with_worker_since = matches!(holding.holder, Holder::Worker(_)).then_some(holding.since);
        Some(Removed { history, with_worker_since })
    }

    fn remove_waiting(&mut self, key: &UnitKey) -> Option<History> {
        self.copies.remove(key).or_else(|| self.fresh.remove(key).map(History::from))
    }

    pub(super) fn next_fresh(&self, is_suitable: impl Fn(&UnitKey) -> bool) -> Option<&UnitKey> {
        self.fresh.next(is_suitable).filter(|_| self.copies.len() < MOST_UNSETTLED)
    }

    /// False if the unit is not waiting.
    pub(super) fn lease(&mut self, key: &UnitKey, holder: Holder, since: Now) -> bool {
        let Some(history) = self.remove_waiting(key) else { return false };
        self.leased_copies += usize::from(!history.attempts.is_empty());
        self.leased.insert(key.clone(), Leased { history, holding: Holding::new(holder, since) });
        true
    }

    fn holder(&self, key: &UnitKey) -> Option<Holder> {
        Some(self.leased.get(key)?.holding.holder)
    }

    pub(super) fn is_leased_to(&self, key: &UnitKey, session: Session) -> bool {
        self.holder(key) == Some(Holder::Worker(session))
    }

    pub(super) fn is_bundled(&self, key: &UnitKey) -> bool {
        matches!(self.holder(key), Some(Holder::Bundle { .. }))
    }

    pub(super) fn release(&mut self, key: &UnitKey) {
        if let Some(removed) = self.remove(key) {
            self.push(removed.history);
        }
    }

    pub(super) fn release_all(&mut self) {
        let keys = Vec::from_iter(self.leased.keys().cloned());
        keys.iter().for_each(|key| self.release(key));
    }

    pub(super) fn release_overdue(&mut self, now: Now, patience: &Patience) {
        let if_overdue = |(key, Leased { holding, .. }): (&UnitKey, &mut Leased)| {
            holding.tick(now, patience).then(|| (key.clone(), holding.holder, holding.since))
        };
        for (key, holder, since) in Vec::from_iter(self.leased.iter_mut().filter_map(if_overdue)) {
            self.release(&key);
            if let Holder::Worker(session) = holder {
                self.overdue.add(key, session, since);
            }
        }
    }

    /// How many fresh units wait only because they are overdue with a worker that still holds them.
    pub(super) fn fresh_but_held(&self, holds: impl Fn(Session, &UnitKey) -> bool) -> usize {
        self.overdue.count(|session, key| self.fresh.get(key).is_some() && holds(session, key))
    }

    /// Keeps the leases and overdue holders of an earlier version of the job, where their units are still the same.
    pub(super) fn inherit(&mut self, mut earlier: Self) {
        let mut overdue = std::mem::take(&mut earlier.overdue);
        overdue.retain(|key| self.unit(key).is_some_and(|unit| earlier.unit(key) == Some(unit)));
        self.overdue = overdue;
        for (key, Leased { history, holding }) in earlier.leased {
            if self.unit(&key) == Some(&history.unit) {
                self.lease(&key, holding.holder, holding.since);
            }
        }
    }

    pub(super) fn note_neglect(&mut self, now: Now, lease_time: Duration) {
        self.copies.note_neglect(now, lease_time);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rebuild_keeps_an_overdue_holder_only_if_its_unit_is_the_same() {
        let key = UnitKey(vec![1]);
        let with_body = |body| {
            let mut pending = Pending::default();
            pending.push(Unit { key: key.clone(), rank: 0, body: vec![body] }.into());
            pending
        };
        let held_after_rebuild = |body| {
            let (mut earlier, mut rebuilt) = (with_body(1), with_body(body));
            earlier.overdue.add(key.clone(), 7, Now::ZERO);
            rebuilt.inherit(earlier);
            rebuilt.fresh_but_held(|_, _| true)
        };
        assert_eq!([1, 2].map(held_after_rebuild), [1, 0]);
    }
}

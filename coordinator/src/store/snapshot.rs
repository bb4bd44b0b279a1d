//! The units as they stood at one moment, for another thread to read while commits go on.
//! sled has no snapshots, so each commit first saves the values that it will replace.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::ops::Bound::{Excluded, Included};
use std::sync::{Arc, Mutex, Weak};

use leapcount_shared::{History, JobId};

use super::error::Fault;
use super::records::{UNIT, decode_unit, keys_of_job};
use super::tree::{Bytes, Entries, Tree};

/// `None` for a key that did not exist.
type OldValues = Mutex<BTreeMap<Bytes, Option<Bytes>>>;

#[derive(Default)]
pub(super) struct Snapshots(Vec<Weak<OldValues>>);

impl Snapshots {
    pub(super) fn take(&mut self, tree: Arc<dyn Tree>) -> Snapshot {
        let old_values = Arc::default();
        self.0.push(Arc::downgrade(&old_values));
        Snapshot { tree, old_values }
    }

    /// Must be called before a unit's key is written.
    pub(super) fn preserve(&mut self, key: &Bytes, old: Option<Bytes>) {
        self.0.retain(|old_values| old_values.strong_count() > 0);
        for old_values in self.0.iter().filter_map(Weak::upgrade) {
            let mut old_values = old_values.lock().expect("nothing panics under this lock");
            old_values.entry(key.clone()).or_insert_with(|| old.clone());
        }
    }
}

pub(crate) struct Snapshot {
    tree: Arc<dyn Tree>,
    old_values: Arc<OldValues>,
}

impl Snapshot {
    /// In key order.
    pub(crate) fn units(&self, id: JobId) -> impl Iterator<Item = Result<History, Fault>> {
        let keys = keys_of_job(UNIT, id);
        let (mut last, end) = (Bytes::from(keys.start), Bytes::from(keys.end));
        let mut live = self.tree.range(&last[..]..&end[..]).peekable();
        std::iter::from_fn(move || {
            loop {
                match self.step(&mut live, &last, &end)? {
                    Ok((key, value)) => {
                        last = key;
                        if let Some(value) = value {
                            return Some(decode_unit(&last, &value));
                        }
                    }
                    Err(fault) => return Some(Err(fault)),
                }
            }
        })
    }

    /// The next key after `last`, with its old value. sled is read first: whatever had changed by
    /// then is among the old values.
    fn step(
        &self,
        live: &mut Peekable<Entries>,
        last: &Bytes,
        end: &Bytes,
    ) -> Option<Result<(Bytes, Option<Bytes>), Fault>> {
        while live.next_if(|entry| entry.as_ref().is_ok_and(|(key, _)| key <= last)).is_some() {}
        if let Some(Err(fault)) = live.next_if(Result::is_err) {
            return Some(Err(fault));
        }
        let next = live.peek().and_then(|entry| entry.as_ref().ok()).cloned();
        let until = next.as_ref().map_or(Excluded(end), |(key, _)| Included(key));
        let old_values = self.old_values.lock().expect("nothing panics under this lock");
        let old = old_values.range::<Bytes, _>((Excluded(last), until)).next();
        old.map(|(key, value)| (key.clone(), value.clone()))
            .or(next.map(|(key, value)| (key, Some(value))))
            .map(Ok)
    }
}

#[cfg(test)]
mod tests {
    use leapcount_shared::{Unit, UnitKey};

    use crate::change::Change;
    use crate::store::Store;

    #[test]
    fn later_commits_do_not_show() {
        let folder = tempfile::tempdir().unwrap();
        let (mut store, mut rng) = (Store::open(folder.path()).unwrap(), fastrand::Rng::with_seed(1));
        let mut churn = |store: &mut Store| {
            let change = |_| {
                let (key, rank) = (UnitKey(vec![rng.u8(..)]), rng.u64(..));
                match rng.bool() {
                    true => {
                        Change::Unit { id: rng.u32(1..3), history: Unit { key, rank, body: vec![] }.into() }
                    }
                    false => Change::Withdrawn { id: 1, key },
                }
            };
            store.commit((0..50).map(change).collect()).unwrap();
        };
        (0..20).for_each(|_| churn(&mut store));
        let before: Vec<_> = store.units(1, &UnitKey::default(), None).map(Result::unwrap).collect();
        let snapshot = store.snapshot();
        let seen: Vec<_> = snapshot.units(1).map(Result::unwrap).inspect(|_| churn(&mut store)).collect();
        assert!(before.len() > 20 && seen == before);
    }
}

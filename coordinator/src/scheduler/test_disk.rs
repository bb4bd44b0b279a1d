//! A disk for the tests, in memory or on sled, whose power can be cut between two commits.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use crate::store::{Batch, Bytes, Entries, Fault, SledTree, Tree, Visit};

#[derive(Default)]
struct MemoryTree(Mutex<BTreeMap<Bytes, Bytes>>);

impl Tree for MemoryTree {
    fn get(&self, key: &[u8]) -> Result<Option<Bytes>, Fault> {
        Ok(self.0.lock().unwrap().get(key).cloned())
    }

    fn range(&self, keys: Range<&[u8]>) -> Entries {
        let map = self.0.lock().unwrap();
        let entries = map.range::<[u8], _>((Included(keys.start), Excluded(keys.end)));
        Box::new(entries.map(|(key, value)| Ok((key.clone(), value.clone()))).collect::<Vec<_>>().into_iter())
    }

    fn write(&self, batch: Batch) -> Result<(), Fault> {
        let mut map = self.0.lock().unwrap();
        for (key, value) in batch.into_writes() {
            match value {
                Some(value) => map.insert(key, value),
                None => map.remove(&key),
            };
        }
        Ok(())
    }
}

pub(super) struct TestDisk {
    tree: Box<dyn Tree>,
    /// How many more writes succeed; `None` for all.
    writes_left: Mutex<Option<u32>>,
    /// sled's. It comes last, so that sled is closed before it is removed.
    folder: Option<TempDir>,
}

impl TestDisk {
    pub(super) fn in_memory() -> Arc<Self> {
        Arc::new(Self { tree: Box::new(MemoryTree::default()), writes_left: Mutex::default(), folder: None })
    }

    pub(super) fn on_sled() -> Arc<Self> {
        Self::on_sled_in(tempfile::tempdir().unwrap())
    }

    fn on_sled_in(folder: TempDir) -> Arc<Self> {
        let tree = Box::new(SledTree::open(folder.path()).unwrap());
        Arc::new(Self { tree, writes_left: Mutex::default(), folder: Some(folder) })
    }

    pub(super) fn cut_power_after(&self, writes: u32) {
        *self.writes_left.lock().unwrap() = Some(writes);
    }

    /// The disk as a new process finds it. sled's files are copied while it is still open, so
    /// that it gets no chance to save anything more.
    pub(super) fn after_restart(self: &Arc<Self>) -> Arc<Self> {
        *self.writes_left.lock().unwrap() = None;
        let Some(folder) = &self.folder else { return self.clone() };
        let copy = tempfile::tempdir().unwrap();
        crate::store::copy_folder(folder.path(), copy.path()).unwrap();
        Self::on_sled_in(copy)
    }
}

impl Tree for TestDisk {
    fn get(&self, key: &[u8]) -> Result<Option<Bytes>, Fault> {
        self.tree.get(key)
    }

    fn range(&self, keys: Range<&[u8]>) -> Entries {
        self.tree.range(keys)
    }

    fn scan(&self, keys: Range<&[u8]>, visit: Visit<'_>) -> Result<(), Fault> {
        self.tree.scan(keys, visit)
    }

    fn write(&self, batch: Batch) -> Result<(), Fault> {
        if let Some(left) = self.writes_left.lock().unwrap().as_mut() {
            *left = left.checked_sub(1).ok_or_else(|| std::io::Error::other("the power is cut"))?;
        }
        self.tree.write(batch)
    }
}

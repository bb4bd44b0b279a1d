//! All that the store needs of a database: ordered keys, and batches that are atomic and durable.

use std::collections::BTreeMap;
use std::ops::Range;

use super::error::Fault;

/// Cheap to clone.
pub(crate) type Bytes = sled::IVec;

/// Keys with their values, in key order.
pub(crate) type Entries = Box<dyn Iterator<Item = Result<(Bytes, Bytes), Fault>>>;

/// Is shown a key and its value.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[u8], &[u8]) -> Result<(), Fault>;

/// Writes that take effect together. Of two to one key, the later holds.
#[derive(Default)]
pub(crate) struct Batch(BTreeMap<Bytes, Option<Bytes>>);

impl Batch {
    pub(super) fn insert(&mut self, key: impl Into<Bytes>, value: impl Into<Bytes>) {
        self.0.insert(key.into(), Some(value.into()));
    }

    pub(super) fn remove(&mut self, key: impl Into<Bytes>) {
        self.0.insert(key.into(), None);
    }

    /// `None` removes its key.
    pub(super) fn writes(&self) -> impl Iterator<Item = (&Bytes, &Option<Bytes>)> {
        self.0.iter()
    }

    pub(crate) fn into_writes(self) -> impl Iterator<Item = (Bytes, Option<Bytes>)> {
        self.0.into_iter()
    }
}

/// An ordered map on a disk. It is sled, or a view of sled's files, except in the simulation.
pub(crate) trait Tree: Send + Sync {
    fn get(&self, key: &[u8]) -> Result<Option<Bytes>, Fault>;

    /// Writes that are made while it is read may show, or not.
    fn range(&self, keys: Range<&[u8]>) -> Entries;

    /// Reads a long range to its end or to the first error, as fast as this tree can.
    fn scan(&self, keys: Range<&[u8]>, visit: Visit<'_>) -> Result<(), Fault> {
        self.range(keys).try_for_each(|entry| entry.and_then(|(key, value)| visit(&key, &value)))
    }

    /// The whole batch is on disk when this returns; after a crash, all of it or none.
    fn write(&self, batch: Batch) -> Result<(), Fault>;
}

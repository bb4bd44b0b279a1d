//! The map in sled's files, as sled would find it. What is written to it stays in memory.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, RwLock};

use super::encoding::{Link, Node};
use super::log::Log;
use super::recovery::{Leaf, current_leaves};
use crate::store::{Batch, Bytes, Entries, Fault, Tree, Visit};

#[derive(Clone)]
pub(crate) struct SledView(Arc<Shared>);

struct Shared {
    log: Log,
    /// There is at least one, and the first begins with the empty key.
    leaves: Vec<Leaf>,
    /// `None` for a key that is removed.
    written: RwLock<BTreeMap<Bytes, Option<Bytes>>>,
}

impl SledView {
    /// Reads the whole log once. A folder that is missing holds an empty map.
    pub(crate) fn open(folder: &Path) -> Result<Self, Fault> {
        let log = Log::open(folder)?;
        let mut leaves = current_leaves(&log, folder)?;
        if leaves.is_empty() {
            leaves.push(Leaf { low: Bytes::default(), messages: Vec::new() });
        }
        Ok(Self(Arc::new(Shared { log, leaves, written: RwLock::default() })))
    }

    fn leaves_of(&self, keys: &Range<&[u8]>) -> Range<usize> {
        let leaves = &self.0.leaves;
        leaves.partition_point(|leaf| *leaf.low <= *keys.start) - 1
            ..leaves.partition_point(|leaf| *leaf.low < *keys.end)
    }

    fn scan_leaf(&self, index: usize, keys: &Range<&[u8]>, visit: Visit<'_>) -> Result<(), Fault> {
        let Shared { log, leaves, written } = &*self.0;
        let bodies: Vec<Vec<u8>> =
            leaves[index].messages.iter().map(|&place| log.body_at(place)).collect::<Result<_, _>>()?;
        let (prefix, mut entries) = fold(&bodies).ok_or_else(|| Fault::damaged("a page is malformed"))?;
        let written = written.read().expect("nothing panics under this lock");
        let high = leaves.get(index + 1).map_or(Unbounded, |next| Excluded(&next.low));
        for (key, value) in written.range::<Bytes, _>((Included(&leaves[index].low), high)) {
            let rest = key.strip_prefix(prefix).expect("every key of a leaf has its prefix");
            apply(&mut entries, rest, value.as_deref());
        }
        let mut key = prefix.to_vec();
        for (rest, value) in entries {
            key.truncate(prefix.len());
            key.extend_from_slice(rest);
            if keys.contains(&key.as_slice()) {
                visit(&key, value)?;
            }
        }
        Ok(())
    }
}

type LeafEntries<'a> = Vec<(&'a [u8], &'a [u8])>;

/// The prefix and the entries that a node has after its links.
fn fold(bodies: &[Vec<u8>]) -> Option<(&[u8], LeafEntries<'_>)> {
    let Some((node, links)) = bodies.split_first() else { return Some(Default::default()) };
    let node = Node::read(node)?;
    let mut entries = node.entries()?;
    for link in links {
        if let Link::Write(key, value) = Link::read(link)? {
            apply(&mut entries, key, value);
        }
    }
    Some((node.prefix, entries))
}

fn apply<'a>(entries: &mut LeafEntries<'a>, key: &'a [u8], value: Option<&'a [u8]>) {
    match (entries.binary_search_by_key(&key, |&(own, _)| own), value) {
        (Ok(index), Some(value)) => entries[index].1 = value,
        (Ok(index), None) => drop(entries.remove(index)),
        (Err(index), Some(value)) => entries.insert(index, (key, value)),
        (Err(_), None) => {}
    }
}

impl Tree for SledView {
    fn get(&self, key: &[u8]) -> Result<Option<Bytes>, Fault> {
        let entry = self.range(key..&[key, &[0]].concat()).next().transpose()?;
        Ok(entry.map(|(_, value)| value))
    }

    fn range(&self, keys: Range<&[u8]>) -> Entries {
        let (view, start, end) = (self.clone(), keys.start.to_vec(), keys.end.to_vec());
        Box::new(self.leaves_of(&keys).flat_map(move |index| {
            let mut entries = Vec::new();
            let scanned = view.scan_leaf(index, &(&start[..]..&end[..]), &mut |key, value| {
                entries.push(Ok((key.into(), value.into())));
                Ok(())
            });
            entries.into_iter().chain(scanned.err().map(Err))
        }))
    }

    fn scan(&self, keys: Range<&[u8]>, visit: Visit<'_>) -> Result<(), Fault> {
        self.leaves_of(&keys).try_for_each(|index| self.scan_leaf(index, &keys, visit))
    }

    fn write(&self, batch: Batch) -> Result<(), Fault> {
        self.0.written.write().expect("nothing panics under this lock").extend(batch.into_writes());
        Ok(())
    }
}

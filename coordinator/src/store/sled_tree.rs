//! sled, with what it lacks for writes to be durable.

use std::fs::{self, File};
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc;

use super::error::Fault;
use super::folder::{absent_as_none, sync_folder};
use super::tree::{Batch, Bytes, Entries, Tree, Visit};

const CACHE_BYTES: u64 = 16 << 20;
const ENTRIES_PER_HANDOVER: usize = 200;

pub(crate) struct SledTree {
    db: sled::Db,
    /// sled's `flush` does not reach the disk on Linux, so its log is synced through this.
    log: File,
}

impl SledTree {
    pub(crate) fn open(path: &Path) -> Result<Self, Fault> {
        // A kill during `open` leaves a half-written snapshot, which sled would take for corruption.
        for entry in absent_as_none(fs::read_dir(path))?.into_iter().flatten() {
            let file = entry?.path();
            if file.extension().is_some_and(|extension| extension == "generating") {
                fs::remove_file(file)?;
            }
        }
        let db = sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None).open()?;
        Ok(Self { db, log: File::options().write(true).open(path.join("db"))? })
    }

    /// Makes what `open` created as durable as a commit.
    pub(crate) fn sync_files(path: &Path) -> Result<(), Fault> {
        for entry in fs::read_dir(path)? {
            let file = entry?.path();
            if file.is_file() {
                File::options().write(true).open(file)?.sync_all()?;
            }
        }
        sync_folder(path)?;
        Ok(sync_folder(&path.join(".."))?)
    }
}

impl Tree for SledTree {
    fn get(&self, key: &[u8]) -> Result<Option<Bytes>, Fault> {
        Ok(self.db.get(key)?)
    }

    fn range(&self, keys: Range<&[u8]>) -> Entries {
        Box::new(self.db.range(keys).map(|entry| Ok(entry?)))
    }

    /// sled is read on another thread, which hands over plain bytes: the allocator is slow to free
    /// on one thread what another allocated.
    fn scan(&self, keys: Range<&[u8]>, visit: Visit<'_>) -> Result<(), Fault> {
        let (sender, handovers) = mpsc::sync_channel(4);
        let read = move || {
            let mut entries = self.db.range(keys).peekable();
            while entries.peek().is_some() {
                let (mut bytes, mut lengths) = (
                    Vec::with_capacity(ENTRIES_PER_HANDOVER * 512),
                    Vec::with_capacity(ENTRIES_PER_HANDOVER),
                );
                for entry in entries.by_ref().take(ENTRIES_PER_HANDOVER) {
                    let (key, value) = entry?;
                    lengths.push([&key, &value].map(|part| part.len()));
                    [key, value].iter().for_each(|part| bytes.extend_from_slice(part));
                }
                if sender.send((bytes, lengths)).is_err() {
                    break;
                }
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let reader = scope.spawn(read);
            for (bytes, lengths) in handovers {
                let mut rest = bytes.as_slice();
                for lengths in lengths {
                    let [key, value] =
                        lengths.map(|length| rest.split_off(..length).expect("the lengths add up"));
                    visit(key, value)?;
                }
            }
            reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn write(&self, batch: Batch) -> Result<(), Fault> {
        let mut writes = sled::Batch::default();
        for (key, value) in batch.into_writes() {
            match value {
                Some(value) => writes.insert(key, value),
                None => writes.remove(key),
            }
        }
        self.db.apply_batch(writes)?;
        self.db.flush()?;
        Ok(self.log.sync_data()?)
    }
}

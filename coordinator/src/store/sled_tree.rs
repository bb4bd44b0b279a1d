//! sled, with what it lacks for writes to be durable.

use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::error::Fault;
use super::files::{absent_as_none, sync_folder};
use super::tree::{Batch, Bytes, Entries, Tree};

const CACHE_BYTES: u64 = 16 << 20;

pub(crate) struct SledTree {
    db: sled::Db,
    /// sled's `flush` does not reach the disk on Linux, so its log is synced through this.
    log: File,
    /// sled gives a page of over 128 KiB a numbered file in this folder, and never syncs it.
    blobs: PathBuf,
    first_unsynced_blob: AtomicU64,
}

impl SledTree {
    pub(crate) fn open(path: &Path) -> Result<Self, Fault> {
        // A kill during `open` can leave half of a snapshot or of the settings, which sled would take
        // for corruption. It writes both again.
        for entry in absent_as_none(fs::read_dir(path))?.into_iter().flatten() {
            let file = entry?.path();
            if file.extension().is_some_and(|extension| extension == "generating") || file.ends_with("conf") {
                fs::remove_file(file)?;
            }
        }
        let open = || sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None).open();
        let db =
            std::panic::catch_unwind(open).map_err(|_| Fault::damaged("sled cannot open its files"))??;
        let log = File::options().write(true).open(path.join("db"))?;
        Ok(Self { db, log, blobs: path.join("blobs"), first_unsynced_blob: AtomicU64::new(0) })
    }

    /// Returns how many there were.
    fn sync_new_blobs(&self) -> Result<usize, Fault> {
        let first = self.first_unsynced_blob.load(Ordering::Relaxed);
        let mut new: Vec<u64> = Vec::new();
        for entry in fs::read_dir(&self.blobs)? {
            let number = entry?.file_name().to_str().and_then(|name| name.parse().ok());
            new.extend(number.filter(|&number: &u64| number >= first));
        }
        let Some(last) = new.iter().max() else { return Ok(0) };
        for number in &new {
            // sled deletes the blobs that it has replaced, at a time of its own.
            let file = absent_as_none(File::options().write(true).open(self.blobs.join(number.to_string())))?;
            file.map_or(Ok(()), |file| file.sync_all())?;
        }
        sync_folder(&self.blobs)?;
        self.first_unsynced_blob.store(last + 1, Ordering::Relaxed);
        Ok(new.len())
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

    fn write(&self, batch: Batch) -> Result<(), Fault> {
        let mut writes = sled::Batch::default();
        for (key, value) in batch.into_writes() {
            match value {
                Some(value) => writes.insert(key, value),
                None => writes.remove(key),
            }
        }
        self.db.apply_batch(writes)?;
        // First, since sled would take a message whose blob is lost for one that was replaced.
        self.sync_new_blobs()?;
        self.db.flush()?;
        Ok(self.log.sync_data()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_large_page_is_found_and_synced_once() {
        let folder = tempfile::tempdir().unwrap();
        let tree = SledTree::open(folder.path()).unwrap();
        for key in ["a", "b"] {
            tree.db.insert(key, vec![1; 200_000]).unwrap();
            tree.db.flush().unwrap();
            assert!(tree.sync_new_blobs().unwrap() > 0);
            assert_eq!(tree.sync_new_blobs().unwrap(), 0);
        }
    }
}

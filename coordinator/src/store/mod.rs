//! Jobs, units and samples in sled.

mod error;
mod folder;
mod records;
mod snapshot;

use std::fs::{self, File};
use std::path::Path;
use std::sync::mpsc;

use leapcount_shared::{History, Job, JobId, JobState, Quarantine, Sample, Submission, UnitKey};
use prost::Message;

pub(crate) use self::error::Fault;
pub use self::error::StoreError;
pub(crate) use self::folder::{CommitLog, Folder, absent_as_none, require_database, sync_folder};
use self::records::{COMMIT_KEY, JOB, JobRecord, MOMENT, PIECE_BYTES, QUARANTINE, SAMPLE, TEXT, UNIT, key};
pub(crate) use self::snapshot::Snapshot;
use self::snapshot::Snapshots;
use crate::change::Change;
use crate::moment::Moment;

const CACHE_BYTES: u64 = 16 << 20;
const BATCH_UNITS: usize = 200;

pub(crate) struct Store {
    tree: sled::Db,
    /// sled's `flush` does not reach the disk on Linux, so its log is synced through this.
    log: File,
    last_commit: u64,
    snapshots: Snapshots,
}

impl Store {
    pub(crate) fn open(path: &Path) -> Result<Self, Fault> {
        // A kill during `open` leaves a half-written snapshot, which sled would take for corruption.
        for entry in absent_as_none(fs::read_dir(path))?.into_iter().flatten() {
            let file = entry?.path();
            if file.extension().is_some_and(|extension| extension == "generating") {
                fs::remove_file(file)?;
            }
        }
        let tree = sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None).open()?;
        let last_commit = match tree.get(COMMIT_KEY)? {
            Some(value) => u64::from_be_bytes(value.as_ref().try_into().map_err(Fault::damaged)?),
            None => 0,
        };
        Ok(Self {
            log: File::options().write(true).open(path.join("db"))?,
            tree,
            last_commit,
            snapshots: Snapshots::default(),
        })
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

    pub(crate) fn last_commit(&self) -> u64 {
        self.last_commit
    }

    /// All of the changes are on disk when this returns; after a crash, all or none.
    pub(crate) fn commit(&mut self, changes: Vec<Change>) -> Result<(), Fault> {
        let mut batch = sled::Batch::default();
        for change in changes {
            match change {
                Change::Job { id, submission: Submission { job, weight, max_samples, replicas }, state } => {
                    let (hash, state) = (job.hash().as_bytes().into(), records::state_code(state));
                    batch.insert(
                        key(JOB, id, &[]),
                        JobRecord { hash, state, weight, max_samples, replicas }.encode_to_vec(),
                    );
                    for (index, piece) in (0u32..).zip(job.text().as_bytes().chunks(PIECE_BYTES)) {
                        batch.insert(key(TEXT, id, &index.to_be_bytes()), piece);
                    }
                }
                Change::Unit { id, history } => {
                    let key = key(UNIT, id, &history.unit.key.0);
                    self.snapshots.preserve(&self.tree, &key)?;
                    batch.insert(key, records::encode_unit(history));
                }
                Change::Withdrawn { id, key: unit } => {
                    let key = key(UNIT, id, &unit.0);
                    self.snapshots.preserve(&self.tree, &key)?;
                    batch.remove(key);
                }
                Change::Moment { id, moment } => {
                    batch.insert(key(MOMENT, id, &moment.unix_millis.to_be_bytes()), moment.encode_to_vec())
                }
                Change::MomentDropped { id, unix_millis } => {
                    batch.remove(key(MOMENT, id, &unix_millis.to_be_bytes()))
                }
                Change::Quarantine(quarantine) => {
                    let (key, value) = records::encode_quarantine(quarantine);
                    batch.insert(key, value);
                }
                Change::Sample { id, class, sample: Some(sample) } => {
                    batch.insert(key(SAMPLE, id, &class), records::encode_sample(sample))
                }
                Change::Sample { id, class, sample: None } => batch.remove(key(SAMPLE, id, &class)),
            }
        }
        self.last_commit += 1;
        batch.insert(COMMIT_KEY, &self.last_commit.to_be_bytes());
        self.tree.apply_batch(batch)?;
        self.tree.flush()?;
        Ok(self.log.sync_data()?)
    }

    /// In order of their ids, from 1.
    pub(crate) fn jobs(&self) -> Result<Vec<(Submission, JobState)>, Fault> {
        let job = |(id, entry): (JobId, sled::Result<(sled::IVec, sled::IVec)>)| {
            let JobRecord { hash, state, weight, max_samples, replicas } =
                JobRecord::decode(entry?.1.as_ref())?;
            let pieces = self.tree.scan_prefix(key(TEXT, id, &[])).values().collect::<Result<Vec<_>, _>>()?;
            let text = String::from_utf8(pieces.concat()).map_err(Fault::damaged)?;
            if Job::hash_of(&text).as_bytes()[..] != hash {
                return Err(Fault::damaged(format!("job {id} does not match its hash")));
            }
            let job =
                Job::parse(text).map_err(|_| Fault::Newer(format!("job {id} is of an unknown kind")))?;
            Ok((
                Submission { job, weight, max_samples, replicas: replicas.max(1) },
                records::state_of(state)?,
            ))
        };
        (1..).zip(self.tree.scan_prefix([JOB])).map(job).collect()
    }

    /// A job's units in key order, from one key up to another or to the end.
    pub(crate) fn units(
        &self,
        id: JobId,
        from: &UnitKey,
        until: Option<&UnitKey>,
    ) -> impl Iterator<Item = Result<History, Fault>> + use<> {
        let end = until.map_or_else(|| key(UNIT, id + 1, &[]), |until| key(UNIT, id, &until.0));
        self.tree.range(key(UNIT, id, &from.0)..end).map(|entry| {
            let (key, value) = entry?;
            records::decode_unit(&key, &value)
        })
    }

    /// All of a job's units in key order. sled is read on another thread, which hands over plain
    /// bytes: the allocator is slow to free on one thread what another allocated.
    pub(crate) fn scan_units(
        &self,
        id: JobId,
        mut visit: impl FnMut(History) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (sender, batches) = mpsc::sync_channel(4);
        let read = move || {
            let mut entries = self.tree.scan_prefix(key(UNIT, id, &[])).peekable();
            while entries.peek().is_some() {
                let (mut bytes, mut lengths) =
                    (Vec::with_capacity(BATCH_UNITS * 512), Vec::with_capacity(BATCH_UNITS));
                for entry in entries.by_ref().take(BATCH_UNITS) {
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
            for (bytes, lengths) in batches {
                let mut rest = bytes.as_slice();
                for lengths in lengths {
                    let [key, value] =
                        lengths.map(|length| rest.split_off(..length).expect("the lengths add up"));
                    visit(records::decode_unit(key, value)?)?;
                }
            }
            reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    pub(crate) fn snapshot(&mut self) -> Snapshot {
        self.snapshots.take(&self.tree)
    }

    pub(crate) fn moments(&self, id: JobId) -> Result<Vec<Moment>, Fault> {
        self.tree
            .scan_prefix(key(MOMENT, id, &[]))
            .values()
            .map(|value| Ok(Moment::decode(value?.as_ref())?))
            .collect()
    }

    pub(crate) fn quarantined(&self) -> Result<Vec<Quarantine>, Fault> {
        self.tree
            .scan_prefix([QUARANTINE])
            .values()
            .map(|value| records::decode_quarantine(&value?))
            .collect()
    }

    pub(crate) fn samples(&self, id: JobId) -> impl Iterator<Item = Result<Sample, Fault>> {
        self.tree.scan_prefix(key(SAMPLE, id, &[])).values().map(|value| records::decode_sample(&value?))
    }
}

//! Jobs, units and samples, as records in an ordered map on disk.

mod error;
mod folder;
mod records;
mod sled_tree;
mod snapshot;
mod tree;

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use leapcount_shared::{History, Job, JobId, JobState, Quarantine, Sample, Submission, UnitKey};
use prost::Message;

pub(crate) use self::error::Fault;
pub use self::error::StoreError;
#[cfg(test)]
pub(crate) use self::folder::copy_folder;
pub(crate) use self::folder::{CommitLog, Folder, absent_as_none, require_database, sync_folder};
use self::records::{
    COMMIT_KEY, JOB, JobRecord, MOMENT, PIECE_BYTES, QUARANTINE, SAMPLE, TEXT, UNIT, key, keys_of_job,
    keys_of_kind,
};
pub(crate) use self::sled_tree::SledTree;
pub(crate) use self::snapshot::Snapshot;
use self::snapshot::Snapshots;
#[cfg(test)]
pub(crate) use self::tree::Visit;
pub(crate) use self::tree::{Batch, Bytes, Entries, Tree};
use crate::change::Change;
use crate::moment::Moment;

pub(crate) struct Store {
    tree: Arc<dyn Tree>,
    last_commit: u64,
    snapshots: Snapshots,
}

impl Store {
    /// Opens or makes sled's folder.
    pub(crate) fn open(path: &Path) -> Result<Self, Fault> {
        Self::on(Arc::new(SledTree::open(path)?))
    }

    pub(crate) fn on(tree: Arc<dyn Tree>) -> Result<Self, Fault> {
        let last_commit = match tree.get(COMMIT_KEY)? {
            Some(value) => u64::from_be_bytes(value.as_ref().try_into().map_err(Fault::damaged)?),
            None => 0,
        };
        Ok(Self { tree, last_commit, snapshots: Snapshots::default() })
    }

    pub(crate) fn last_commit(&self) -> u64 {
        self.last_commit
    }

    /// All of the changes are on disk when this returns; after a crash, all or none.
    pub(crate) fn commit(&mut self, changes: Vec<Change>) -> Result<(), Fault> {
        let mut batch = Batch::default();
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
                    self.snapshots.preserve(self.tree.as_ref(), &key)?;
                    batch.insert(key, records::encode_unit(history));
                }
                Change::Withdrawn { id, key: unit } => {
                    let key = key(UNIT, id, &unit.0);
                    self.snapshots.preserve(self.tree.as_ref(), &key)?;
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
        self.tree.write(batch)
    }

    /// In order of their ids, from 1.
    pub(crate) fn jobs(&self) -> Result<Vec<(Submission, JobState)>, Fault> {
        let job = |(id, value): (JobId, Result<Bytes, Fault>)| {
            let JobRecord { hash, state, weight, max_samples, replicas } =
                JobRecord::decode(value?.as_ref())?;
            let pieces = self.values(keys_of_job(TEXT, id)).collect::<Result<Vec<_>, _>>()?;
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
        (1..).zip(self.values(keys_of_kind(JOB))).map(job).collect()
    }

    /// A job's units in key order, from one key up to another or to the end.
    pub(crate) fn units(
        &self,
        id: JobId,
        from: &UnitKey,
        until: Option<&UnitKey>,
    ) -> impl Iterator<Item = Result<History, Fault>> + use<> {
        let end = until.map_or_else(|| keys_of_job(UNIT, id).end, |until| key(UNIT, id, &until.0));
        self.entries(key(UNIT, id, &from.0)..end).map(|entry| {
            let (key, value) = entry?;
            records::decode_unit(&key, &value)
        })
    }

    /// All of a job's units in key order, faster than [`Self::units`].
    pub(crate) fn scan_units(
        &self,
        id: JobId,
        mut visit: impl FnMut(History) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let keys = keys_of_job(UNIT, id);
        self.tree
            .scan(&keys.start[..]..&keys.end[..], &mut |key, value| visit(records::decode_unit(key, value)?))
    }

    pub(crate) fn snapshot(&mut self) -> Snapshot {
        self.snapshots.take(self.tree.clone())
    }

    pub(crate) fn moments(&self, id: JobId) -> Result<Vec<Moment>, Fault> {
        self.values(keys_of_job(MOMENT, id)).map(|value| Ok(Moment::decode(value?.as_ref())?)).collect()
    }

    pub(crate) fn quarantined(&self) -> Result<Vec<Quarantine>, Fault> {
        self.values(keys_of_kind(QUARANTINE)).map(|value| records::decode_quarantine(&value?)).collect()
    }

    pub(crate) fn samples(&self, id: JobId) -> impl Iterator<Item = Result<Sample, Fault>> {
        self.values(keys_of_job(SAMPLE, id)).map(|value| records::decode_sample(&value?))
    }

    fn entries(&self, keys: Range<Vec<u8>>) -> Entries {
        self.tree.range(&keys.start[..]..&keys.end[..])
    }

    fn values(&self, keys: Range<Vec<u8>>) -> impl Iterator<Item = Result<Bytes, Fault>> + use<> {
        self.entries(keys).map(|entry| Ok(entry?.1))
    }
}

//! Exports a database as a ledger, and rebuilds one from it.

use std::collections::BTreeMap;
use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};

use leapcount_engine::Crew;
use leapcount_ledger::{Entry, LedgerError, LedgerWriter, Seen, Verified, verify};
use leapcount_shared::{JobId, JobOverview, JobState, Quarantine, Sample, UnitKey};

use crate::books::Books;
use crate::change::Change;
use crate::clock::Now;
use crate::refusal::Refusal;
use crate::scheduler::KeptSamples;
use crate::settings::Settings;
use crate::store::{Fault, Snapshot, StoreError, sync_folder};

const CHANGES_PER_COMMIT: usize = 4096;

/// Why a ledger cannot be exported or imported.
#[derive(Debug, thiserror::Error)]
pub enum TransferError {
    /// There is no such job, or the folder to import into is not empty.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The database cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The ledger cannot be read, or fails its checks.
    #[error(transparent)]
    Ledger(#[from] LedgerError),
    /// Too many exports are being read.
    #[error("two ledgers are being downloaded; try again when one is done")]
    Busy,
    /// The ledger cannot be written.
    #[error("cannot write the ledger ({0}); check the disk's free space and the folder's permissions")]
    Write(#[from] std::io::Error),
}

/// A ledger as of one moment. It can be written while the books go on.
pub(crate) struct Export {
    pub(crate) db: PathBuf,
    units: Snapshot,
    quarantined: Vec<Quarantine>,
    jobs: Vec<ExportedJob>,
}

struct ExportedJob {
    overview: JobOverview,
    max_samples: u32,
    samples: Vec<Sample>,
}

impl Books {
    /// Writes one job, or all of them.
    pub fn export(&mut self, only: Option<JobId>, out: impl Write) -> Result<(), TransferError> {
        self.begin_export(only)?.write(out)
    }

    pub(crate) fn begin_export(&mut self, only: Option<JobId>) -> Result<Export, TransferError> {
        only.map(|id| self.scheduler.job(id)).transpose()?;
        let overview = self.overview_at(Now::ZERO)?;
        let jobs = overview
            .jobs
            .into_iter()
            .zip(self.scheduler.jobs())
            .filter(|(_, run)| only.is_none_or(|id| id == run.id));
        let jobs = jobs.map(|(overview, run)| ExportedJob {
            overview,
            max_samples: run.samples.capacity(),
            samples: run.samples.iter().cloned().collect(),
        });
        Ok(Export {
            jobs: jobs.collect(),
            db: self.path().into(),
            units: self.store.snapshot(),
            quarantined: overview.quarantined,
        })
    }
}

impl Export {
    pub(crate) fn write(self, out: impl Write) -> Result<(), TransferError> {
        let mut writer = LedgerWriter::new(out, &self.quarantined)?;
        for ExportedJob { overview, max_samples, samples } in self.jobs {
            let mut kept: BTreeMap<UnitKey, Vec<_>> = BTreeMap::new();
            samples.into_iter().for_each(|sample| kept.entry(sample.unit).or_default().push(sample.path));
            let entries = self.units.units(overview.status.id).map(|stored| {
                let history = stored.map_err(|fault| fault.at(&self.db))?;
                Ok::<_, TransferError>(Entry {
                    samples: kept.remove(&history.unit.key).unwrap_or_default(),
                    history,
                })
            });
            writer.write_job(&overview, max_samples, entries)?;
        }
        Ok(writer.finish()?)
    }
}

/// Makes a database at `path` from a ledger, if the whole ledger passes its checks. The jobs are
/// numbered afresh from 1.
pub fn import(ledger: impl BufRead, path: &Path, crew: Crew<'_>) -> Result<Verified, TransferError> {
    let io = |cause| Fault::Io(cause).at(path);
    if path.exists() && !path.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Refusal(format!("{path:?} already exists; give --db a new or empty folder")).into());
    }
    let parent = std::path::absolute(path).map_err(io)?.parent().unwrap_or(path).to_owned();
    std::fs::create_dir_all(&parent).map_err(io)?;
    let draft = tempfile::tempdir_in(&parent).map_err(io)?;
    let mut books = Books::open(draft.path(), Settings::default())?;
    let (mut id, mut kept, mut changes, mut stored) = (0, None, Vec::new(), Ok(()));
    let verified = verify(ledger, 0.0, crew, |seen| {
        match seen {
            Seen::Quarantine(quarantine) => changes.push(Change::Quarantine(quarantine.clone())),
            Seen::Job(_, submission, state) => {
                id += 1;
                kept = Some(KeptSamples::new(id, submission.job.puzzle(), submission.max_samples));
                let state = if state == JobState::Done { JobState::Running } else { state };
                changes.push(Change::Job { id, submission: submission.clone(), state });
            }
            Seen::Unit(Entry { history, samples }) => {
                changes.push(Change::Unit { id, history: history.clone() });
                for path in samples {
                    let sample = Sample { unit: history.unit.key.clone(), path: path.clone() };
                    changes.extend(kept.as_mut().expect("a unit follows its job").offer(sample));
                }
            }
        }
        if changes.len() >= CHANGES_PER_COMMIT {
            let group = std::mem::take(&mut changes);
            stored = std::mem::replace(&mut stored, Ok(())).and_then(|()| books.write(group));
        }
    })?;
    stored.and_then(|()| books.write(changes)).map_err(|fault| fault.at(path))?;
    drop(books);
    std::fs::rename(draft.path(), path).and_then(|()| sync_folder(&parent)).map_err(io)?;
    Ok(verified)
}

//! Writes a database's ledger as of one moment, while its commits go on.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use leapcount_ledger::{Entry, LedgerWriter};
use leapcount_shared::{JobId, JobOverview, Quarantine, Sample, UnitKey};

use super::TransferError;
use super::backup::Head;
use crate::books::Books;
use crate::clock::Now;
use crate::store::Snapshot;

/// What is to be written.
#[derive(Clone, Copy)]
pub(crate) enum Contents {
    /// Of one job, or of all.
    Ledger(Option<JobId>),
    /// The secrets are the certificate's key and the tokens that the database keeps whole.
    Backup { has_secrets: bool },
}

pub(crate) struct Export {
    pub(crate) db: PathBuf,
    /// Of a backup.
    head: Option<Head>,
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
        self.begin_export(Contents::Ledger(only))?.write(out)
    }

    /// No job may be being rebuilt.
    pub(crate) fn begin_export(&mut self, contents: Contents) -> Result<Export, TransferError> {
        let (only, head) = match contents {
            Contents::Ledger(only) => (only, None),
            Contents::Backup { has_secrets } => (None, Some(Head::of(self, has_secrets)?)),
        };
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
            head,
            units: self.store.snapshot(),
            quarantined: overview.quarantined,
        })
    }
}

impl Export {
    pub(crate) fn write(self, mut out: impl Write) -> Result<(), TransferError> {
        self.head.iter().try_for_each(|head| head.write(&mut out))?;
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

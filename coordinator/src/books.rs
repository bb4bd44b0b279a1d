//! The scheduler together with the store that records it and the roots that sum it up.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use leapcount_ledger::RootIndex;
use leapcount_shared::{Attempt, JobId, JobState, Sample, Status};

use crate::restore::{audit, restore};
use crate::scheduler::{Change, JobRun, Now, Refusal, Scheduler};
use crate::store::{CommitLog, Fault, Folder, Store, StoreError};

/// An open database. Opened with [`Books::inspect`], it is a private copy.
pub struct Books {
    pub(crate) scheduler: Scheduler,
    roots: Vec<RootIndex>,
    pub(crate) store: Store,
    path: PathBuf,
    /// Last, so that the store is closed before its folder is unlocked or removed.
    place: Place,
}

enum Place {
    Own(Folder, CommitLog),
    Copy(#[expect(dead_code, reason = "dropping it removes the copy")] tempfile::TempDir),
}

impl Books {
    /// Opens a database to run it, or makes a new one. A database that fails a check is not touched.
    pub(crate) fn open(path: &Path, lease_time: Duration) -> Result<Self, StoreError> {
        let folder = Folder::for_writing(path)?;
        let open = || {
            let (jobs, roots) = if folder.sled_path().exists() || folder.last_commit()? > 0 {
                let trial = folder.trial_place()?;
                folder.copy_sled_to(trial.path())?;
                restore(&Store::open(trial.path())?, folder.last_commit()?)?
            } else {
                Default::default()
            };
            let store = Store::open(&folder.sled_path())?;
            Store::sync_files(&folder.sled_path())?;
            let commits = folder.commit_log()?;
            let scheduler = Scheduler::new(jobs, lease_time);
            Ok(Self { scheduler, roots, store, path: path.into(), place: Place::Own(folder, commits) })
        };
        open().map_err(|fault: Fault| fault.at(path))
    }

    /// Reads a database that no coordinator holds, without changing it.
    pub fn inspect(path: &Path) -> Result<Self, StoreError> {
        let folder = Folder::for_reading(path)?;
        let open = || {
            let copy = tempfile::tempdir()?;
            folder.copy_sled_to(copy.path())?;
            let last_commit = folder.last_commit()?;
            drop(folder);
            let store = Store::open(copy.path())?;
            let (jobs, roots) = restore(&store, last_commit)?;
            let scheduler = Scheduler::new(jobs, Duration::ZERO);
            Ok(Self { scheduler, roots, store, path: path.into(), place: Place::Copy(copy) })
        };
        open().map_err(|fault: Fault| fault.at(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn publish_address(&self, address: &str) -> Result<(), StoreError> {
        let Place::Own(folder, _) = &self.place else { return Ok(()) };
        folder.publish_address(address).map_err(|cause| Fault::Io(cause).at(&self.path))
    }

    /// Stores the scheduler's changes. A job that they finish is audited before anyone hears of it.
    pub(crate) fn commit(&mut self) -> Result<(), StoreError> {
        self.try_commit().map_err(|fault| fault.at(&self.path))
    }

    fn try_commit(&mut self) -> Result<(), Fault> {
        let changes = std::mem::take(&mut self.scheduler.changes);
        if changes.is_empty() {
            return Ok(());
        }
        let jobs = self.scheduler.jobs();
        self.roots.extend(jobs[self.roots.len()..].iter().map(|run| RootIndex::new(&run.job)));
        let mut advanced = BTreeSet::new();
        for change in &changes {
            if let Change::Unit { id, unit, attempt: Some(_) } = change {
                self.roots[*id as usize - 1].insert(&unit.key);
                advanced.insert(*id);
            }
        }
        self.write(changes)?;
        let finished = |run: &&JobRun| run.state() == JobState::Done && advanced.contains(&run.id);
        self.scheduler
            .jobs()
            .iter()
            .filter(finished)
            .try_for_each(|run| audit(&self.store, run.id, &run.job, |_, _| ()))
    }

    pub(crate) fn write(&mut self, changes: Vec<Change>) -> Result<(), Fault> {
        self.store.commit(changes)?;
        if let Place::Own(_, commits) = &mut self.place {
            commits.note(self.store.last_commit())?;
        }
        Ok(())
    }

    pub fn status(&mut self) -> Result<Status, StoreError> {
        self.status_at(Now::ZERO)
    }

    pub(crate) fn status_at(&mut self, now: Now) -> Result<Status, StoreError> {
        let job_status = |(run, index): (&JobRun, &mut RootIndex)| {
            let root = index.root(|from, until| {
                let checksum = |(_, attempt): (_, Option<Attempt>)| Some(attempt?.checksum);
                self.store
                    .units(run.id, from, until)
                    .filter_map(|entry| entry.map(checksum).transpose())
                    .collect()
            });
            Ok(run.status(root.map_err(|fault: Fault| fault.at(&self.path))?, now))
        };
        let jobs = self.scheduler.jobs();
        let trouble = jobs.iter().filter(|run| !run.state().is_over()).find_map(|run| run.trouble.clone());
        Ok(Status {
            jobs: jobs.iter().zip(&mut self.roots).map(job_status).collect::<Result<_, _>>()?,
            workers: self.scheduler.worker_statuses(now),
            hold: self.scheduler.hold.clone().or(trouble).or_else(|| self.scheduler.misfit()),
        })
    }

    pub fn samples(&self, id: JobId, offset: usize, limit: usize) -> Result<Vec<Sample>, Refusal> {
        Ok(self.scheduler.job(id)?.gallery.samples().skip(offset).take(limit).cloned().collect())
    }
}

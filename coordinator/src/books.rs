//! The scheduler together with the store that records it and the roots that sum it up.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use leapcount_ledger::RootIndex;
use leapcount_shared::{History, JobId, JobState, Overview, Quarantine, Sample, Status};

use crate::change::Change;
use crate::clock::Now;
use crate::moment::Moment;
use crate::refusal::Refusal;
use crate::restore::{audit, rebuild, restore};
use crate::scheduler::{JobRun, Scheduler};
use crate::settings::Settings;
use crate::store::{CommitLog, Fault, Folder, SledTree, Store, StoreError};
use crate::timeline::Timeline;

/// An open database. Opened with [`Books::inspect`], it is a private copy.
pub struct Books {
    pub(crate) scheduler: Scheduler,
    roots: Vec<RootIndex>,
    timelines: Vec<Timeline>,
    pub(crate) store: Store,
    path: PathBuf,
    /// Last, so that the store is closed before its folder is unlocked or removed.
    place: Place,
}

enum Place {
    Own(Folder, CommitLog),
    Copy(#[expect(dead_code, reason = "dropping it removes the copy")] tempfile::TempDir),
    #[cfg(test)]
    NoFolder,
}

impl Books {
    /// Opens a database to run it, or makes a new one.
    pub(crate) fn open(path: &Path, settings: Settings) -> Result<Self, StoreError> {
        let folder = Folder::for_writing(path)?;
        let open = || {
            let last_commit = folder.last_commit()?;
            let tried = folder
                .trial_copy()?
                .map(|trial| restore(&Store::open(trial.path())?, last_commit, settings))
                .transpose()?;
            let store = Store::open(&folder.sled_path())?;
            let restored = tried.map_or_else(|| restore(&store, last_commit, settings), Ok)?;
            folder.write_format()?;
            SledTree::sync_files(&folder.sled_path())?;
            let commits = folder.commit_log()?;
            Self::new(path, restored, store, Place::Own(folder, commits))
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
            let restored = restore(&store, last_commit, Settings::default())?;
            Self::new(path, restored, store, Place::Copy(copy))
        };
        open().map_err(|fault: Fault| fault.at(path))
    }

    /// Restores a store that must hold at least `last_commit`, as [`Self::open`] does.
    #[cfg(test)]
    pub(crate) fn without_folder(store: Store, last_commit: u64, settings: Settings) -> Result<Self, Fault> {
        Self::new(Path::new(""), restore(&store, last_commit, settings)?, store, Place::NoFolder)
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

    /// Also stores what the rebuild at start-up has changed.
    fn new(
        path: &Path,
        (scheduler, roots): (Scheduler, Vec<RootIndex>),
        store: Store,
        place: Place,
    ) -> Result<Self, Fault> {
        let timelines = scheduler
            .jobs()
            .iter()
            .map(|run| store.moments(run.id).map(Timeline))
            .collect::<Result<_, _>>()?;
        let mut books = Self { scheduler, roots, timelines, store, path: path.into(), place };
        books.try_commit().map(|()| books)
    }

    /// They are stored with the next commit.
    pub(crate) fn record_moments(&mut self) {
        let unix_millis = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let mut changes = Vec::new();
        self.timelines.resize_with(self.scheduler.jobs().len(), Timeline::default);
        for (run, timeline) in self.scheduler.jobs().iter().zip(&mut self.timelines) {
            if timeline.is_due(
                run.tally.units_done(),
                run.is_running() && self.scheduler.hold.is_none(),
                unix_millis,
            ) {
                timeline.record(
                    &run.tally.status(run.id, run.job.clone(), run.state(), [0; 32].into()),
                    unix_millis,
                    &mut changes,
                );
            }
        }
        self.scheduler.changes.extend(changes);
    }

    pub(crate) fn timeline(&self, id: JobId) -> Vec<Moment> {
        id.checked_sub(1)
            .and_then(|index| self.timelines.get(index as usize))
            .map_or_else(Vec::new, |timeline| timeline.0.clone())
    }

    fn try_commit(&mut self) -> Result<(), Fault> {
        let mut advanced = self.store_changes()?;
        while let Some(run) = self.scheduler.next_to_rebuild() {
            let (run, changes, root) = rebuild(&self.store, run, &self.scheduler.quarantines)?;
            self.roots[run.id as usize - 1] = root;
            self.scheduler.install(run, changes);
            advanced.extend(self.store_changes()?);
        }
        let jobs = advanced.into_iter().map(|id| &self.scheduler.jobs()[id as usize - 1]);
        jobs.filter(|run| run.state() == JobState::Done)
            .try_for_each(|run| audit(&self.store, run.id, &run.job, drop))
    }

    /// Returns the jobs that have new outcomes.
    fn store_changes(&mut self) -> Result<BTreeSet<JobId>, Fault> {
        let changes = std::mem::take(&mut self.scheduler.changes);
        let jobs = self.scheduler.jobs();
        self.roots.extend(jobs[self.roots.len()..].iter().map(|run| RootIndex::new(&run.job)));
        let mut advanced = BTreeSet::new();
        for change in &changes {
            match change {
                Change::Unit { id, history } if history.counted().is_some() => {
                    self.roots[*id as usize - 1].insert(&history.unit.key);
                    advanced.insert(*id);
                }
                Change::Quarantine(Quarantine { author, reason }) => {
                    tracing::warn!(
                        "{author} is in quarantine, because {reason}; its unconfirmed units are redone"
                    );
                }
                _ => {}
            }
        }
        if !changes.is_empty() {
            self.write(changes)?;
        }
        Ok(advanced)
    }

    pub(crate) fn write(&mut self, changes: Vec<Change>) -> Result<(), Fault> {
        self.store.commit(changes)?;
        if let Place::Own(_, commits) = &mut self.place {
            commits.note(self.store.last_commit())?;
        }
        Ok(())
    }

    /// Every job, with its totals and its root.
    pub fn status(&mut self) -> Result<Status, StoreError> {
        self.overview().map(Status::from)
    }

    /// The status, with each job's result as its method tells it.
    pub fn overview(&mut self) -> Result<Overview, StoreError> {
        self.overview_at(Now::ZERO)
    }

    pub(crate) fn overview_at(&mut self, now: Now) -> Result<Overview, StoreError> {
        let root = |(run, index): (&JobRun, &mut RootIndex)| {
            index.root(|from, until| {
                let checksum = |history: History| Some(history.counted()?.checksum);
                self.store
                    .units(run.id, from, until)
                    .filter_map(|entry| entry.map(checksum).transpose())
                    .collect()
            })
        };
        let roots: Result<_, Fault> = self.scheduler.jobs().iter().zip(&mut self.roots).map(root).collect();
        Ok(self.scheduler.overview(roots.map_err(|fault| fault.at(&self.path))?, now))
    }

    /// Up to `limit` of the solutions that a job keeps, after the first `offset`.
    pub fn samples(&self, id: JobId, offset: usize, limit: usize) -> Result<Vec<Sample>, Refusal> {
        Ok(self.scheduler.job(id)?.samples.iter().skip(offset).take(limit).cloned().collect())
    }
}

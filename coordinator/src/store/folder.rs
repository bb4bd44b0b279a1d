//! The files around sled's own: the format marker, the lock, and the record of the last commit.
//!
//! sled answers damage by silently dropping what follows it, and writes as soon as it opens. So a
//! database is compared with a commit number kept outside sled, and a small one is first opened as a copy.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::error::{Fault, StoreError};

/// Format 1 is this one without owners, replicas, spot checks and quarantine.
const FORMAT: u32 = 2;
const FORMAT_PREFIX: &str = "leapcount database ";
const FORMAT_FILE: &str = "FORMAT";
const NEW_FORMAT_FILE: &str = "FORMAT.new";
const LOCK_FILE: &str = "lock";
const COMMIT_FILE: &str = "commit";
const ADDRESS_FILE: &str = "address";
const SLED_FOLDER: &str = "sled";
const TRIAL_FOLDER: &str = "trial";
const LARGEST_TRIAL_BYTES: u64 = 128 << 20;
/// A killed process takes a moment to let go, and a reader a moment to copy.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// A database's folder, locked for as long as this lives.
pub(crate) struct Folder {
    pub(crate) path: PathBuf,
    _lock: Option<File>,
}

impl Folder {
    /// Makes the database if the folder is new or empty.
    pub(crate) fn for_writing(path: &Path) -> Result<Self, StoreError> {
        let io = |cause| Fault::Io(cause).at(path);
        is_database(path)?;
        fs::create_dir_all(path).map_err(io)?;
        let lock = File::options().create(true).append(true).open(path.join(LOCK_FILE)).map_err(io)?;
        wait_for_lock(path, LOCK_PATIENCE, || lock.try_lock())?;
        let folder = Self { path: path.into(), _lock: Some(lock) };
        if !is_database(path)? {
            folder.write_format().map_err(io)?;
        }
        Ok(folder)
    }

    pub(crate) fn for_reading(path: &Path) -> Result<Self, StoreError> {
        require_database(path)?;
        let lock =
            absent_as_none(File::open(path.join(LOCK_FILE))).map_err(|cause| Fault::Io(cause).at(path))?;
        if let Some(lock) = &lock {
            wait_for_lock(path, Duration::ZERO, || lock.try_lock_shared())?;
        }
        Ok(Self { path: path.into(), _lock: lock })
    }

    /// Keeps older programs away from what this one will write.
    pub(crate) fn write_format(&self) -> io::Result<()> {
        let mut file = File::create(self.path.join(NEW_FORMAT_FILE))?;
        file.write_all(format!("{FORMAT_PREFIX}{FORMAT}\n").as_bytes())?;
        file.sync_all()?;
        fs::rename(self.path.join(NEW_FORMAT_FILE), self.path.join(FORMAT_FILE))?;
        sync_folder(&self.path)?;
        sync_folder(&self.path.join(".."))
    }

    pub(crate) fn sled_path(&self) -> PathBuf {
        self.path.join(SLED_FOLDER)
    }

    /// A copy for a writer to check first, unless making one would hold up the start.
    pub(crate) fn trial_copy(&self) -> io::Result<Option<tempfile::TempDir>> {
        absent_as_none(fs::remove_dir_all(self.path.join(TRIAL_FOLDER)))?;
        let log = absent_as_none(self.sled_path().join("db").metadata())?;
        if log.is_some_and(|log| log.len() > LARGEST_TRIAL_BYTES) {
            return Ok(None);
        }
        let trial = tempfile::Builder::new().prefix(TRIAL_FOLDER).rand_bytes(0).tempdir_in(&self.path)?;
        self.copy_sled_to(trial.path()).map(|()| Some(trial))
    }

    pub(crate) fn copy_sled_to(&self, target: &Path) -> io::Result<()> {
        if self.sled_path().exists() { copy_folder(&self.sled_path(), target) } else { Ok(()) }
    }

    /// At most the number of the last commit that reached the disk.
    pub(crate) fn last_commit(&self) -> io::Result<u64> {
        let bytes = absent_as_none(fs::read(self.path.join(COMMIT_FILE)))?.unwrap_or_default();
        Ok(String::from_utf8_lossy(&bytes).trim().parse().unwrap_or(0))
    }

    pub(crate) fn commit_log(&self) -> io::Result<CommitLog> {
        File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(self.path.join(COMMIT_FILE))
            .map(CommitLog)
    }

    /// Tells readers of this folder where to ask instead.
    pub(crate) fn publish_address(&self, address: &str) -> io::Result<()> {
        fs::write(self.path.join(ADDRESS_FILE), address)
    }
}

pub(crate) struct CommitLog(File);

impl CommitLog {
    pub(crate) fn note(&mut self, commit: u64) -> io::Result<()> {
        self.0.rewind()?;
        self.0.write_all(format!("{commit:020}\n").as_bytes())
    }
}

/// Fails unless there is a database that this program can use.
pub(crate) fn require_database(path: &Path) -> Result<(), StoreError> {
    if is_database(path)? { Ok(()) } else { Err(StoreError::Missing(path.into())) }
}

/// False for a place where a database may be made.
fn is_database(path: &Path) -> Result<bool, StoreError> {
    let io = |cause| Fault::Io(cause).at(path);
    if path.is_file() {
        return Err(StoreError::Foreign(path.into()));
    }
    let Some(marker) = absent_as_none(fs::read(path.join(FORMAT_FILE))).map_err(io)? else {
        if path.join(SLED_FOLDER).exists() {
            return Err(Fault::damaged(format!("its {FORMAT_FILE} file is missing")).at(path));
        }
        let mut entries = absent_as_none(fs::read_dir(path)).map_err(io)?.into_iter().flatten().flatten();
        // A fresh volume has a lost+found.
        let is_harmless = |entry: fs::DirEntry| {
            [LOCK_FILE, NEW_FORMAT_FILE, "lost+found"].iter().any(|name| entry.file_name() == *name)
        };
        return if entries.all(is_harmless) { Ok(false) } else { Err(StoreError::Foreign(path.into())) };
    };
    match String::from_utf8_lossy(&marker)
        .strip_prefix(FORMAT_PREFIX)
        .and_then(|rest| rest.trim().parse().ok())
    {
        Some(1..=FORMAT) => Ok(true),
        Some(format) if format > FORMAT => {
            Err(Fault::Newer(format!("format {format}, not {FORMAT}")).at(path))
        }
        _ => Err(Fault::damaged(format!("its {FORMAT_FILE} file is unreadable")).at(path)),
    }
}

fn wait_for_lock(
    path: &Path,
    patience: Duration,
    try_lock: impl Fn() -> Result<(), TryLockError>,
) -> Result<(), StoreError> {
    let began = Instant::now();
    loop {
        match try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(cause)) => return Err(Fault::Io(cause).at(path)),
            Err(TryLockError::WouldBlock) if began.elapsed() >= patience => {
                let address =
                    fs::read_to_string(path.join(ADDRESS_FILE)).ok().filter(|address| !address.is_empty());
                return Err(StoreError::Locked { path: path.into(), address });
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
        }
    }
}

pub(crate) fn copy_folder(source: &Path, target: &Path) -> io::Result<()> {
    fs::create_dir_all(target)?;
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &target.join(entry.file_name()))?;
        } else {
            io::copy(&mut File::open(entry.path())?, &mut File::create(target.join(entry.file_name()))?)?;
        }
    }
    Ok(())
}

/// Makes a folder's list of files durable.
pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

pub(crate) fn absent_as_none<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

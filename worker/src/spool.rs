//! Outcomes wait on disk until the coordinator has them, so that a worker which is stopped during
//! an outage loses no work. Sending one twice is harmless, so one owner's workers may share a folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use leapcount_proto::Token;
use leapcount_proto::wire::ReportRequest;
use leapcount_shared::Report;
use prost::Message;

use crate::folders::{create_private_folder, user_folder};

/// Names the format: one `ReportRequest` message.
const EXTENSION: &str = "outcome1";

/// A folder in which outcomes wait out an outage.
#[derive(Clone)]
pub struct Spool(PathBuf);

impl Spool {
    /// Makes the folder if need be, and checks that it can be written.
    pub fn open(folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        tempfile::tempfile_in(folder)?;
        Ok(Self(folder.into()))
    }

    /// Opens the usual folder for a worker that calls `coordinator` with this token, or without one
    /// as `owner`. It is under `$XDG_STATE_HOME/leapcount`, or else `~/.local/state/leapcount`.
    pub fn open_default(coordinator: &str, token: Option<&Token>, owner: &str) -> io::Result<Self> {
        // An outcome must go to its own coordinator, and never be sent in a second owner's name.
        let key = format!("{coordinator}\n{}", token.map_or(owner.into(), Token::id));
        let name = &blake3::hash(key.as_bytes()).to_hex()[..16];
        let folder = user_folder("XDG_STATE_HOME", ".local/state")?.join(name);
        create_private_folder(&folder)?;
        Self::open(&folder)
    }

    fn path(&self, report: &Report) -> PathBuf {
        self.0.join(format!("{}.{EXTENSION}", report.checksum))
    }

    /// A failure is only logged: the outcome is still sent from memory.
    pub(crate) fn keep(&self, report: &Report) {
        let write = || -> io::Result<File> {
            let mut draft = tempfile::NamedTempFile::new_in(&self.0)?;
            draft.write_all(&ReportRequest::from(report.clone()).encode_to_vec())?;
            draft.as_file().sync_data()?;
            Ok(draft.persist(self.path(report))?)
        };
        if let Err(error) = write() {
            tracing::warn!(
                "cannot keep an outcome in {:?} ({error}); it is lost if this worker stops first",
                self.0
            );
        }
    }

    pub(crate) fn forget(&self, report: &Report) {
        let _never_kept = fs::remove_file(self.path(report));
    }

    /// A file that cannot be read is left alone; its unit is simply done again.
    pub(crate) fn waiting(&self) -> Vec<Report> {
        let paths = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path());
        let read = |path: PathBuf| {
            let report = fs::read(&path)
                .ok()
                .and_then(|bytes| ReportRequest::decode(&bytes[..]).ok()?.try_into().ok());
            if report.is_none() {
                tracing::warn!("{path:?} is not an outcome; delete it");
            }
            report
        };
        paths
            .filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION))
            .filter_map(read)
            .collect()
    }
}

//! The number of the last commit, kept outside sled. A log that has lost its end looks whole
//! without it. The file is not synced, so after a power cut its number may be too low.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;

use super::error::Fault;
use super::files::absent_as_none;

pub(super) const NAME: &str = "commit";

pub(crate) struct CommitFile(File);

impl CommitFile {
    /// A file of format 1 or 2 has no CRC, and a power cut may have left it missing, empty or zeroed.
    pub(super) fn read(folder: &Path, is_of_early_format: bool) -> Result<u64, Fault> {
        let bytes = absent_as_none(fs::read(folder.join(NAME)))?.unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        match text.trim_matches('\0').split_whitespace().collect::<Vec<_>>()[..] {
            [] if is_of_early_format => Some(0),
            [number] if is_of_early_format => number.parse().ok(),
            [number, _] => number.parse().ok().filter(|&commit| line(commit).trim() == text.trim()),
            _ => None,
        }
        .ok_or_else(|| Fault::damaged(format!("its `{NAME}` file is missing or garbled")))
    }

    pub(super) fn create(folder: &Path, commit: u64) -> io::Result<Self> {
        let mut file =
            Self(File::options().create(true).write(true).truncate(false).open(folder.join(NAME))?);
        file.note(commit)?;
        file.0.sync_all().map(|()| file)
    }

    pub(crate) fn note(&mut self, commit: u64) -> io::Result<()> {
        self.0.rewind()?;
        self.0.write_all(line(commit).as_bytes())
    }
}

fn line(commit: u64) -> String {
    format!("{commit:020} {:08x}\n", crc32fast::hash(&commit.to_le_bytes()))
}

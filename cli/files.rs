//! Reading the files that the user names, and writing them whole.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use leapcount_shared::formats::MAX_FILE_BYTES;
use tempfile::NamedTempFile;

use crate::failure::{Done, Failure};

pub(crate) fn in_file(path: &Path, error: impl Display) -> Failure {
    Failure::BadInput(format!("{}: {error}", path.display()))
}

fn unreadable(path: &Path, error: &std::io::Error) -> Failure {
    in_file(path, format_args!("it cannot be read ({error}); check the file's name"))
}

/// `-` is standard input.
pub(crate) fn open(path: &Path) -> Done<Box<dyn BufRead>> {
    if path == Path::new("-") {
        return Ok(Box::new(std::io::stdin().lock()));
    }
    Ok(Box::new(BufReader::new(File::open(path).map_err(|error| unreadable(path, &error))?)))
}

/// Stops one byte past the limit, which is enough for a reader to refuse the file.
pub(crate) fn read_bytes(path: &Path) -> Done<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

/// A file that takes its name only once it is whole, so that an earlier one is never half replaced.
pub(crate) struct Draft<'a> {
    pub(crate) file: NamedTempFile,
    path: &'a Path,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(path: &'a Path) -> Done<Self> {
        let file = tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path));
        Ok(Self { file: file.map_err(|error| unwritable(path, &error))?, path })
    }

    /// Only its owner may read it.
    pub(crate) fn private(path: &'a Path) -> Done<Self> {
        Ok(Self {
            file: NamedTempFile::new_in(folder_of(path)).map_err(|error| unwritable(path, &error))?,
            path,
        })
    }

    pub(crate) fn finish_with(mut self, bytes: &[u8]) -> Done {
        std::io::Write::write_all(&mut self.file, bytes).map_err(|error| unwritable(self.path, &error))?;
        self.finish()
    }

    pub(crate) fn finish(self) -> Done {
        self.file.as_file().sync_all().map_err(|error| unwritable(self.path, &error))?;
        self.file.persist(self.path).map(drop).map_err(|error| unwritable(self.path, &error.error))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn unwritable(path: &Path, error: &std::io::Error) -> Failure {
    Failure::BadInput(format!("cannot write {path:?} ({error}); give another --out"))
}

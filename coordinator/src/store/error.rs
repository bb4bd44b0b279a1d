//! Why a database cannot be used. Each message names the cause and the remedy.

use std::io;
use std::io::ErrorKind::{InvalidData, InvalidInput, Other, UnexpectedEof};
use std::path::PathBuf;

/// Why a database cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// Another process holds it.
    #[error(
        "the database {path:?} is in use by another leapcount process; stop that one, or give another --db"
    )]
    Locked {
        /// Its folder.
        path: PathBuf,
        /// Where the coordinator that holds it listens.
        address: Option<String>,
    },
    /// The folder is absent or empty.
    #[error("there is no database at {0:?}; check --db, or start a job with `leapcount run`")]
    Missing(PathBuf),
    /// The path holds something else.
    #[error("{0:?} is not a leapcount database; give --db a new or empty folder")]
    Foreign(PathBuf),
    /// A later release wrote it.
    #[error(
        "the database {path:?} is newer than this program ({reason}); upgrade leapcount. Nothing was changed"
    )]
    Newer {
        /// Its folder.
        path: PathBuf,
        /// What this program does not know.
        reason: String,
    },
    /// It fails its checks.
    #[error(
        "the database {path:?} is damaged: {reason}. `leapcount salvage` saves all that can still be \
         read of it, and `leapcount restore` brings back a backup"
    )]
    Damaged {
        /// Its folder.
        path: PathBuf,
        /// The first fault that was found.
        reason: String,
    },
    /// Its files cannot be read or written.
    #[error(
        "cannot use the database {path:?}: {cause}; check the disk's free space and the folder's permissions, then start again"
    )]
    Io {
        /// Its folder.
        path: PathBuf,
        /// The system's error.
        cause: io::Error,
    },
}

/// A [`StoreError`] that does not yet know its database.
#[derive(Debug)]
pub(crate) enum Fault {
    Newer(String),
    Damaged(String),
    Io(io::Error),
}

impl Fault {
    pub(crate) fn damaged(reason: impl ToString) -> Self {
        Self::Damaged(reason.to_string())
    }

    pub(crate) fn at(self, path: impl Into<PathBuf>) -> StoreError {
        let path = path.into();
        match self {
            Self::Newer(reason) => StoreError::Newer { path, reason },
            Self::Damaged(reason) => StoreError::Damaged { path, reason },
            Self::Io(cause) => StoreError::Io { path, cause },
        }
    }
}

impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause)
    }
}

impl From<sled::Error> for Fault {
    fn from(error: sled::Error) -> Self {
        match error {
            sled::Error::Io(cause) => match system_error(cause) {
                // sled reports unreadable files as I/O errors too.
                cause if matches!(cause.kind(), InvalidData | InvalidInput | UnexpectedEof | Other) => {
                    Self::damaged(cause)
                }
                cause => Self::Io(cause),
            },
            sled::Error::Corruption { .. } => Self::damaged("its files fail their checksums"),
            other => Self::damaged(other),
        }
    }
}

/// sled copies an error by writing it out, as `Os { code: 28, kind: StorageFull, … }`.
fn system_error(cause: io::Error) -> io::Error {
    let code = |text: String| text.split_once("Os { code: ")?.1.split_once(',')?.0.parse().ok();
    code(cause.to_string()).map_or(cause, io::Error::from_raw_os_error)
}

impl From<prost::DecodeError> for Fault {
    fn from(error: prost::DecodeError) -> Self {
        Self::damaged(error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_system_error_that_sled_has_copied_is_told_in_plain_words() {
        let full = || io::Error::from_raw_os_error(28);
        let told = Fault::from(sled::Error::Io(full()).clone().clone()).at("db").to_string();
        assert_eq!(told, Fault::Io(full()).at("db").to_string());
    }
}

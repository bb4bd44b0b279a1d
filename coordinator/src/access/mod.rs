//! A database's tokens and its certificate. They are plain files in its `access` folder, so a
//! command can change them whether or not a coordinator runs, and a change holds at once.

mod certificate;
mod gate;
mod tokens;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use leapcount_proto::Fingerprint;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::gate::{Caller, Gate};
pub use self::tokens::{Grant, Revocation, TokenEntry};
use crate::StoreError;
use crate::store::{Fault, absent_as_none, require_database, sync_folder};

const ACCESS_FOLDER: &str = "access";
const ENTRANCE_FILE: &str = "entrance.json";

/// A database's tokens and its certificate.
#[derive(Clone, Debug)]
pub struct Access {
    db: PathBuf,
}

/// How other machines reach the coordinator that last held the database.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrance {
    /// The address in join commands.
    pub url: String,
    fingerprint: Option<[u8; 16]>,
}

impl Access {
    /// Fails unless the folder holds a database.
    pub fn of(db: &Path) -> Result<Self, StoreError> {
        require_database(db).map(|()| Self { db: db.into() })
    }

    /// Records where the coordinator listens, and the certificate that new tokens are to name.
    pub fn publish_entrance(&self, url: String, fingerprint: Option<Fingerprint>) -> Result<(), StoreError> {
        self.write_json(ENTRANCE_FILE, &Entrance { url, fingerprint: fingerprint.map(|print| print.0) })
    }

    /// `None` until a coordinator has served the database.
    pub fn entrance(&self) -> Result<Option<Entrance>, StoreError> {
        self.read_json(ENTRANCE_FILE)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.db.join(ACCESS_FOLDER).join(name)
    }

    fn fault(&self, cause: io::Error) -> StoreError {
        Fault::Io(cause).at(&self.db)
    }

    fn damaged(&self, name: &str) -> StoreError {
        Fault::damaged(format!("{ACCESS_FOLDER}/{name} cannot be read (deleting that file is enough)"))
            .at(&self.db)
    }

    fn read(&self, name: &str) -> Result<Option<String>, StoreError> {
        absent_as_none(fs::read_to_string(self.path(name))).map_err(|cause| self.fault(cause))
    }

    fn read_json<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, StoreError> {
        self.read(name)?.map(|text| serde_json::from_str(&text).map_err(|_| self.damaged(name))).transpose()
    }

    /// Whole or not at all, and readable by its owner alone.
    fn write(&self, name: &str, text: &str) -> Result<(), StoreError> {
        let path = self.path(name);
        let folder = path.parent().expect("it is inside the database");
        let write = || {
            fs::create_dir_all(folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(text.as_bytes())?;
            draft.as_file().sync_all()?;
            draft.persist(&path)?;
            folder.ancestors().take_while(|folder| folder.starts_with(&self.db)).try_for_each(sync_folder)
        };
        write().map_err(|cause| self.fault(cause))
    }

    fn write_json(&self, name: &str, value: &impl Serialize) -> Result<(), StoreError> {
        self.write(name, &serde_json::to_string(value).expect("it has only string keys"))
    }
}

//! Reads status, samples and ledgers, from a running coordinator or from a stopped database.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use leapcount_proto::{CallError, Client, Credentials};
use leapcount_shared::{JobId, Overview, Sample};

use super::error::AdminError;
use super::remote::Remote;
use crate::store::Folder;
use crate::transfer::Contents;
use crate::{Access, Books, StoreError, TransferError};

/// How long a coordinator that holds a database may take to start listening.
const STARTUP_PATIENCE: Duration = Duration::from_secs(15);
const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// A database's status at one moment, and the way to its samples and its ledger.
pub struct Reading {
    overview: Overview,
    source: Source,
}

enum Source {
    Live(Remote),
    /// With the last commit from before it was read.
    Stopped(Box<Books>, Option<u64>),
}

/// Why one try at reading a folder failed.
enum Setback {
    /// Its coordinator may be starting or stopping.
    Passing(AdminError),
    Lasting(AdminError),
}

impl<Error: Into<AdminError>> From<Error> for Setback {
    fn from(error: Error) -> Self {
        match error.into() {
            error @ (AdminError::Store(StoreError::Locked { .. })
            | AdminError::Call(CallError::NoAnswer { .. })) => Self::Passing(error),
            error => Self::Lasting(error),
        }
    }
}

impl Reading {
    pub(super) async fn of_coordinator(remote: Remote) -> Result<Self, AdminError> {
        let overview = remote.checked(remote.client.overview().await)?;
        Ok(Self { overview, source: Source::Live(remote) })
    }

    pub(super) async fn of_folder(folder: &Path) -> Result<Self, AdminError> {
        let began = Instant::now();
        loop {
            match Self::try_folder(folder).await {
                Ok(reading) => return Ok(reading),
                Err(Setback::Passing(_)) if began.elapsed() <= STARTUP_PATIENCE => {}
                Err(Setback::Passing(error) | Setback::Lasting(error)) => return Err(error),
            }
            tokio::time::sleep(RETRY_PAUSE).await;
        }
    }

    async fn try_folder(folder: &Path) -> Result<Self, Setback> {
        let commit = last_commit(folder);
        let address = match Books::inspect(folder) {
            Ok(mut books) => {
                return Ok(Self {
                    overview: books.overview()?,
                    source: Source::Stopped(books.into(), commit),
                });
            }
            Err(StoreError::Locked { address: Some(address), .. }) => address,
            Err(error) => return Err(error.into()),
        };
        let access = Access::of(folder)?;
        let entrance = access.entrance().ok().flatten();
        let needs_token =
            address.starts_with("https") || entrance.is_some_and(|entrance| entrance.needs_token());
        let token = if needs_token { access.operator_token()? } else { None };
        // A coordinator publishes its address a moment before it writes its entrance and its tokens.
        let is_starting = token.is_none();
        let client = Client::direct(&address, Credentials { token, ..Credentials::default() })?;
        let reading = Self::of_coordinator(Remote { client, address }).await;
        reading.map_err(if is_starting { Setback::Passing } else { Setback::from })
    }

    pub(super) fn into_remote(self) -> Option<Remote> {
        if let Source::Live(remote) = self.source { Some(remote) } else { None }
    }

    /// The jobs, workers and owners, as they stood when this was read.
    pub fn overview(&self) -> &Overview {
        &self.overview
    }

    /// Whether a coordinator is running.
    pub fn is_live(&self) -> bool {
        matches!(self.source, Source::Live(_))
    }

    /// Whether this is of a database that no coordinator has run since, so that reading it again
    /// would give the same.
    pub fn is_still_true(&self) -> bool {
        let Source::Stopped(books, commit) = &self.source else { return false };
        last_commit(books.path()).is_some_and(|now| Some(now) == *commit)
    }

    /// Up to `limit` of the solutions that a job keeps.
    pub async fn samples(&self, job: JobId, limit: u32) -> Result<Vec<Sample>, AdminError> {
        match &self.source {
            Source::Live(remote) => Ok(remote.checked(remote.client.samples(job, limit).await)?),
            Source::Stopped(books, _) => Ok(books.samples(job, 0, limit as usize)?),
        }
    }

    /// Writes the ledger of one job, or of all.
    pub async fn export(&mut self, only: Option<JobId>, out: impl Write) -> Result<(), AdminError> {
        self.write(Contents::Ledger(only), out).await
    }

    /// Writes everything that a coordinator needs, for [`restore`](crate::restore). That includes the
    /// certificate's key and the operator's token, unless it comes from a coordinator that lets anyone in.
    pub async fn backup(&mut self, out: impl Write) -> Result<(), AdminError> {
        self.write(Contents::Backup { has_secrets: true }, out).await
    }

    async fn write(&mut self, contents: Contents, mut out: impl Write) -> Result<(), AdminError> {
        match &mut self.source {
            Source::Live(remote) => {
                let mut pieces = remote.checked(match contents {
                    Contents::Ledger(only) => remote.client.export(only).await,
                    Contents::Backup { .. } => remote.client.backup().await,
                })?;
                while let Some(piece) = remote.checked(pieces.message().await)? {
                    out.write_all(&piece.text).map_err(TransferError::Write)?;
                }
                Ok(())
            }
            Source::Stopped(books, _) => Ok(books.begin_export(contents)?.write(BufWriter::new(out))?),
        }
    }
}

/// `None` if a coordinator holds the folder, or it cannot be read.
fn last_commit(folder: &Path) -> Option<u64> {
    Folder::for_reading(folder).ok()?.last_commit().ok()
}

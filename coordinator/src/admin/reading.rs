//! Reads status, samples and ledgers, from a running coordinator or from a stopped database.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use leapcount_proto::{CallError, Client, Credentials};
use leapcount_shared::{JobId, Overview, Sample};

use super::error::AdminError;
use super::remote::Remote;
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
    Stopped(Box<Books>),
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
        let address = match Books::inspect(folder) {
            Ok(mut books) => {
                return Ok(Self { overview: books.overview()?, source: Source::Stopped(books.into()) });
            }
            Err(StoreError::Locked { address: Some(address), .. }) => address,
            Err(error) => return Err(error.into()),
        };
        let needs_token = address.starts_with("https");
        let token = if needs_token { Access::of(folder)?.operator_token()? } else { None };
        // A coordinator publishes its address a moment before it writes the operator's token.
        let is_starting = needs_token && token.is_none();
        let client = Client::new(&address, Credentials { token, ..Credentials::default() })?;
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

    /// Up to `limit` of the solutions that a job keeps.
    pub async fn samples(&self, job: JobId, limit: u32) -> Result<Vec<Sample>, AdminError> {
        match &self.source {
            Source::Live(remote) => Ok(remote.checked(remote.client.samples(job, limit).await)?),
            Source::Stopped(books) => Ok(books.samples(job, 0, limit as usize)?),
        }
    }

    /// Writes the ledger of one job, or of all.
    pub async fn export(&mut self, only: Option<JobId>, mut out: impl Write) -> Result<(), AdminError> {
        match &mut self.source {
            Source::Live(remote) => {
                let mut pieces = remote.checked(remote.client.export(only).await)?;
                while let Some(piece) = remote.checked(pieces.message().await)? {
                    out.write_all(&piece.text).map_err(TransferError::Write)?;
                }
                Ok(())
            }
            Source::Stopped(books) => Ok(books.export(only, BufWriter::new(out))?),
        }
    }
}

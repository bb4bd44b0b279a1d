//! An operator's work on a database, whether through its coordinator or on its files.

mod error;
mod reading;
mod remote;

use std::path::{Path, PathBuf};

use leapcount_proto::{Client, Token, wire};
use leapcount_shared::{JobId, JobState};

pub use self::error::AdminError;
pub use self::reading::Reading;
use self::remote::Remote;
use crate::access::{Access, Grant, Revocation, TokenEntry};
use crate::scheduler::Scheduler;
use crate::{Books, Refusal, Settings};

/// Reads and manages a database's jobs and tokens.
#[derive(Clone, Debug)]
pub struct Admin(Route);

#[derive(Clone, Debug)]
enum Route {
    Folder(PathBuf),
    Coordinator(Remote),
}

impl Admin {
    /// For the database in this folder, whether or not a coordinator holds it.
    pub fn of_database(folder: impl Into<PathBuf>) -> Self {
        Self(Route::Folder(folder.into()))
    }

    /// For the coordinator that `client` calls. `address` names it in errors.
    pub fn of_coordinator(client: Client, address: impl Into<String>) -> Self {
        Self(Route::Coordinator(Remote { client, address: address.into() }))
    }

    /// The jobs as they stand now. A folder that a coordinator holds is read through that
    /// coordinator, which gets some seconds to start listening.
    pub async fn read(&self) -> Result<Reading, AdminError> {
        match &self.0 {
            Route::Folder(folder) => Reading::of_folder(folder).await,
            Route::Coordinator(remote) => Reading::of_coordinator(remote.clone()).await,
        }
    }

    /// Pauses, resumes or cancels a job.
    pub async fn control(&self, id: JobId, state: JobState) -> Result<(), AdminError> {
        match self.place_of_jobs().await? {
            Route::Folder(folder) => change_stopped(&folder, |scheduler| scheduler.control(id, state)),
            Route::Coordinator(remote) => Ok(remote.checked(remote.client.control(id, state).await)?),
        }
    }

    /// Changes a job's share of the workers' time.
    pub async fn set_weight(&self, id: JobId, weight: u32) -> Result<(), AdminError> {
        match self.place_of_jobs().await? {
            Route::Folder(folder) => change_stopped(&folder, |scheduler| scheduler.set_weight(id, weight)),
            Route::Coordinator(remote) => Ok(remote.checked(remote.client.set_weight(id, weight).await)?),
        }
    }

    /// The coordinator, if one runs. Reading a folder first also shows that it is a sound database.
    async fn place_of_jobs(&self) -> Result<Route, AdminError> {
        Ok(match &self.0 {
            Route::Folder(folder) if let Some(remote) = Reading::of_folder(folder).await?.into_remote() => {
                Route::Coordinator(remote)
            }
            route => route.clone(),
        })
    }

    /// Returns the new token, and the URL at which it lets a machine in.
    pub async fn create_token(&self, grant: Grant) -> Result<(Token, String), AdminError> {
        match &self.0 {
            Route::Folder(folder) => {
                let access = Access::of(folder)?;
                let entrance = access.entrance()?.ok_or_else(|| AdminError::NeverServed(folder.clone()))?;
                Ok((access.create_token(&grant)?, entrance.url))
            }
            Route::Coordinator(remote) => {
                let request = wire::CreateTokenRequest { owner: grant.owner, is_operator: grant.is_operator };
                let reply = remote.checked(remote.client.create_token(request).await)?;
                Ok((reply.token.parse()?, reply.url))
            }
        }
    }

    /// The hash that join lines carry, if the coordinator offers programs.
    #[doc(hidden)]
    pub async fn script_hash(&self) -> Result<Option<String>, AdminError> {
        match &self.0 {
            Route::Folder(folder) => Ok(Access::of(folder)?.script_hash()?),
            Route::Coordinator(remote) => Ok(remote.checked(remote.client.script_hash().await)?),
        }
    }

    /// The tokens that are valid, in order of owner.
    pub async fn tokens(&self) -> Result<Vec<TokenEntry>, AdminError> {
        match &self.0 {
            Route::Folder(folder) => Ok(Access::of(folder)?.tokens()?),
            Route::Coordinator(remote) => Ok(entries(remote.checked(remote.client.list_tokens().await)?)),
        }
    }

    /// Returns the tokens that it revoked, which may be none.
    pub async fn revoke(&self, which: Revocation) -> Result<Vec<TokenEntry>, AdminError> {
        match &self.0 {
            Route::Folder(folder) => Ok(Access::of(folder)?.revoke(&which)?),
            Route::Coordinator(remote) => {
                let request = match which {
                    Revocation::Id(id) => wire::RevokeTokensRequest { id: Some(id), owner: None },
                    Revocation::Owner(owner) => wire::RevokeTokensRequest { id: None, owner: Some(owner) },
                };
                Ok(entries(remote.checked(remote.client.revoke_tokens(request).await)?))
            }
        }
    }
}

fn change_stopped(
    folder: &Path,
    change: impl FnOnce(&mut Scheduler) -> Result<(), Refusal>,
) -> Result<(), AdminError> {
    let mut books = Books::open(folder, Settings::default())?;
    change(&mut books.scheduler)?;
    Ok(books.commit()?)
}

fn entries(list: wire::TokenList) -> Vec<TokenEntry> {
    let entry = |wire::token_list::Entry { id, owner, is_operator }| TokenEntry {
        id,
        grant: Grant { owner, is_operator },
    };
    list.tokens.into_iter().map(entry).collect()
}

//! Why an operator's request failed.

use std::path::PathBuf;

use leapcount_proto::{BadAddress, BadToken, CallError};

use crate::{Refusal, StoreError, TransferError};

/// Why a request of an [`Admin`](crate::Admin) failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AdminError {
    /// The database's files cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The call to the coordinator failed.
    #[error(transparent)]
    Call(#[from] CallError),
    /// The database has no such job.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The ledger cannot be written.
    #[error(transparent)]
    Transfer(#[from] TransferError),
    /// The address that the database gives for its coordinator cannot be used.
    #[error(transparent)]
    BadAddress(#[from] BadAddress),
    /// The coordinator sent something else for a token.
    #[error(transparent)]
    BadToken(#[from] BadToken),
    /// No coordinator has served the database in this folder, so a token would lead nowhere.
    #[error("{0:?} has no address yet; start its coordinator once")]
    NeverServed(PathBuf),
}

//! Why a ledger or a backup cannot be written or read.

use leapcount_ledger::LedgerError;

use crate::{Refusal, StoreError};

/// Why a ledger cannot be exported or imported.
#[derive(Debug, thiserror::Error)]
pub enum TransferError {
    /// There is no such job, or the folder to import into is not empty.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The database cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The ledger cannot be read, or fails its checks.
    #[error(transparent)]
    Ledger(#[from] LedgerError),
    /// Too many exports are being read.
    #[error("two such files are being downloaded; try again when one is done")]
    Busy,
    /// The ledger cannot be written.
    #[error("cannot write the ledger ({0}); check the disk's free space and the folder's permissions")]
    Write(#[from] std::io::Error),
}

//! Makes a database from a ledger.

use std::io::BufRead;
use std::path::Path;

use leapcount_engine::Crew;
use leapcount_ledger::Verified;

use super::TransferError;
use super::backup::is_backup;
use super::building::{make_database, store_ledger};
use crate::refusal::Refusal;

/// Makes a database at `path` from a ledger, if the whole ledger passes its checks. The jobs are
/// numbered afresh from 1.
pub fn import(mut ledger: impl BufRead, path: &Path, crew: Crew<'_>) -> Result<Verified, TransferError> {
    if is_backup(&mut ledger) {
        return Err(Refusal("that is a backup, and not a ledger; use `leapcount restore`".into()).into());
    }
    make_database(path, |books| store_ledger(ledger, books, crew))
}

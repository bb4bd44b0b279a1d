//! Released items that speak of a job's status without its summary, which is enough for the first
//! four methods.

use std::io::{self, BufRead, Write};

use leapcount_methods::Crew;
use leapcount_shared::JobStatus;

use crate::{Entry, LedgerError, LedgerWriter, Recompute, Seen, ValidLedger, verify_ledger};

/// A [`ValidLedger`] without the summaries.
#[derive(Clone, Debug, Default)]
pub struct Verified {
    /// Each with the totals and the root that its units give.
    pub jobs: Vec<JobStatus>,
    /// How many units were run again.
    pub units_recomputed: u64,
}

impl From<ValidLedger> for Verified {
    fn from(ValidLedger { jobs, units_recomputed }: ValidLedger) -> Self {
        Self { jobs: jobs.into_iter().map(|job| job.status).collect(), units_recomputed }
    }
}

/// Like [`verify_ledger`]. Each finished unit is run again with probability `recompute`.
pub fn verify(
    input: impl BufRead,
    recompute: f64,
    crew: Crew<'_>,
    see: impl FnMut(Seen<'_>),
) -> Result<Verified, LedgerError> {
    verify_ledger(input, Recompute::share(recompute), crew, see).map(Verified::from)
}

impl<W: Write> LedgerWriter<W> {
    /// Like [`Self::write_job`].
    pub fn job<Error: From<io::Error>>(
        &mut self,
        status: &JobStatus,
        max_samples: u32,
        entries: impl Iterator<Item = Result<Entry, Error>>,
    ) -> Result<(), Error> {
        self.write_job(&status.clone().into(), max_samples, entries)
    }
}

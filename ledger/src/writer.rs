//! Writes a ledger, one line at a time.

use std::io::{self, Write};

use leapcount_shared::{Author, JobStatus, Quarantine};

use crate::lines::{Entry, FORMAT, JobLine, Line, claims};

pub struct LedgerWriter<W> {
    out: W,
    hasher: blake3::Hasher,
}

impl<W: Write> LedgerWriter<W> {
    pub fn new(out: W, quarantined: &[Quarantine]) -> io::Result<Self> {
        let mut writer = Self { out, hasher: blake3::Hasher::new() };
        writer.line(&Line::LeapcountLedger(FORMAT))?;
        for Quarantine { author: Author { owner, worker }, reason } in quarantined.iter().cloned() {
            writer.line(&Line::Quarantine { owner, worker, reason })?;
        }
        Ok(writer)
    }

    /// `entries` are all of the job's units, in key order.
    pub fn job<Error: From<io::Error>>(
        &mut self,
        status: &JobStatus,
        max_samples: u32,
        entries: impl Iterator<Item = Result<Entry, Error>>,
    ) -> Result<(), Error> {
        let JobStatus { id, state, weight, replicas, .. } = *status;
        self.line(&Line::Job(JobLine {
            id,
            state,
            weight,
            max_samples,
            replicas,
            text: status.job.text().into(),
        }))?;
        for entry in entries {
            self.line(&Line::Unit(entry?.into()))?;
        }
        Ok(self.line(&Line::Totals(claims(&status.totals, status.units_done, status.root)))?)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.line(&Line::End(self.hasher.finalize().to_string()))?;
        self.out.flush()
    }

    fn line(&mut self, line: &Line) -> io::Result<()> {
        let mut bytes = serde_json::to_vec(line)?;
        bytes.push(b'\n');
        self.hasher.update(&bytes);
        self.out.write_all(&bytes)
    }
}

//! Checks a ledger from the file alone, in memory that does not grow with it.

use std::io::BufRead;
use std::sync::Arc;

use leapcount_methods::{Crew, Method, RunError, prepare};
use leapcount_shared::{
    Attempt, Author, Job, JobId, JobOverview, JobState, JobStatus, Outcome, Quarantine, Receipt, Submission,
    Unit,
};

use crate::lines::{Entry, JobLine, Line, claims};
use crate::reader::{LedgerError, Reader};
use crate::{Recompute, RootBuilder, Tally, Tiling};

/// Units wait to be recomputed in groups of this many for each thread.
const GROUP_PER_THREAD: usize = 16;
/// Both are more than a coordinator writes, and little enough for it to import.
const MAX_REASON_BYTES: usize = 2000;
const MAX_OUTCOMES: usize = 12;

/// Something that has been read, and has passed the checks that can be made so far.
pub enum Seen<'a> {
    /// A worker in quarantine.
    Quarantine(&'a Quarantine),
    /// A job, whose units follow.
    Job(JobId, &'a Submission, JobState),
    /// A unit of the last job.
    Unit(&'a Entry),
}

/// What a ledger that passed every check holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ValidLedger {
    /// Each with the totals and the root that its units give.
    pub jobs: Vec<JobOverview>,
    /// How many units were run again.
    pub units_recomputed: u64,
}

/// Checks a ledger. `see` is shown each part once it has been read.
///
/// The units to run again are drawn here, so that whoever wrote the ledger cannot know them.
pub fn verify_ledger(
    input: impl BufRead,
    recompute: Recompute,
    crew: Crew<'_>,
    mut see: impl FnMut(Seen<'_>),
) -> Result<ValidLedger, LedgerError> {
    let mut verifier =
        Verifier { reader: Reader::new(input)?, recompute, crew, verified: ValidLedger::default() };
    while let Some(line) = verifier.reader.next()? {
        match line {
            Line::Job(job) => verifier.job(job, &mut see)?,
            Line::Quarantine { owner, worker, reason } => {
                let quarantine = Quarantine { author: Author { owner, worker }, reason };
                if !has_short_names(&quarantine.author) || quarantine.reason.len() > MAX_REASON_BYTES {
                    return Err(verifier.reader.invalid("a name or a reason is too long"));
                }
                see(Seen::Quarantine(&quarantine));
            }
            _ => return Err(verifier.reader.invalid("a job should begin here")),
        }
    }
    Ok(verifier.verified)
}

struct Verifier<'a, R> {
    reader: Reader<R>,
    recompute: Recompute,
    crew: Crew<'a>,
    verified: ValidLedger,
}

/// A unit to run again, with its checksum and its line.
type Recheck = (Unit, (blake3::Hash, u64));

impl<R: BufRead> Verifier<'_, R> {
    fn job(&mut self, line: JobLine, see: &mut impl FnMut(Seen<'_>)) -> Result<(), LedgerError> {
        let JobLine { id, state, weight, max_samples, replicas, versions, text } = line;
        let job = Job::parse(text).map_err(|error| self.reader.invalid(error))?;
        let method = prepare(&job).map_err(|error| self.reader.invalid(error))?;
        let submission = Submission { job, weight, max_samples, replicas };
        submission.check().map_err(|error| self.reader.invalid(error))?;
        see(Seen::Job(id, &submission, state));
        let job = &submission.job;
        let (mut tiling, mut root) = (Tiling::new(job), RootBuilder::new(job));
        let mut tally = Tally::new(method.as_ref());
        let (mut units_waiting, mut units_unsettled, mut samples_kept) = (0, 0, 0);
        let mut rechecks = Vec::new();
        let claimed = loop {
            let entry = match self.reader.next()? {
                _ if self.crew.is_cancelled() => return Err(LedgerError::Cancelled),
                Some(Line::Unit(line)) => {
                    line.into_entry().ok_or_else(|| self.reader.invalid("a count or a hash is malformed"))?
                }
                Some(Line::Totals(claimed)) => break claimed,
                _ => return Err(self.reader.invalid(format!("job {id} has no totals"))),
            };
            let (history, unit) = (&entry.history, &entry.history.unit);
            check_entry(job, method.as_ref(), &entry)
                .map_err(|fault| self.reader.invalid(format!("unit {} {fault}", unit.key)))?;
            tiling.add(unit, history.finding()).map_err(|error| self.reader.invalid(error))?;
            tally.add(history);
            if let Some(Attempt { checksum, .. }) = history.counted() {
                root.add(&unit.key, *checksum);
                units_unsettled += u64::from(!history.is_settled(replicas));
                rechecks.extend(
                    (fastrand::f64() < self.recompute.share)
                        .then(|| (unit.clone(), (*checksum, self.reader.line))),
                );
            } else {
                units_waiting += 1;
            }
            samples_kept += entry.samples.len() as u64;
            see(Seen::Unit(&entry));
            if rechecks.len() >= GROUP_PER_THREAD * self.crew.threads.get() {
                self.recheck(job, method.as_ref(), std::mem::take(&mut rechecks))?;
            }
        };
        self.recheck(job, method.as_ref(), rechecks)?;
        tiling.finish().map_err(|error| self.reader.invalid(error))?;
        if state == JobState::Done {
            if units_waiting + units_unsettled > 0 {
                return Err(self.reader.invalid(format!("job {id} is not done, as it claims")));
            }
            tally.finish().map_err(|error| self.reader.invalid(error))?;
        }
        let status = tally.status(id, Arc::new(submission.job), state, root.into_root());
        let mut overview = tally.overview(JobStatus {
            weight,
            replicas,
            units_waiting,
            units_unsettled,
            samples_kept,
            ..status
        });
        overview.versions = versions.into_iter().collect();
        let found = claims(&overview);
        if found != claimed {
            return Err(self.reader.invalid(format!(
                "job {id} does not have the totals that it claims; its units give {found}"
            )));
        }
        self.verified.jobs.push(overview);
        Ok(())
    }

    fn recheck(&mut self, job: &Job, method: &dyn Method, rechecks: Vec<Recheck>) -> Result<(), LedgerError> {
        self.verified.units_recomputed += rechecks.len() as u64;
        let crew = self.crew;
        let results = self.recompute.run(method, rechecks, crew, |unit, (checksum, line), ran| match ran {
            Err(RunError::Cancelled) => Err(LedgerError::Cancelled),
            Ok(outcome) if outcome.receipt().checksum(job, unit) == checksum => Ok(()),
            _ => Err(LedgerError::Invalid {
                line,
                fault: format!("unit {} gives another outcome when it is run again", unit.key),
            }),
        });
        results.into_iter().collect::<Result<(), _>>()?;
        if crew.is_cancelled() { Err(LedgerError::Cancelled) } else { Ok(()) }
    }
}

fn has_short_names(Author { owner, worker }: &Author) -> bool {
    owner.len().max(worker.len()) <= Author::MAX_NAME_BYTES
}

fn check_entry(job: &Job, method: &dyn Method, Entry { history, samples }: &Entry) -> Result<(), String> {
    let Some(Attempt { receipt, .. }) = history.counted() else {
        return if samples.is_empty() { Ok(()) } else { Err("has a kept solution but no outcome".into()) };
    };
    let unit = &history.unit;
    if !history.passes_checksums(job) {
        return Err("fails its checksum".into());
    }
    if history.attempts.len() > MAX_OUTCOMES
        || !history.attempts.iter().all(|attempt| has_short_names(&attempt.author))
    {
        return Err("has too many outcomes, or too long a name".into());
    }
    // Past a job's cap, only the samples' hashes are kept.
    if samples.is_empty() && !receipt.sample_hashes.is_empty() {
        return Ok(());
    }
    if !samples.iter().map(|sample| Receipt::hash_sample(sample)).eq(receipt.sample_hashes.iter().copied()) {
        return Err("has a kept solution that is not its own".into());
    }
    let outcome = Outcome { finding: receipt.finding.clone(), samples: samples.clone() };
    method.check(unit, &outcome).map_err(|rejection| format!("is impossible: {rejection}"))
}

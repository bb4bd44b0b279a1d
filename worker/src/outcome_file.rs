//! The outcomes in a file that may be damaged. A damaged line costs that line only.

use std::collections::HashSet;
use std::io::BufRead;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use leapcount_engine::{Crew, Method, prepare};
use leapcount_methods::{Gaps, Redone};
use leapcount_shared::{Author, Bundle, Job, Report, Unit};

use crate::bundle_files::{BundleError, read_outcomes};
use crate::runner::report;
use crate::settings::host_name;

/// A file with so many bad lines in a row is of another kind, or cannot be read at all.
const MOST_BAD_LINES_IN_A_ROW: u64 = 10_000;
const MOST_WARNINGS: u64 = 10;

/// What can be read of a file that [`run_bundle`](crate::run_bundle) wrote.
#[derive(Debug, Default)]
pub struct OutcomeFile {
    /// In key order, so that each comes after the one that its unit was split from.
    pub(crate) reports: Vec<Report>,
    pub(crate) damaged_lines: u64,
}

impl OutcomeFile {
    /// Fails only if no line is an outcome. `name` names the file in the log.
    pub fn read(file: impl BufRead, name: &Path) -> Result<Self, BundleError> {
        let (mut read, mut errors, mut in_a_row) = (Self::default(), Vec::new(), 0);
        for line in read_outcomes(file) {
            match line {
                Ok(report) => {
                    read.reports.push(report);
                    in_a_row = 0;
                }
                Err(error) => {
                    errors.extend((read.damaged_lines < MOST_WARNINGS).then_some(error));
                    (read.damaged_lines, in_a_row) = (read.damaged_lines + 1, in_a_row + 1);
                }
            }
            if in_a_row == MOST_BAD_LINES_IN_A_ROW {
                break;
            }
        }
        if read.reports.is_empty() && !errors.is_empty() {
            return Err(errors.remove(0));
        }
        for BundleError(error) in errors {
            let line = error.split(':').next().unwrap_or_default();
            tracing::warn!("{}: {line} is damaged, and is left out", name.display());
        }
        read.sort();
        Ok(read)
    }

    /// Runs the bundle's units again whose lines are lost, where other outcomes follow from them.
    /// It does nothing if the outcomes are of another bundle. It returns false if some outcomes are
    /// still cut off, because the work was cancelled or a unit needs more than `memory`.
    #[must_use]
    pub fn mend(&mut self, Bundle { job, owner, units }: &Bundle, memory: u64, crew: Crew<'_>) -> bool {
        let is_of_job = |report: &Report| report.name.job_hash == *job.hash().as_bytes();
        let is_own = |report: &Report| is_of_job(report) && report.author.owner == *owner;
        let Some(method) = prepare(job).ok().filter(|_| self.reports.iter().any(is_own)) else { return true };
        // No checksum covers the owner, and a garbled one would pass for a second, who confirms the first.
        let strangers = self.reports.extract_if(.., |report| is_of_job(report) && !is_own(report));
        self.damaged_lines += strangers.count() as u64;
        let cancelled = AtomicBool::new(true);
        let crew = if method.needed_bytes() <= memory { crew } else { Crew::alone(&cancelled) };
        let followed = units.iter().filter(|bundled| !bundled.is_copy).map(|bundled| bundled.unit.clone());
        let mut gaps = Gaps::new(method.as_ref(), followed.collect(), crew);
        let copies: HashSet<_> =
            units.iter().filter(|bundled| bundled.is_copy).map(|bundled| &bundled.unit.key).collect();
        let (mut last_finished, mut is_any_cut_off) = (None, false);
        for report in
            self.reports.iter().filter(|report| is_own(report) && !copies.contains(&report.name.key))
        {
            let key = &report.name.key;
            // The way to a unit that is finished would be sought among unrelated ones.
            if last_finished == Some(key) {
                continue;
            }
            let unit = gaps.reach(key);
            is_any_cut_off |= unit.is_none() && crew.is_cancelled();
            if unit.is_some_and(|unit| is_sound(report, job, method.as_ref(), unit)) {
                gaps.finish(key, &report.outcome.finding);
                last_finished = Some(key);
            }
        }
        let author = Author { owner: owner.clone(), worker: host_name() };
        for Redone { unit, outcome, took } in gaps.into_parts().0 {
            tracing::info!("ran unit {} again, since its line is lost and others follow from it", unit.key);
            self.reports.push(report(job, &unit, outcome, took, Report::FROM_BUNDLE, author.clone()));
        }
        self.sort();
        !is_any_cut_off
    }

    fn sort(&mut self) {
        self.reports.sort_by(|a, b| a.name.key.cmp(&b.name.key));
    }
}

pub(crate) fn is_sound(report: &Report, job: &Job, method: &dyn Method, unit: &Unit) -> bool {
    report.outcome.receipt().checksum(job, unit) == report.checksum
        && method.check(unit, &report.outcome).is_ok()
}

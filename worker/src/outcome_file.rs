//! The outcomes in a file that may be damaged. A damaged line costs that line only.

use std::collections::HashSet;
use std::io::BufRead;
use std::path::Path;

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
    /// It does nothing if the outcomes are of another bundle, or a unit needs more than `memory`.
    pub fn mend(&mut self, Bundle { job, owner, units }: &Bundle, memory: u64, crew: Crew<'_>) {
        let is_own =
            |report: &Report| report.name.job_hash == *job.hash().as_bytes() && report.author.owner == *owner;
        let Some(method) = prepare(job).ok().filter(|method| method.needed_bytes() <= memory) else { return };
        let followed = units.iter().filter(|bundled| !bundled.is_copy).map(|bundled| bundled.unit.clone());
        let mut gaps = Gaps::new(method.as_ref(), followed.collect(), crew);
        let copies: HashSet<_> =
            units.iter().filter(|bundled| bundled.is_copy).map(|bundled| &bundled.unit.key).collect();
        for report in
            self.reports.iter().filter(|report| is_own(report) && !copies.contains(&report.name.key))
        {
            if gaps.reach(&report.name.key).is_some_and(|unit| is_sound(report, job, method.as_ref(), unit)) {
                gaps.finish(&report.name.key, &report.outcome.finding);
            }
        }
        let author = Author { owner: owner.clone(), worker: host_name() };
        for Redone { unit, outcome, took } in gaps.into_parts().0 {
            tracing::info!("ran unit {} again, since its line is lost and others follow from it", unit.key);
            self.reports.push(report(job, &unit, outcome, took, Report::FROM_BUNDLE, author.clone()));
        }
        self.sort();
    }

    fn sort(&mut self) {
        self.reports.sort_by(|a, b| a.name.key.cmp(&b.name.key));
    }
}

pub(crate) fn is_sound(report: &Report, job: &Job, method: &dyn Method, unit: &Unit) -> bool {
    report.outcome.receipt().checksum(job, unit) == report.checksum
        && method.check(unit, &report.outcome).is_ok()
}

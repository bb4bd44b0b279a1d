//! Released functions that take totals or a status without summaries, which is enough for the first
//! four methods. Each is a view of the function that renders a summary.

pub(crate) mod json {
    use leapcount_shared::{JobStatus, Puzzle, Status, Totals};
    use serde_json::Value;

    use crate::json::{job_fields, overview, to_value};

    /// The fields of the totals' summary.
    pub fn totals(totals: &Totals, puzzle: &Puzzle) -> Value {
        to_value(totals.summary(puzzle).fields())
    }

    /// The fields of both objects.
    pub fn joined(mut first: Value, second: Value) -> Value {
        if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
            first.extend(second);
        }
        first
    }

    /// Like [`job_fields`].
    pub fn job(status: &JobStatus) -> Value {
        to_value(job_fields(&status.clone().into()))
    }

    /// Like [`overview`].
    pub fn status(status: &Status) -> Value {
        overview(&status.clone().into())
    }
}

pub(crate) mod text {
    pub use leapcount_methods::estimate::{interval, warning};
    use leapcount_shared::{JobStatus, Puzzle, Status, Summary, Totals};

    use crate::text::{estimates, job_blocks, pace, progress_lines, rows};

    /// The words of a summary do not depend on the puzzle. Its fields may name cells, so here they
    /// all name one that any puzzle has.
    fn in_words(totals: &Totals) -> Summary {
        let mut totals = totals.clone();
        if let Totals::Bound(bound) = &mut totals {
            bound.left_out.fill([0, 0]);
        }
        totals.summary(&Puzzle::default())
    }

    /// The rows of the totals' summary.
    pub fn totals(totals: &Totals) -> String {
        rows(&in_words(totals))
    }

    /// The totals in a few words.
    pub fn headline(totals: &Totals) -> String {
        in_words(totals).headline().into()
    }

    /// What the estimates among the jobs say.
    pub fn answer(status: &Status) -> String {
        estimates(&status.clone().into())
    }

    /// Like [`pace`].
    pub fn rate(status: &JobStatus) -> Option<String> {
        pace(&status.clone().into())
    }

    /// Like [`job_blocks`].
    pub fn jobs(status: &Status) -> String {
        job_blocks(&status.clone().into())
    }

    /// Like [`progress_lines`].
    pub fn progress(status: &Status) -> String {
        progress_lines(&status.clone().into())
    }
}

/// How much of a job is left.
pub mod outlook {
    use leapcount_methods::Outlook;
    use leapcount_shared::{Job, JobOverview, JobStatus, Overview, Totals};

    /// Like [`Job::outlook`].
    pub fn outlook(
        job: &Job,
        totals: &Totals,
        share_done: Option<f64>,
        core_seconds: f64,
    ) -> Option<Outlook> {
        job.outlook(totals, share_done, core_seconds)
    }

    /// Like [`JobOverview::outlook`].
    pub fn job_outlook(status: &JobStatus) -> Option<Outlook> {
        JobOverview::from(status.clone()).outlook()
    }

    /// Like [`Overview::least_share`].
    pub fn least_share(jobs: &[JobStatus]) -> Option<f64> {
        Overview::of_jobs(jobs.iter().cloned().map(JobOverview::from).collect()).least_share()
    }
}

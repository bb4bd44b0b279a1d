//! Results for people. Every number says what kind it is.

use leapcount_shared::{JobState, JobStatus, Status, Totals, WorkerStatus};
use num_traits::ToPrimitive;

use super::numbers::{counted, grouped, rough, time};

const MOST_WORKERS_LISTED: usize = 20;

pub(crate) fn row(label: &str, value: impl AsRef<str>) -> String {
    format!("  {label:<18}{}\n", value.as_ref())
}

pub(crate) fn totals(totals: &Totals) -> String {
    match totals {
        Totals::Exact(exact) if exact.canonical.is_none() => {
            let solutions =
                format!("{} (exact for the finished units; not the total)", grouped(&exact.solutions));
            row("solutions so far", solutions)
                + &row("canonical", format!("at least {}", grouped(&exact.canonical_at_least)))
        }
        Totals::Exact(exact) => {
            let classes = [
                ("up to symmetry", &exact.up_to_symmetry),
                ("canonical", &exact.canonical),
                ("cycles", &exact.cycles),
            ];
            let classes =
                classes.into_iter().filter_map(|(label, count)| Some(row(label, grouped(count.as_ref()?))));
            row("solutions", format!("{} (exact)", grouped(&exact.solutions))) + &classes.collect::<String>()
        }
    }
}

/// The totals in a few words.
pub(crate) fn headline(totals: &Totals) -> String {
    match totals {
        Totals::Exact(exact) => {
            counted(&exact.solutions, "solution") + if exact.canonical.is_none() { " so far" } else { "" }
        }
    }
}

fn solutions_per_core_second(status: &JobStatus) -> Option<f64> {
    let Totals::Exact(exact) = &status.totals;
    exact
        .solutions
        .to_f64()
        .filter(|_| status.core_seconds > 0.0)
        .map(|solutions| solutions / status.core_seconds)
}

fn job(status: &JobStatus) -> String {
    let JobStatus { id, job, state, .. } = status;
    let mut text = format!(
        "job {id}: {}, by {}, {state}\n{}",
        job.puzzle(),
        job.method().name(),
        totals(&status.totals)
    );
    let mut units = format!("{} done", grouped(status.units_done));
    if !state.is_over() {
        units +=
            &format!(", {} leased, {} waiting", grouped(status.units_leased), grouped(status.units_waiting));
    }
    text += &row("units", units);
    let mut effort = time(status.core_seconds);
    if let Some(rate) = solutions_per_core_second(status) {
        effort += &format!(", at {} solutions a core-second", rough(rate));
    }
    text += &row("core time", effort);
    if status.cores > 0.0 {
        text += &row("cores in use", format!("{:.1}", status.cores));
    }
    text + &row("samples kept", grouped(status.samples_kept)) + &row("ledger root", status.root.to_string())
}

pub(crate) fn jobs(status: &Status) -> String {
    let hold = status.hold.iter().map(|hold| format!("{hold}\n"));
    status.jobs.iter().map(job).chain(hold).collect::<Vec<_>>().join("\n")
}

pub(crate) fn workers(workers: &[WorkerStatus]) -> String {
    let threads: u64 = workers.iter().map(|worker| u64::from(worker.threads)).sum();
    let mut text = format!("{} with {}\n", counted(workers.len(), "worker"), counted(threads, "thread"));
    for worker in workers.iter().take(MOST_WORKERS_LISTED) {
        let (threads, done) = (counted(worker.threads, "thread"), counted(worker.units_done, "unit"));
        text += &format!(
            "  {:<17} {threads}, {done} done, seen {} ago\n",
            worker.name,
            time(worker.seconds_since_seen)
        );
    }
    if workers.len() > MOST_WORKERS_LISTED {
        text += "  and more; --json lists them all\n";
    }
    text
}

/// One line for each job that is not over.
pub(crate) fn progress(status: &Status) -> String {
    let line = |job: &JobStatus| {
        let mut line =
            format!("job {}: {}, {}", job.id, headline(&job.totals), counted(job.units_done, "unit"));
        match solutions_per_core_second(job) {
            _ if job.state == JobState::Paused => line += ", paused",
            _ if status.workers.is_empty() => line += ", waiting for workers",
            Some(rate) => line += &format!(", {} solutions a second", rough(rate * job.cores)),
            None => {}
        }
        line
    };
    let lines = status.jobs.iter().filter(|job| !job.state.is_over()).map(line);
    lines.chain(status.hold.clone()).collect::<Vec<_>>().join("\n")
}

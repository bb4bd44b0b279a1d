//! Results for people. Every number says what kind it is.

use leapcount_engine::Outlook;
use leapcount_shared::estimate::Estimate;
use leapcount_shared::formats::write_cells;
use leapcount_shared::{
    Board, JobState, JobStatus, MethodSettings, OwnerStatus, Quarantine, Status, Totals, WorkerStatus,
};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::numbers::{counted, grouped, long_time, percent, rough, time, with_interval};
use crate::outlook::job_outlook;

/// Standard errors on each side of a 95% interval.
const SPREAD: f64 = 1.96;
const MOST_LISTED: usize = 20;

pub fn row(label: &str, value: impl AsRef<str>) -> String {
    format!("  {label:<18}{}\n", value.as_ref())
}

/// The estimate, and the ends of its 95% interval.
pub fn interval(estimate: &Estimate) -> Option<[String; 3]> {
    Some(with_interval(estimate.mean()?, SPREAD * estimate.relative_error()?))
}

pub fn warning(estimate: &Estimate) -> Option<&'static str> {
    if estimate.is_heavy_tailed() {
        Some(
            "a few samples carry most of the weight, so the error may be far larger than shown; take more samples",
        )
    } else if estimate.mean().is_none() && estimate.moments.samples > 0 {
        Some("no sample reached a solution: none was found, which does not prove that none exists")
    } else {
        None
    }
}

pub fn totals(totals: &Totals) -> String {
    match totals {
        Totals::Bound(bound) if bound.is_exact() => {
            row("solutions", format!("{} (exact)", grouped(&bound.at_least)))
        }
        Totals::Bound(bound) => {
            let left_out = (!bound.left_out.is_empty())
                .then(|| row("moves left out", format!("{}; --json lists them", bound.left_out.len())));
            row("solutions", format!("at least {} (bound)", grouped(&bound.at_least)))
                + &left_out.unwrap_or_default()
        }
        Totals::Estimate(estimate) => {
            let mut text = String::new();
            if let Some(([middle, low, high], error)) = interval(estimate).zip(estimate.relative_error()) {
                text += &row("solutions", format!("about {middle} (estimate)"));
                text += &row("95% interval", format!("{low} to {high}"));
                text += &row("standard error", percent(error));
            }
            text += &row(
                "samples",
                format!("{}, from seed {}", grouped(estimate.moments.samples), estimate.seed),
            );
            text + &warning(estimate).map_or_else(String::new, |warning| row("warning", warning))
        }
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
pub fn headline(totals: &Totals) -> String {
    match totals {
        Totals::Bound(bound) => format!("at least {}", counted(&bound.at_least, "solution")),
        Totals::Estimate(estimate) => match interval(estimate) {
            Some([middle, low, high]) => format!("about {middle} solutions (95% interval {low} to {high})"),
            None if estimate.moments.samples == 0 => "no samples yet".into(),
            None => format!("no solution found in {}", counted(estimate.moments.samples, "sample")),
        },
        Totals::Exact(exact) => {
            counted(&exact.solutions, "solution") + if exact.canonical.is_none() { " so far" } else { "" }
        }
    }
}

/// A clause on how much is left, if that is known.
pub fn remaining(outlook: Option<Outlook>, cores: f64) -> String {
    outlook.map_or_else(String::new, |outlook| format!(", {}", forecast(outlook, cores)))
}

pub fn forecast(Outlook { share_done, core_seconds_left }: Outlook, cores: f64) -> String {
    let (cores, kind) = if cores > 0.05 { (cores, "") } else { (1.0, " of core time") };
    format!(
        "{} done, {}{kind} left (forecast)",
        percent(share_done),
        long_time(core_seconds_left / cores.into())
    )
}

/// What the estimates among the jobs say.
pub fn answer(status: &Status) -> String {
    let estimates = status
        .jobs
        .iter()
        .filter(|job| job.totals.estimate().is_some_and(|estimate| estimate.mean().is_some()));
    estimates
        .map(|job| format!("\nBy estimate, {} has {}.\n", job.job.puzzle(), headline(&job.totals)))
        .collect()
}

fn solutions_per_core_second(status: &JobStatus) -> Option<f64> {
    let exact = status.totals.exact().filter(|_| matches!(status.job.method(), MethodSettings::Dfs(_)))?;
    exact
        .solutions
        .to_f64()
        .filter(|_| status.core_seconds > 0.0)
        .map(|solutions| solutions / status.core_seconds)
}

/// The job's recent pace, where solutions a second mean something.
pub fn rate(status: &JobStatus) -> Option<String> {
    let rate = solutions_per_core_second(status).filter(|_| status.cores > 0.0)?;
    Some(format!("{} solutions a second", rough(rate * status.cores)))
}

fn confirmation(status: &JobStatus) -> String {
    let units = format!("{} of {}", grouped(status.units_confirmed), counted(status.units_done, "unit"));
    let mut text = match &status.confirmed {
        _ if status.units_done == 0 => String::new(),
        Totals::Bound(bound) => {
            row("proven", format!("at least {} ({units} confirmed or local)", grouped(&bound.at_least)))
        }
        _ if status.units_confirmed == status.units_done => {
            row("confirmed", "every unit, by a second owner or the coordinator itself")
        }
        Totals::Exact(exact) => {
            row("confirmed", format!("{}, in {units}", counted(&exact.solutions, "solution")))
        }
        Totals::Estimate(_) => row("confirmed", units),
    };
    if status.units_unsettled > 0 && !status.state.is_over() {
        text += &row("to be confirmed", counted(status.units_unsettled, "unit"));
    }
    text + &status.waiting_for.as_ref().map_or_else(String::new, |wish| row("waiting for", wish))
}

fn job(status: &JobStatus) -> String {
    let JobStatus { id, job, state, .. } = status;
    let mut text = format!(
        "job {id}: {}, by {}, {state}\n{}",
        job.puzzle(),
        job.method().name(),
        match &status.totals {
            Totals::Bound(bound) if status.is_proven() == Some(false) => {
                row(
                    "solutions",
                    format!("at least {} (computed; not proven until confirmed)", grouped(&bound.at_least)),
                )
            }
            other => totals(other),
        }
    );
    text += &confirmation(status);
    let mut units = format!("{} done", grouped(status.units_done));
    if !state.is_over() {
        units +=
            &format!(", {} leased, {} waiting", grouped(status.units_leased), grouped(status.units_waiting));
    }
    text += &row("units", units);
    if let Some(outlook) = job_outlook(status) {
        text += &row("progress", forecast(outlook, status.cores));
    }
    let mut effort = time(status.core_seconds);
    if let Some(rate) = solutions_per_core_second(status) {
        effort += &format!(", at {} solutions a core-second", rough(rate));
    }
    text += &row("core time", effort);
    if status.cores > 0.0 {
        text += &row("cores in use", format!("{:.1}", status.cores));
    }
    if status.samples_kept > 0 {
        text += &row("samples kept", grouped(status.samples_kept));
    }
    text + &row("ledger root", status.root.to_string())
}

pub fn jobs(status: &Status) -> String {
    let hold = status.hold.iter().map(|hold| format!("{hold}\n"));
    let quarantine =
        |Quarantine { author, reason }: &Quarantine| format!("{author} is in quarantine: {reason}\n");
    let quarantined = status.quarantined.iter().take(MOST_LISTED).map(quarantine);
    status.jobs.iter().map(job).chain(quarantined).chain(hold).collect::<Vec<_>>().join("\n")
}

pub fn workers(workers: &[WorkerStatus]) -> String {
    let threads: u64 = workers.iter().map(|worker| u64::from(worker.threads)).sum();
    let mut text = format!("{} with {}\n", counted(workers.len(), "worker"), counted(threads, "thread"));
    for worker in workers.iter().take(MOST_LISTED) {
        let (threads, done) = (counted(worker.threads, "thread"), counted(worker.units_done, "unit"));
        text += &format!(
            "  {:<17} of {}: {threads}, {done} done, seen {} ago\n",
            worker.author.worker,
            worker.author.owner,
            time(worker.seconds_since_seen)
        );
    }
    if workers.len() > MOST_LISTED {
        text += "  and more; --json lists them all\n";
    }
    text
}

/// The largest contributors, if there are several.
pub fn owners(owners: &[OwnerStatus]) -> String {
    let mut ranked: Vec<&OwnerStatus> = owners.iter().collect();
    ranked.sort_by(|a, b| b.core_seconds.total_cmp(&a.core_seconds));
    let line = |owner: &&OwnerStatus| {
        format!(
            "  {:<17} {}, {} of core time\n",
            owner.name,
            counted(owner.units_done, "outcome"),
            time(owner.core_seconds)
        )
    };
    let lines: String = ranked.iter().take(MOST_LISTED).map(line).collect();
    if owners.len() > 1 { format!("{}\n{lines}", counted(owners.len(), "owner")) } else { String::new() }
}

/// One line for each job that is not over.
pub fn progress(status: &Status) -> String {
    let line = |job: &JobStatus| {
        let mut line =
            format!("job {}: {}, {}", job.id, headline(&job.totals), counted(job.units_done, "unit"));
        match rate(job) {
            _ if job.state == JobState::Paused => line += ", paused",
            _ if status.workers.is_empty() => line += ", waiting for workers",
            _ if let Some(wish) = &job.waiting_for => line += &format!(", waiting for {wish}"),
            Some(rate) => line += &format!(", {rate}"),
            None => {}
        }
        line + &remaining(job_outlook(job), job.cores)
    };
    let lines = status.jobs.iter().filter(|job| !job.state.is_over()).map(line);
    lines.chain(status.hold.clone()).collect::<Vec<_>>().join("\n")
}

pub fn by_cell(board: &Board, counts: &[BigUint]) -> String {
    write_cells(board, &counts.iter().map(grouped).collect::<Vec<_>>())
}

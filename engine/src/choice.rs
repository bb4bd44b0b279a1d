//! Chooses the jobs for a puzzle, and among the exact methods.

use std::time::Duration;

use leapcount_methods::{
    Crew, Error, Job, MethodKind, MethodSettings, Plan, Tuning, Unsupported, UnsupportedKind, bound, covers,
    dfs, estimate, loops, method_named, methods, prepare, subsets,
};
use leapcount_shared::Puzzle;

use crate::Options;

/// What is run on the 10×10 puzzle when no method is named, with the weights. The search finds
/// solutions, but can never move the answer.
const CAMPAIGN: [(MethodKind, u32); 5] =
    [(dfs::METHOD, 1), (estimate::METHOD, 4), (bound::METHOD, 2), (covers::METHOD, 12), (loops::METHOD, 6)];
/// The name of a method that leaves the choice of an exact one to the library.
pub const AUTO: &str = "auto";
/// A search that would take more core-seconds than this gets the fastest method beside it.
const LONG_SEARCH_SECONDS: f64 = 3600.0;
/// But not one that would take ten core-years itself.
const HOPELESS_SECONDS: f64 = 3e8;
/// It takes any puzzle that can be counted, and is a new job's method unless another is named.
const FALLBACK: MethodKind = dfs::METHOD;
/// Asking another method for its guess would take about as long as a count this short.
const SHORT_SECONDS: f64 = 0.2;
/// Finding an order for a sweep takes at least this long.
const INSTANT_SECONDS: f64 = 0.002;
/// With so many moves a cell, finding a sweep's order takes longer than counting over subsets.
const DENSE_MOVES: usize = 8;

impl Options<'_> {
    /// Forecasts the units, core time and memory of an exact count as a cluster's job, from a trial
    /// of up to a quarter of a minute on one thread.
    pub fn plan(&self, puzzle: &Puzzle) -> Result<Plan, Error> {
        self.with_crew(None, |crew| {
            let crew = Crew::alone(crew.cancel);
            let job = match self.method.as_deref().and_then(method_named) {
                Some(method) if method.has_plan => job_or_fallback(&method, puzzle, &self.tuning()?, crew)?,
                _ => self.exact_job(puzzle, &self.tuning()?, crew)?,
            };
            let mut plan = job.settings().plan(puzzle, crew)?;
            plan.method = job.method_name().into();
            Ok(plan)
        })
    }

    /// The jobs to give a coordinator: one of the method that was named, which need not be exact
    /// here and may be `auto`, or else the usual ones for the puzzle. This program can run each of them.
    pub fn jobs(&self, puzzle: &Puzzle) -> Result<Vec<Job>, Error> {
        Ok(self.weighted_jobs(puzzle, None)?.into_iter().map(|(job, _)| job).collect())
    }

    /// The same, each with its share of the workers' time. After `time`, the best settings so far are taken.
    #[doc(hidden)]
    pub fn weighted_jobs(&self, puzzle: &Puzzle, time: Option<Duration>) -> Result<Vec<(Job, u32)>, Error> {
        self.with_crew(time, |crew| {
            let jobs = self.chosen_jobs(puzzle, crew)?;
            if self.is_cancelled() {
                return Err(Error::Cancelled);
            }
            jobs.iter().try_for_each(|(job, _)| prepare(job).map(drop))?;
            Ok(jobs)
        })
    }

    /// The job that version 0.1.0 made of these options, if `job` is only its later default.
    #[doc(hidden)]
    pub fn earlier_default(&self, job: &Job) -> Option<Job> {
        let names_a_sampler = self.tuning().ok()?.names().any(|name| name == "sampler");
        let settings = match job.method().clone() {
            MethodSettings::Dfs(settings) => MethodSettings::Dfs(dfs::DfsSettings { engine: 1, ..settings }),
            settings @ MethodSettings::Estimate(_) if !names_a_sampler => settings,
            _ => return None,
        };
        Some(Job::new(job.puzzle().clone(), settings))
    }

    fn chosen_jobs(&self, puzzle: &Puzzle, crew: Crew<'_>) -> Result<Vec<(Job, u32)>, Error> {
        let job = |method: &MethodKind| -> Result<Job, Error> {
            let mut tuning = self.tuning()?;
            if [estimate::METHOD.name, loops::METHOD.name].contains(&method.name) && self.precision.is_some()
            {
                // A pilot that was hurried would not give the precision.
                let samples = self.with_crew(None, |crew| self.sampling(puzzle, crew))?.samples;
                tuning.set(estimate::SAMPLES.name, samples.expect("a precision fixes the samples"));
            }
            Ok(job_or_fallback(method, puzzle, &tuning, crew)?)
        };
        let jobs = match self.method.as_deref() {
            Some(AUTO) => vec![self.exact_job(puzzle, &self.tuning()?, crew)?],
            Some(name) => vec![job(&method_named(name).ok_or_else(|| unknown_method(name, &methods()))?)?],
            None if *puzzle == Puzzle::default() => {
                return CAMPAIGN.iter().map(|(method, weight)| Ok((job(method)?, *weight))).collect();
            }
            None => self.with_fastest_beside(job(&FALLBACK)?, crew)?,
        };
        can_end(&jobs[0], crew)?;
        Ok(jobs.into_iter().map(|job| (job, 1)).collect())
    }

    fn with_fastest_beside(&self, search: Job, crew: Crew<'_>) -> Result<Vec<Job>, Error> {
        let guess = |job: &Job| job.settings().rough_core_seconds(job.puzzle());
        let can_search = prepare(&search).is_ok();
        if can_search && guess(&search) <= LONG_SEARCH_SECONDS {
            return Ok(vec![search]);
        }
        Ok(match self.exact_job(search.puzzle(), &self.tuning()?, crew)? {
            fastest if !can_search => vec![fastest],
            fastest
                if fastest != search
                    && guess(&fastest) < HOPELESS_SECONDS
                    && can_end(&fastest, crew).is_ok() =>
            {
                vec![search, fastest]
            }
            _ => vec![search],
        })
    }

    pub(crate) fn named_method(&self) -> Option<&str> {
        self.method.as_deref().filter(|&name| name != AUTO)
    }

    /// For a puzzle so small that choosing among the methods would take longer than counting.
    pub(crate) fn instant_job(&self, puzzle: &Puzzle, tuning: &Tuning, crew: Crew<'_>) -> Option<Job> {
        let job = self.named_method().is_none().then(|| Job::choose(&subsets::METHOD, puzzle, tuning, crew));
        job?.ok().filter(|job| job.settings().rough_core_seconds(puzzle) <= INSTANT_SECONDS)
    }

    /// A job of the exact method that was named, or else of the one that promises to be fastest.
    pub(crate) fn exact_job(
        &self,
        puzzle: &Puzzle,
        tuning: &Tuning,
        crew: Crew<'_>,
    ) -> Result<Job, Unsupported> {
        let exact: Vec<MethodKind> = methods().into_iter().filter(|method| method.is_exact).collect();
        if let Some(name) = self.named_method() {
            let method = exact
                .iter()
                .find(|method| method.name == name)
                .ok_or_else(|| unknown_method(name, &exact))?;
            return job_or_fallback(method, puzzle, tuning, crew);
        }
        let is_dense = 2 * puzzle.moves().count() >= DENSE_MOVES * puzzle.cell_count();
        if is_dense && let Ok(job) = Job::choose(&subsets::METHOD, puzzle, tuning, crew) {
            return Ok(job);
        }
        let others = exact.iter().filter(|method| method.name != FALLBACK.name);
        let candidates = others.filter_map(|method| Job::choose(method, puzzle, tuning, crew).ok());
        let guess = |job: &Job| job.settings().rough_core_seconds(puzzle);
        let fastest = candidates.map(|job| (guess(&job), job)).min_by(|a, b| a.0.total_cmp(&b.0));
        // Choosing the search's settings takes a guess too.
        if let Some((_, job)) = fastest.as_ref().filter(|(seconds, _)| *seconds <= SHORT_SECONDS) {
            return Ok(job.clone());
        }
        let fallback = Job::choose(&FALLBACK, puzzle, tuning, crew)?;
        Ok(fastest.filter(|(seconds, _)| *seconds <= guess(&fallback)).map_or(fallback, |(_, job)| job))
    }
}

/// A method refuses to forecast a job that it can start but never end, such as a long board in small units.
fn can_end(job: &Job, crew: Crew<'_>) -> Result<(), Unsupported> {
    job.settings().core_seconds_in_advance(job.puzzle(), f64::INFINITY, crew).map(drop)
}

/// An exact method that cannot take the puzzle gives way, since any other gives the same total.
fn job_or_fallback(
    method: &MethodKind,
    puzzle: &Puzzle,
    tuning: &Tuning,
    crew: Crew<'_>,
) -> Result<Job, Unsupported> {
    match Job::choose(method, puzzle, tuning, crew) {
        Err(reason) if method.is_exact && reason.kind() == UnsupportedKind::Puzzle => {
            tracing::info!("using {}: {reason}", FALLBACK.name);
            Job::choose(&FALLBACK, puzzle, tuning, crew)
        }
        chosen => chosen,
    }
}

fn unknown_method(name: &str, fitting: &[MethodKind]) -> Unsupported {
    let names: Vec<&str> = fitting.iter().map(|method| method.name).collect();
    Unsupported::new(
        UnsupportedKind::Setting,
        format!("the method cannot be {name:?}; choose one of {}", names.join(", ")),
    )
}

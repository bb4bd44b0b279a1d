//! Chooses the jobs for a puzzle, and among the exact methods.

use leapcount_methods::{
    Crew, Error, Job, MethodKind, Plan, Tuning, Unsupported, UnsupportedKind, bound, dfs, estimate,
    method_named, methods, prepare,
};
use leapcount_shared::Puzzle;

use crate::Options;

/// What is run on the 10×10 puzzle when no method is named.
const CAMPAIGN: [MethodKind; 3] = [dfs::METHOD, estimate::METHOD, bound::METHOD];
/// It takes any puzzle that can be counted, and is a new job's method unless another is named.
const FALLBACK: MethodKind = dfs::METHOD;
/// Asking another method for its guess would take about as long as a count this short.
const SHORT_SECONDS: f64 = 0.2;

impl Options<'_> {
    /// Forecasts the units, core time and memory of an exact count as a cluster's job, from a trial
    /// of up to a quarter of a minute on one thread.
    pub fn plan(&self, puzzle: &Puzzle) -> Result<Plan, Error> {
        self.with_crew(None, |crew| {
            let crew = Crew::alone(crew.cancel);
            let job = self.exact_job(puzzle, &self.tuning()?, crew)?;
            let mut plan = job.settings().plan(puzzle, crew)?;
            plan.method = job.method_name().into();
            Ok(plan)
        })
    }

    /// The jobs to give a coordinator: one of the method that was named, which need not be exact
    /// here, or else the usual ones for the puzzle. This program can run each of them.
    pub fn jobs(&self, puzzle: &Puzzle) -> Result<Vec<Job>, Error> {
        let tuning = self.tuning()?;
        self.with_crew(None, |crew| {
            let job = |method: &MethodKind| {
                let job = job_or_fallback(method, puzzle, &tuning, Crew::alone(crew.cancel))?;
                // A search for settings that was cut short leaves poor ones.
                if crew.is_cancelled() {
                    return Err(Error::Cancelled);
                }
                prepare(&job)?;
                Ok(job)
            };
            self.job_methods(puzzle)?.iter().map(job).collect()
        })
    }

    fn job_methods(&self, puzzle: &Puzzle) -> Result<Vec<MethodKind>, Unsupported> {
        Ok(match &self.method {
            Some(name) => vec![method_named(name).ok_or_else(|| unknown_method(name, &methods()))?],
            None if *puzzle == Puzzle::default() => CAMPAIGN.into(),
            None => vec![FALLBACK],
        })
    }

    /// A job of the exact method that was named, or else of the one that promises to be fastest.
    pub(crate) fn exact_job(
        &self,
        puzzle: &Puzzle,
        tuning: &Tuning,
        crew: Crew<'_>,
    ) -> Result<Job, Unsupported> {
        let exact: Vec<MethodKind> = methods().into_iter().filter(|method| method.is_exact).collect();
        if let Some(name) = &self.method {
            let method = exact
                .iter()
                .find(|method| method.name == name)
                .ok_or_else(|| unknown_method(name, &exact))?;
            return job_or_fallback(method, puzzle, tuning, crew);
        }
        let others = exact.iter().filter(|method| method.name != FALLBACK.name);
        let candidates = others.filter_map(|method| Job::choose(method, puzzle, tuning, crew).ok());
        let guess = |job: &Job| job.settings().rough_core_seconds(puzzle);
        let fastest = candidates.map(|job| (guess(&job), job)).min_by(|a, b| a.0.total_cmp(&b.0));
        let fallback = Job::choose(&FALLBACK, puzzle, tuning, crew)?;
        Ok(match fastest {
            Some((seconds, job)) if seconds <= SHORT_SECONDS || seconds <= guess(&fallback) => job,
            _ => fallback,
        })
    }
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

//! Tells a worker why it gets no unit.

use leapcount_shared::{JobState, Session};

use super::Scheduler;
use super::job_run::JobRun;
use super::roster::Worker;

const MOST_JOBS_NAMED: usize = 5;

impl Scheduler {
    /// `None` if the worker has a unit after all, or is not known.
    pub(crate) fn why_idle(&self, session: Session) -> Option<String> {
        let worker = self.roster.get(session).filter(|worker| worker.leased.is_empty())?;
        if self.all_over() {
            return Some("every job is over".into());
        }
        let open = self.jobs.iter().filter(|run| !run.state().is_over());
        let reasons = open.take(MOST_JOBS_NAMED).map(|run| self.why_none_of(run, worker));
        Some(self.hold.clone().unwrap_or_else(|| reasons.collect::<Vec<_>>().join(". Also, ")))
    }

    fn why_none_of(&self, run: &JobRun, worker: &Worker) -> String {
        let (id, needed, offered) = (run.id, run.method.needed_bytes(), worker.heartbeat.memory);
        if run.state() == JobState::Paused {
            format!("job {id} is paused")
        } else if !worker.engines.can_run(&run.job) {
            format!("job {id} needs a later leapcount; ask the operator for a new join line")
        } else if needed > offered {
            format!(
                "a unit of job {id} needs {} MiB, and this worker can spare {} MiB; give it more --memory",
                needed.div_ceil(1 << 20),
                offered >> 20
            )
        } else if run.is_being_rebuilt {
            format!("the coordinator is checking the stored units of job {id}")
        } else if let Some(need) = run.waiting_for(&self.roster) {
            format!("job {id} waits for {need}")
        } else if run.failures.set_aside(id).next().is_some() {
            format!("units of job {id} keep failing, and are set aside for a while")
        } else {
            format!("the remaining units of job {id} are with other workers")
        }
    }
}

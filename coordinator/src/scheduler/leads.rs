//! Keeps a job from saving up a claim while it is paused, has no units to give, or has few workers that can take them.
//!
//! A job's *service* is the time that it has had, over its weight, and the job with the least goes next. So a job
//! that any worker can run gets far ahead of one that few can. If that *lead* were kept, the job would get nothing
//! for as long again once its own workers left.

use super::Scheduler;
use super::job_run::JobRun;

impl Scheduler {
    /// Call this just before a job gets a worker's thread. Any job with less service could not use that worker, so
    /// the lead over it is cut. While every job can use every worker, leads stay, and the others make up for them.
    pub(super) fn begin_turn(&mut self, job_index: usize) {
        let leader = &self.jobs[job_index];
        let (service, served) = (leader.service(), leader.usage.served);
        let is_passed_over = |run: &&mut JobRun| run.is_running() && run.service() < service;
        let passed_over = Vec::from_iter(self.jobs.iter_mut().filter(is_passed_over));
        // Those that lag are moved up only to what the leader has finished, so a newcomer must not start beyond that.
        self.level = passed_over.iter().map(|run| run.service()).fold(service, f64::min).max(served);
        if passed_over.is_empty() {
            return;
        }
        let most = |of: fn(&JobRun) -> f64| passed_over.iter().map(|run| of(run)).fold(f64::MIN, f64::max);
        // They move up together, and stay a unit behind, so that their claims on each other hold.
        let forgiven = (served - most(JobRun::service) - most(JobRun::largest_unit_service)).max(0.0);
        passed_over.into_iter().for_each(|run| run.usage.served += forgiven);
    }

    /// A new, resumed or rebuilt job soon gets a turn, but not the turns that it missed.
    pub(super) fn join_turns(&mut self, job_index: usize) {
        let run = &mut self.jobs[job_index];
        let just_behind = self.level - run.largest_unit_service();
        run.usage.served += (just_behind - run.service()).max(0.0);
    }

    /// A higher weight shrinks the job's lead too, so that it takes effect at once.
    pub(super) fn change_weight(&mut self, job_index: usize, weight: u32) {
        let run = &mut self.jobs[job_index];
        let lead = (run.usage.served - self.level).max(0.0);
        let share_kept = (f64::from(run.weight) / f64::from(weight)).min(1.0);
        run.usage.served -= lead * (1.0 - share_kept);
        run.weight = weight;
    }
}

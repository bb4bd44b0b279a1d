//! Sets units aside for machines with no network.

use leapcount_proto::Engines;
use leapcount_shared::{Author, Bundle, BundledUnit, Checkout, Heartbeat, UnitName};

use super::Scheduler;
use super::holding::Holder;
use super::roster::Worker;
use crate::clock::Now;
use crate::refusal::Refusal;

impl Scheduler {
    pub(crate) fn check_in(&mut self, name: &UnitName) {
        if let Some(run) = self.job_of(name).filter(|run| run.pending.is_bundled(&name.key)) {
            run.pending.release(&name.key);
        }
    }

    /// The bundle is empty if no unit waits for this owner.
    pub(crate) fn check_out(
        &mut self,
        Checkout { job, owner, units, hold }: Checkout,
        now: Now,
    ) -> Result<Bundle, Refusal> {
        let first_running = self.jobs.iter().find(|run| run.is_running()).map(|run| run.id);
        let index = self.job(job.or(first_running).unwrap_or(1))?.id as usize - 1;
        let run = &mut self.jobs[index];
        let taker = Worker::new(
            Heartbeat {
                author: Author { owner: owner.clone(), worker: String::new() },
                ..Heartbeat::default()
            },
            Engines::own(),
            now,
        );
        let take = || {
            let key = run.next_for(&taker, &self.roster).filter(|_| self.hold.is_none())?.clone();
            let bundled = BundledUnit {
                unit: run.wanted(&key, &owner)?.clone(),
                is_copy: run.pending.copies().get(&key).is_some(),
            };
            run.pending.lease(&key, Holder::Bundle { until: now + hold }, now).then_some(bundled)
        };
        let units = std::iter::from_fn(take).take(units as usize).collect();
        Ok(Bundle { job: (*run.job).clone(), owner, units })
    }
}

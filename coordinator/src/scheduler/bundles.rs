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
        let is_in_order = run.method.counts_in_order();
        // Workers that were left with nothing would soon be given the bundle's units too.
        let most = match run.pending.waiting().div_ceil(2) {
            half if is_in_order && self.roster.threads() > 0 => half.min(units as usize),
            _ => units as usize,
        };
        let take = || {
            let key = run.next_for(&taker, &self.roster).filter(|_| self.hold.is_none())?.clone();
            let bundled = BundledUnit {
                unit: run.wanted(&key, &owner)?.clone(),
                is_copy: run.pending.copies().get(&key).is_some(),
            };
            run.pending.lease(&key, Holder::Bundle { until: now + hold }, now).then_some(bundled)
        };
        let mut units: Vec<BundledUnit> = std::iter::from_fn(take).take(most).collect();
        // Running ahead of units that stay behind would give outcomes that cannot count yet.
        if is_in_order && units.iter().filter(|bundled| !bundled.is_copy).count() < run.pending.unfinished() {
            units.iter_mut().for_each(|bundled| bundled.is_copy = true);
        }
        Ok(Bundle { job: (*run.job).clone(), owner, units })
    }
}

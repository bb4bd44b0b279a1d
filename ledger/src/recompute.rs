//! Runs a ledger's units again, as many at once as fit in memory.

use std::num::NonZeroUsize;

use leapcount_methods::{Crew, Method, RunError};
use leapcount_shared::{Outcome, Unit};

/// Which of a ledger's units are run again, and in how much memory.
#[derive(Clone, Copy, Debug)]
pub struct Recompute {
    pub(crate) share: f64,
    memory_bytes: u64,
}

impl Recompute {
    /// No unit.
    pub const NOTHING: Self = Self::share(0.0);

    /// Each finished unit with this probability, one on each thread.
    pub const fn share(share: f64) -> Self {
        Self { share, memory_bytes: u64::MAX }
    }

    /// Runs only as many units at once as fit in this memory, but always one.
    pub const fn within(self, memory_bytes: u64) -> Self {
        Self { memory_bytes, ..self }
    }

    /// What `judge` says of each unit's new outcome. Units are skipped once the crew is cancelled.
    pub(crate) fn run<Claim: Send, Verdict: Send>(
        self,
        method: &dyn Method,
        units: Vec<(Unit, Claim)>,
        crew: Crew<'_>,
        judge: impl Fn(&Unit, Claim, Result<Outcome, RunError>) -> Verdict + Sync,
    ) -> Vec<Verdict> {
        let room = usize::try_from(self.memory_bytes / method.needed_bytes().max(1)).unwrap_or(usize::MAX);
        let at_once = NonZeroUsize::new(room).unwrap_or(NonZeroUsize::MIN).min(crew.threads);
        let alone = Crew::alone(crew.cancel);
        let (between_units, within_unit) = if at_once < crew.threads && method.can_share_units() {
            (alone, Crew::new(crew.threads, crew.cancel))
        } else {
            (Crew::new(at_once, crew.cancel), alone)
        };
        between_units.map(units, |(unit, claim)| judge(&unit, claim, method.run_together(&unit, within_unit)))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;
    use std::sync::atomic::AtomicBool;
    use std::time::Duration;

    use leapcount_methods::{Merger, Rejection};
    use leapcount_shared::{Finding, UnitKey};

    use super::*;

    /// Its units need 100 bytes.
    #[derive(Default)]
    struct Watched {
        can_share: bool,
        seen: Mutex<Load>,
    }

    #[derive(Default)]
    struct Load {
        running: usize,
        most_running: usize,
        threads_each: usize,
    }

    impl Method for Watched {
        fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError> {
            self.run_together(unit, Crew::alone(cancel))
        }

        fn run_together(&self, _: &Unit, crew: Crew<'_>) -> Result<Outcome, RunError> {
            let mut load = self.seen.lock().unwrap();
            load.running += 1;
            load.most_running = load.most_running.max(load.running);
            load.threads_each = crew.threads.get();
            drop(load);
            std::thread::sleep(Duration::from_millis(20));
            self.seen.lock().unwrap().running -= 1;
            Ok(Outcome::default())
        }

        fn can_share_units(&self) -> bool {
            self.can_share
        }

        fn needed_bytes(&self) -> u64 {
            100
        }

        fn roots(&self) -> Vec<Unit> {
            unreachable!()
        }

        fn check(&self, _: &Unit, _: &Outcome) -> Result<(), Rejection> {
            unreachable!()
        }

        fn split(&self, _: &Unit, _: &Finding) -> Vec<Unit> {
            unreachable!()
        }

        fn merger(&self) -> Box<dyn Merger> {
            unreachable!()
        }
    }

    #[test]
    fn no_more_units_run_at_once_than_fit_in_memory() {
        for (can_share, memory_bytes, most_at_once, threads_each) in
            [(false, 50, 1, 1), (false, 299, 2, 1), (true, 150, 1, 4), (true, 400, 4, 1)]
        {
            let (method, go_on) = (Watched { can_share, ..Watched::default() }, AtomicBool::new(false));
            let units = (0..8).map(|n| (Unit { key: UnitKey(vec![n]), rank: 0, body: Vec::new() }, n));
            let crew = Crew::new(NonZeroUsize::new(4).unwrap(), &go_on);
            let recompute = Recompute::share(1.0).within(memory_bytes);
            let claims = recompute.run(&method, units.collect(), crew, |_, claim, _| claim);
            assert_eq!(claims, Vec::from_iter(0..8));
            let load = method.seen.into_inner().unwrap();
            assert!(load.most_running <= most_at_once, "{} in {memory_bytes}", load.most_running);
            assert_eq!(load.threads_each, threads_each);
        }
    }
}

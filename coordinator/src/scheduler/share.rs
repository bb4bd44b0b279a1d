//! How much of the workers' time a job has had.

use std::time::Duration;

use super::Now;

/// The time over which recent use is averaged.
const RECENT_SECONDS: f64 = 30.0;

#[derive(Debug, Default)]
pub(crate) struct Share {
    /// Thread-seconds divided by the job's weight. The job with the least goes next.
    served: f64,
    recent_seconds: f64,
    recent_at: Now,
}

impl Share {
    pub(super) fn served(&self) -> f64 {
        self.served
    }

    pub(super) fn raise_to(&mut self, floor: f64) -> f64 {
        self.served = self.served.max(floor);
        self.served
    }

    pub(super) fn charge(&mut self, took: Duration, weight: u32, now: Now) {
        self.served += took.as_secs_f64() / f64::from(weight);
        self.recent_seconds = self.recent(now) + took.as_secs_f64();
        self.recent_at = now;
    }

    /// How many threads the job has lately kept busy.
    pub(super) fn cores(&self, now: Now) -> f64 {
        let window = RECENT_SECONDS * (1.0 - (-now.as_secs_f64() / RECENT_SECONDS).exp());
        if window > 0.0 { self.recent(now) / window } else { 0.0 }
    }

    fn recent(&self, now: Now) -> f64 {
        self.recent_seconds * (-now.saturating_sub(self.recent_at).as_secs_f64() / RECENT_SECONDS).exp()
    }
}

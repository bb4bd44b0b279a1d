//! A rate, averaged over the last half minute or so.

use crate::clock::Now;

const WINDOW_SECONDS: f64 = 30.0;

#[derive(Debug, Default)]
pub(super) struct Recent {
    began: Now,
    sum: f64,
    summed_at: Now,
}

impl Recent {
    pub(super) fn since(began: Now) -> Self {
        Self { began, ..Self::default() }
    }

    pub(super) fn add(&mut self, amount: f64, now: Now) {
        self.sum = self.sum * fading(self.summed_at, now) + amount;
        self.summed_at = now;
    }

    pub(super) fn per_second(&self, now: Now) -> f64 {
        let window = WINDOW_SECONDS * (1.0 - fading(self.began, now));
        if window > 0.0 { self.sum * fading(self.summed_at, now) / window } else { 0.0 }
    }
}

fn fading(then: Now, now: Now) -> f64 {
    (-now.saturating_sub(then).as_secs_f64() / WINDOW_SECONDS).exp()
}

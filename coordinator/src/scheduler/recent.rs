//! A rate, averaged over the last half minute or so, or longer where its events are rare.

use std::time::Duration;

use crate::clock::Now;

const SHORTEST_WINDOW: Duration = Duration::from_secs(30);
/// With this many events in the window, a steady rate seems to swing by an eighth.
const EVENTS_IN_A_WINDOW: u32 = 4;

#[derive(Debug, Default)]
pub(super) struct Recent {
    longest_gap: Duration,
    /// Both sums fade alike, so their ratio stays true when the window grows.
    amount: f64,
    seconds: f64,
    summed_at: Now,
}

impl Recent {
    pub(super) fn since(began: Now) -> Self {
        Self { summed_at: began, ..Self::default() }
    }

    /// `gap` is how long the next such event may take to come.
    pub(super) fn add(&mut self, amount: f64, gap: Duration, now: Now) {
        self.longest_gap = self.longest_gap.max(gap);
        let (earlier, seconds) = self.sums_at(now);
        (self.amount, self.seconds, self.summed_at) = (earlier + amount, seconds, now);
    }

    pub(super) fn per_second(&self, now: Now) -> f64 {
        let (amount, seconds) = self.sums_at(now);
        if seconds > 0.0 { amount / seconds } else { 0.0 }
    }

    fn sums_at(&self, now: Now) -> (f64, f64) {
        let window = SHORTEST_WINDOW.max(EVENTS_IN_A_WINDOW * self.longest_gap).as_secs_f64();
        let fading = (-now.saturating_sub(self.summed_at).as_secs_f64() / window).exp();
        (self.amount * fading, self.seconds * fading + window * (1.0 - fading))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_busy_core_shows_as_about_one_however_long_its_units_are() {
        for seconds in [1, 20, 600] {
            let (unit, mut cores) = (Duration::from_secs(seconds), Recent::default());
            for done in 1..100 {
                let before = cores.per_second(unit * done);
                cores.add(unit.as_secs_f64(), unit, unit * done);
                let after = cores.per_second(unit * done);
                assert!(done < 10 || (0.85..1.15).contains(&before), "{before} with units of {seconds} s");
                assert!((0.85..1.15).contains(&after), "{after} with units of {seconds} s");
            }
        }
    }
}

//! Turns the time that an engine's model gives a sweep into this machine's time.

/// Sums over the timed sweeps.
#[derive(Default)]
pub(super) struct Pace {
    real_seconds: f64,
    model_seconds: f64,
}

impl Pace {
    /// Notes a timed sweep. `model_seconds` is for all of it, even if it was given up.
    pub(super) fn add(&mut self, model_seconds: f64, real_seconds: f64, is_finished: bool) {
        // Part of a sweep can show that the model is too hopeful, but not that it is too gloomy.
        if is_finished || real_seconds > self.seconds(model_seconds) {
            self.real_seconds += real_seconds;
            self.model_seconds += model_seconds;
        }
    }

    /// The model is taken at its word until a sweep is timed.
    pub(super) fn seconds(&self, model_seconds: f64) -> f64 {
        let ratio = if self.model_seconds > 0.0 { self.real_seconds / self.model_seconds } else { 1.0 };
        model_seconds * ratio
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_sweep_that_was_given_up_counts_only_if_it_outlasted_the_model() {
        let mut pace = Pace::default();
        pace.add(3.0, 0.1, false);
        assert_eq!(pace.seconds(1.0), 1.0);
        pace.add(3.0, 6.0, false);
        assert_eq!(pace.seconds(1.0), 2.0);
    }
}

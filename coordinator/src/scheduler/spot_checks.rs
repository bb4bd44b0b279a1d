//! Which outcomes are drawn to be run again, in jobs without replicas.

use std::collections::HashMap;

use fastrand::Rng;
use leapcount_shared::Author;

/// Past this, every worker counts as new again.
const MOST_REMEMBERED: usize = 200_000;

pub(crate) struct SpotChecks {
    rate: f64,
    /// How many of each worker's outcomes have been in a draw.
    draws: HashMap<Author, u32>,
    rng: Rng,
}

impl SpotChecks {
    /// Workers must not be able to guess the seed, or they could lie whenever they are not drawn.
    pub(crate) fn new(rate: f64, seed: u64) -> Self {
        Self { rate, draws: HashMap::new(), rng: Rng::with_seed(seed) }
    }

    pub(super) fn are_on(&self) -> bool {
        self.rate > 0.0
    }

    /// A worker's nth outcome is drawn with chance 1/n², or at the usual rate if that is more.
    pub(super) fn draw(&mut self, author: &Author) -> bool {
        if self.draws.len() == MOST_REMEMBERED {
            self.draws.clear();
        }
        let draws = self.draws.entry(author.clone()).or_default();
        *draws = draws.saturating_add(1);
        self.rng.f64() < f64::from(*draws).powi(-2).max(self.rate)
    }
}

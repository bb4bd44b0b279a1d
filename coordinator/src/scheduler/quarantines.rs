//! Which workers are in quarantine, and which outcomes are drawn for a spot check.

use std::collections::{BTreeMap, HashMap};

use fastrand::Rng;
use leapcount_shared::{Author, Quarantine};

/// Past this, every worker counts as new again.
const MOST_REMEMBERED: usize = 200_000;

pub(crate) struct Trust {
    quarantined: BTreeMap<Author, String>,
    spot_check_rate: f64,
    draws: HashMap<Author, u32>,
    /// Workers must not be able to foresee it.
    dice: Rng,
}

impl Trust {
    pub(crate) fn new(quarantined: Vec<Quarantine>, spot_check_rate: f64, dice: Rng) -> Self {
        let quarantined = quarantined.into_iter().map(|entry| (entry.author, entry.reason)).collect();
        Self { quarantined, spot_check_rate, draws: HashMap::new(), dice }
    }

    pub(super) fn bars(&self, author: &Author) -> bool {
        self.quarantined.contains_key(author)
    }

    /// What to tell a worker that is in quarantine.
    pub(super) fn refusal(&self, author: &Author) -> Option<String> {
        let reason = self.quarantined.get(author)?;
        Some(format!(
            "{author} is in quarantine, because {reason}; test the machine's memory and build leapcount \
             again, then start the worker with another --name"
        ))
    }

    pub(super) fn bar(&mut self, Quarantine { author, reason }: Quarantine) {
        self.quarantined.insert(author, reason);
    }

    pub(crate) fn quarantined(&self) -> Vec<Quarantine> {
        let entry = |(author, reason): (&Author, &String)| Quarantine {
            author: author.clone(),
            reason: reason.clone(),
        };
        self.quarantined.iter().map(entry).collect()
    }

    pub(super) fn checks_spots(&self) -> bool {
        self.spot_check_rate > 0.0
    }

    /// A worker's nth outcome is drawn with chance 1/n², or at the usual rate if that is more.
    pub(super) fn draw(&mut self, author: &Author) -> bool {
        if self.draws.len() == MOST_REMEMBERED {
            self.draws.clear();
        }
        let draws = self.draws.entry(author.clone()).or_default();
        *draws = draws.saturating_add(1);
        self.dice.f64() < f64::from(*draws).powi(-2).max(self.spot_check_rate)
    }
}

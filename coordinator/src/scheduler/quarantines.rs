//! The workers that were caught giving a wrong outcome.

use std::collections::BTreeMap;

use leapcount_shared::{Author, Quarantine};

/// Each with the reason.
#[derive(Clone)]
pub(crate) struct Quarantines(BTreeMap<Author, String>);

impl Quarantines {
    pub(crate) fn new(stored: Vec<Quarantine>) -> Self {
        Self(stored.into_iter().map(|entry| (entry.author, entry.reason)).collect())
    }

    pub(super) fn contains(&self, author: &Author) -> bool {
        self.0.contains_key(author)
    }

    /// What to tell a worker, if it is in quarantine.
    pub(super) fn refusal(&self, author: &Author) -> Option<String> {
        let reason = self.0.get(author)?;
        Some(format!(
            "{author} is in quarantine, because {reason}; test the machine's memory and build leapcount \
             again, then start the worker with another --name"
        ))
    }

    pub(super) fn add(&mut self, Quarantine { author, reason }: Quarantine) {
        self.0.insert(author, reason);
    }

    pub(super) fn list(&self) -> Vec<Quarantine> {
        let entry = |(author, reason): (&Author, &String)| Quarantine {
            author: author.clone(),
            reason: reason.clone(),
        };
        self.0.iter().map(entry).collect()
    }
}

//! The changes that a rebuild asks for. They may be too many for one commit, so they come in steps,
//! and the stored units tile the search after each.
//!
//! The steps are taken from the highest key down. So when a unit's outcome is withdrawn, the units
//! that were split from it have lost theirs already, and nothing hangs on them.

use leapcount_shared::{History, JobId, Unit, UnitKey};

use crate::change::Change;

/// Gives one unit another history.
pub(super) struct Step {
    pub(super) withdrawn: Vec<UnitKey>,
    pub(super) history: History,
    pub(super) added: Vec<Unit>,
}

pub(crate) struct Repairs {
    pub(super) id: JobId,
    pub(super) dropped_samples: Vec<Change>,
    /// In key order.
    pub(super) steps: Vec<Step>,
}

impl Repairs {
    pub(crate) fn is_empty(&self) -> bool {
        self.dropped_samples.is_empty() && self.steps.is_empty()
    }

    /// Whole steps, until they make this many changes.
    pub(crate) fn take(&mut self, enough: usize) -> Vec<Change> {
        let (id, samples) = (self.id, &mut self.dropped_samples);
        let mut changes = samples.split_off(samples.len().saturating_sub(enough));
        while changes.len() < enough
            && let Some(Step { withdrawn, history, added }) = self.steps.pop()
        {
            changes.extend(withdrawn.into_iter().map(|key| Change::Withdrawn { id, key }));
            let histories = [history].into_iter().chain(added.into_iter().map(History::from));
            changes.extend(histories.map(|history| Change::Unit { id, history }));
        }
        changes
    }
}

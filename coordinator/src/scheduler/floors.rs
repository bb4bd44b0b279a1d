//! Keeps a job from saving up a claim while it has no units to give, or no worker that can take them.
//!
//! A job's *service* is the time that it has had, over its weight, and the job with the least goes next.
//! A *floor* is the least service that a job counts as having had once it gets a unit. Each worker has its own,
//! because workers differ in which jobs they can run: a job that runs ahead on one worker says nothing of how
//! the others are to share another.

#[derive(Clone, Copy, Default)]
pub(super) struct Floors {
    in_turn: f64,
    /// For the units that only fill threads while the worker keeps room. Their jobs run ahead of the one that waits.
    out_of_turn: f64,
}

impl Floors {
    /// Call this just before a job gets a unit. `served` is for its finished units, and `service` adds its leased ones.
    pub(super) fn level_with(&mut self, served: &mut f64, service: f64, is_in_turn: bool) {
        let floor = if is_in_turn { &mut self.in_turn } else { &mut self.out_of_turn };
        // Leased units count, or a job with long ones would seem to lag, and then be charged for them twice.
        *served += (*floor - service).max(0.0);
        *floor = floor.max(*served);
        self.out_of_turn = self.out_of_turn.max(self.in_turn);
    }
}

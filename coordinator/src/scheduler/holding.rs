//! Who holds a leased unit, and when that holder is too slow.
//!
//! An overdue unit is offered to others. Its holder may go on, and the first outcome counts.
//! The *wait* is four times the job's longest unit so far, and at least a lease time.
//!
//! | Holder | While fresh units wait | Once none waits |
//! |---|---|---|
//! | A worker | Overdue after eight waits, if any unit has been timed | Overdue one wait later |
//! | A bundle | Keeps it for its hold | The same as a worker, if any worker is connected |

use std::time::Duration;

use leapcount_shared::Session;

use crate::clock::Now;

const LONGEST_UNITS_IN_A_WAIT: u32 = 4;
/// While others have work, a slow holder delays no one.
const WAITS_WHILE_BUSY: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    Worker(Session),
    Bundle { until: Now },
}

/// What decides, at one tick, how long a job's holders get.
pub(super) struct Patience {
    pub(super) lease_time: Duration,
    /// Zero until a unit has been timed.
    pub(super) longest_unit: Duration,
    pub(super) demand: Demand,
}

/// Whether others could use a unit that was taken back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Demand {
    /// Fresh units wait, so no one is short of work.
    OtherWorkWaits,
    /// No fresh unit waits, and no worker is connected.
    NoWorkers,
    /// No fresh unit waits, and workers are connected.
    WorkersWait,
}

/// One holder's time with one unit.
pub(super) struct Holding {
    pub(super) holder: Holder,
    pub(super) since: Now,
    /// The first tick at which the job had no fresh unit to hand out instead.
    among_last_since: Option<Now>,
}

impl Holding {
    pub(super) fn new(holder: Holder, since: Now) -> Self {
        Self { holder, since, among_last_since: None }
    }

    /// Returns whether the unit is overdue.
    pub(super) fn tick(&mut self, now: Now, patience: &Patience) -> bool {
        let wait = patience.lease_time.max(LONGEST_UNITS_IN_A_WAIT * patience.longest_unit);
        match (self.holder, patience.demand) {
            (Holder::Bundle { until }, _) if now >= until => true,
            (Holder::Bundle { .. }, Demand::OtherWorkWaits | Demand::NoWorkers) => false,
            (Holder::Worker(_), Demand::OtherWorkWaits) => {
                !patience.longest_unit.is_zero() && now >= self.since + WAITS_WHILE_BUSY * wait
            }
            _ => now >= *self.among_last_since.get_or_insert(now) + wait,
        }
    }
}

//! How much memory a count may use.

use sysinfo::System;

/// What the program needs besides its states.
const OWN_BYTES: u64 = 16 << 20;
pub(crate) const LEAST_BYTES: u64 = 2 * OWN_BYTES;

/// Half of what is free on the machine, or in its cgroup if that is less.
pub(crate) fn safe_share() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let in_cgroup =
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    (system.available_memory().min(in_cgroup) / 2).max(LEAST_BYTES)
}

/// The part of a limit that states may fill. The rest is for the program and its allocator.
pub(crate) fn for_states(limit: u64) -> u64 {
    limit.saturating_sub(OWN_BYTES) / 4 * 3
}

//! Keeps the holes that freed chunks leave in the heap from adding up past a sweep's limit.
//!
//! Chunks are freed in another order than they were made, and by another thread. glibc keeps such
//! holes resident, which on 8×8 came to a third more than the layers themselves.

use crate::toolkit::{LEAST_SPARE_BYTES, give_back_free_memory};

/// What may be resident beyond the limit: this share of it, or the allocator's spare if that is more.
const SPARE_SHARE: u64 = 32;

/// Gives the holes back to the system only when they might matter, since using them again costs time.
pub(super) struct Holes {
    most_bytes: u64,
    /// All that was freed since they were last given back. Much of it has been used again.
    freed_bytes: u64,
}

impl Holes {
    pub(super) fn within(most_bytes: u64) -> Self {
        Self { most_bytes: most_bytes + (most_bytes / SPARE_SHARE).max(LEAST_SPARE_BYTES), freed_bytes: 0 }
    }

    pub(super) fn add(&mut self, freed_bytes: u64) {
        self.freed_bytes += freed_bytes;
    }

    /// Call it before the sweep comes to hold this many bytes.
    pub(super) fn make_room_for(&mut self, bytes: u64) {
        if self.freed_bytes > LEAST_SPARE_BYTES && bytes + self.freed_bytes > self.most_bytes {
            give_back_free_memory();
            self.freed_bytes = 0;
        }
    }
}

/// The next sweep may run on other threads, which would not use these holes.
impl Drop for Holes {
    fn drop(&mut self) {
        self.make_room_for(self.most_bytes);
    }
}

//! Remembers how many ways there are to finish a position.
//!
//! The paths a b c d and a c b d leave the same cells free and stand on the same cell, so only the
//! first is searched. A look-up reads one entry, and a new entry replaces whatever was in its slot.

use crate::toolkit::CellSet;

/// Larger counts are not kept, which bounds every sum by the number of nodes visited.
pub(super) const COUNT_BITS: u32 = 42;

/// A position: the free cells, which are never none, and the cells that the path runs between.
#[derive(Clone, Copy)]
pub(super) struct Key<const W: usize> {
    free: CellSet<W>,
    tips: u16,
}

impl<const W: usize> Key<W> {
    /// The same for both orders of the tips. An open end is written as the head twice.
    #[inline(always)]
    pub(super) fn new(free: CellSet<W>, a: u8, b: u8) -> Self {
        Self { free, tips: u16::from_le_bytes([a.min(b), a.max(b)]) }
    }
}

#[derive(Clone, Copy)]
struct Entry<const W: usize> {
    free: CellSet<W>,
    count_and_tips: u64,
}

/// Direct-mapped, and it compares whole keys: a collision can cost time but never a count.
pub(super) struct Memo<const W: usize> {
    entries: Vec<Entry<W>>,
    shift: u32,
}

impl<const W: usize> Memo<W> {
    pub(super) fn new(bits: u8) -> Self {
        let empty = Entry { free: CellSet::EMPTY, count_and_tips: 0 };
        Self { entries: vec![empty; 1 << bits], shift: 64 - u32::from(bits) }
    }

    #[inline(always)]
    pub(super) fn slot(&self, key: Key<W>) -> usize {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let seed = u64::from(key.tips).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let mix = |hash: u64, word: &u64| (hash.rotate_left(32) ^ word).wrapping_mul(ODD);
        (key.free.0.iter().fold(seed, mix) >> self.shift) as usize
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: usize, key: Key<W>) -> Option<u64> {
        let entry = self.entries[slot];
        let is_same = (entry.free ^ key.free).is_empty() & (entry.count_and_tips as u16 == key.tips);
        is_same.then_some(entry.count_and_tips >> 16)
    }

    #[inline(always)]
    pub(super) fn put(&mut self, slot: usize, key: Key<W>, count: u64) {
        if count >> COUNT_BITS == 0 {
            self.entries[slot] = Entry { free: key.free, count_and_tips: count << 16 | u64::from(key.tips) };
        }
    }
}

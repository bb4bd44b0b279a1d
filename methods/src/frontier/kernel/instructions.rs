//! The inner loops, in a portable form that defines their results. `avx2.rs` gives the same results
//! for eight counts at a time.

use super::block_map::PLACES;
use super::packed::{Block, Header, Packer};

/// Marks and sums are looked at this many at a time.
pub(super) const GROUP: usize = 32;
pub(super) const MARKED: u8 = 0x80;
/// Vectors write this many entries, even past the end of a list.
pub(super) const LANES: usize = 8;

/// Counts of up to 32 bits, each with the number of its pairing.
pub(super) struct SmallCounts {
    pub(super) numbers: [u32; Self::ROOM],
    pub(super) counts: [u32; Self::ROOM],
    pub(super) length: usize,
}

impl SmallCounts {
    /// A whole block, and as much again for packing to work in.
    const ROOM: usize = 2 * PLACES + 2 * LANES;

    pub(super) fn new() -> Box<Self> {
        Box::new(Self { numbers: [0; _], counts: [0; _], length: 0 })
    }

    #[inline(always)]
    fn push(&mut self, number: u32, count: u32) {
        (self.numbers[self.length], self.counts[self.length]) = (number, count);
        self.length += 1;
    }
}

/// The instructions that the kernel uses. Each function must be inlined into [`Work::run`], or it
/// would be compiled without them.
pub(super) trait Instructions: Copy {
    /// Makes the list a block's counts.
    #[inline(always)]
    fn unpack(self, block: Block<'_>, list: &mut SmallCounts) {
        unpack_one_by_one(block, list);
    }

    /// Clears the sums of at most one block, and makes the list those that were not zero.
    #[inline(always)]
    fn take_sums(self, sums: &mut [[u32; LANES]], list: &mut SmallCounts) {
        list.length = 0;
        for (first, eight) in (0..).step_by(LANES).zip(sums).filter(|(_, eight)| **eight != [0; LANES]) {
            for (number, sum) in (first..).zip(std::mem::take(eight)) {
                list.push(number, sum);
                list.length -= usize::from(sum == 0);
            }
        }
    }

    /// Writes the list, which is not empty, as a block. Returns the bits of the largest count.
    #[inline(always)]
    fn pack(self, list: &mut SmallCounts, out: &mut Packer) -> u32 {
        pack_one_by_one(list, out)
    }

    /// One bit for each mark.
    #[inline(always)]
    fn bits(self, marks: &[u8; GROUP]) -> u32 {
        // The product gathers the top bit of each byte in the top byte.
        let gather =
            |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u32;
        marks.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight))
    }

    /// Clears the marks of at most one block, lists their places in order, and returns how many.
    #[inline(always)]
    fn take_marked(self, marks: &mut [u8], places: &mut [u32]) -> usize {
        let mut found = 0;
        for (index, group) in marks.as_chunks_mut().0.iter_mut().enumerate() {
            let bits = self.bits(group);
            if bits == 0 {
                continue;
            }
            *group = [0; GROUP];
            for (quarter, eight) in bits.to_le_bytes().into_iter().enumerate() {
                let first = (index * GROUP + quarter * LANES) as u32;
                for (listed, place) in
                    places[found..found + LANES].iter_mut().zip(SET_BITS[usize::from(eight)])
                {
                    *listed = first + u32::from(place);
                }
                found += eight.count_ones() as usize;
            }
        }
        found
    }
}

#[inline(always)]
pub(super) fn unpack_one_by_one(block: Block<'_>, list: &mut SmallCounts) {
    list.length = block.header.entries;
    for (index, ((number, count), place)) in
        list.numbers.iter_mut().zip(&mut list.counts).zip(block.places()).enumerate()
    {
        (*number, *count) = (place as u32, block.count_word(index, 0) as u32);
    }
}

#[inline(always)]
pub(super) fn pack_one_by_one(list: &SmallCounts, out: &mut Packer) -> u32 {
    let (places, counts) = (&list.numbers[..list.length], &list.counts[..list.length]);
    let any = counts.iter().fold(0, |any, count| any | count);
    let header = Header::new(list.length, gap_bits(places), u32::BITS - any.leading_zeros());
    let (stride, mut next_place) = (header.entry_bytes(), 0);
    let bytes = out.append_block(header);
    for (index, (&place, &count)) in places.iter().zip(counts).enumerate() {
        let entry = u64::from(place - next_place) | u64::from(count) << header.gap_bits;
        bytes[index * stride..][..8].copy_from_slice(&entry.to_le_bytes());
        next_place = place + 1;
    }
    header.count_bits
}

/// The bits of the largest gap before one of these places.
#[inline(always)]
pub(super) fn gap_bits(places: &[u32]) -> u32 {
    let gaps =
        places.iter().zip(&places[1..]).fold(places[0], |gaps, (before, place)| gaps | (place - before - 1));
    u32::BITS - gaps.leading_zeros()
}

/// For each byte, the places of its set bits.
pub(super) static SET_BITS: [[u8; LANES]; 256] = {
    let mut table = [[0; LANES]; 256];
    let mut byte: usize = 0;
    while byte < 256 {
        let (mut rest, mut found) = (byte, 0);
        while rest != 0 {
            table[byte][found] = rest.trailing_zeros() as u8;
            (rest, found) = (rest & (rest - 1), found + 1);
        }
        byte += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Instructions for Portable {}

/// Work that can be done with any instructions.
pub(super) trait Work {
    type Output;

    fn run(self, cpu: impl Instructions) -> Self::Output;
}

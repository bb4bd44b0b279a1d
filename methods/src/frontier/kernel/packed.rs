//! How one pattern's counts are stored: only those that are not zero, each in as few bytes as the
//! largest of its block needs.
//!
//! ```text
//! up to 10 tips:  block
//! more tips:      entries (4 bytes), bits (4 bytes), then for each block that has a count:
//!                 the blocks skipped (LEB128), block
//! block:          header (4 bytes: entries, gap bits, count bits), then for each entry:
//!                 the pairings skipped, and above those bits the count
//! ```
//!
//! The counts 3, 1 and 200 of pairings 0, 5 and 6 have the gaps 0, 4 and 0. Those need 3 bits and
//! the counts 8, so the block takes 4 + 3 × 2 bytes.

use super::pairings::BLOCK_TIPS;

/// Stored bytes are followed by at least this many more, so that whole words can be read.
pub(super) const PADDING: usize = 40;
pub(super) const HEADER_BYTES: usize = 4;
pub(super) const SUMMARY_BYTES: usize = 8;
/// An entry that does not fit one word has its gap in two bytes of its own.
pub(super) const WIDE_GAP_BYTES: usize = 2;
const WIDE_GAP_BITS: u32 = 8 * WIDE_GAP_BYTES as u32;

/// The sizes of a block's entries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Header {
    pub(super) entries: usize,
    pub(super) gap_bits: u32,
    pub(super) count_bits: u32,
}

impl Header {
    #[inline(always)]
    pub(super) fn new(entries: usize, gap_bits: u32, count_bits: u32) -> Self {
        let is_wide = gap_bits + count_bits >= u64::BITS;
        Self { entries, gap_bits: if is_wide { WIDE_GAP_BITS } else { gap_bits }, count_bits }
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        let word = word_at(bytes, 0) as u32;
        Self { entries: word as usize % 1024, gap_bits: (word >> 10) % 32, count_bits: word >> 15 }
    }

    #[inline(always)]
    pub(super) fn to_bytes(self) -> [u8; HEADER_BYTES] {
        assert!(self.count_bits < 1 << 17, "no graph within the limits has so many cycles");
        (self.entries as u32 | self.gap_bits << 10 | self.count_bits << 15).to_le_bytes()
    }

    #[inline(always)]
    pub(super) fn is_wide(self) -> bool {
        self.gap_bits == WIDE_GAP_BITS
    }

    #[inline(always)]
    pub(super) fn entry_bytes(self) -> usize {
        (self.gap_bits + self.count_bits).div_ceil(8) as usize
    }
}

#[inline(always)]
pub(super) fn word_at(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(*bytes[at..].first_chunk().expect("stored bytes are padded"))
}

/// The counts of one pattern.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Packed<'a> {
    /// They run on past `length`, into other patterns and the padding.
    pub(super) bytes: &'a [u8],
    pub(super) length: usize,
}

impl<'a> Packed<'a> {
    /// How many counts there are, and the bits of the largest.
    #[inline(always)]
    pub(super) fn summary(self, tips: usize) -> (usize, u32) {
        if tips <= BLOCK_TIPS {
            let header = Header::read(self.bytes);
            return (header.entries, header.count_bits);
        }
        let word = word_at(self.bytes, 0);
        (word as u32 as usize, (word >> 32) as u32)
    }

    #[inline(always)]
    pub(super) fn blocks(self, tips: usize) -> Blocks<'a> {
        let are_many = tips > BLOCK_TIPS;
        Blocks { packed: self, at: if are_many { SUMMARY_BYTES } else { 0 }, next_number: 0, are_many }
    }
}

pub(super) struct Blocks<'a> {
    packed: Packed<'a>,
    at: usize,
    next_number: usize,
    are_many: bool,
}

impl<'a> Iterator for Blocks<'a> {
    type Item = Block<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Block<'a>> {
        if self.at == self.packed.length {
            return None;
        }
        let (mut number, mut shift, mut has_more) = (self.next_number, 0, self.are_many);
        while has_more {
            let byte = self.packed.bytes[self.at];
            number += usize::from(byte & 0x7f) << shift;
            (self.at, shift, has_more) = (self.at + 1, shift + 7, byte > 0x7f);
        }
        let header = Header::read(&self.packed.bytes[self.at..]);
        let entries = &self.packed.bytes[self.at + HEADER_BYTES..];
        self.at += HEADER_BYTES + header.entries * header.entry_bytes();
        self.next_number = number + 1;
        Some(Block { number, header, entries })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub(super) number: usize,
    pub(super) header: Header,
    pub(super) entries: &'a [u8],
}

impl Block<'_> {
    /// The places of its pairings, in order.
    #[inline(always)]
    pub(super) fn places(self) -> impl Iterator<Item = usize> {
        let (stride, gap_mask) = (self.header.entry_bytes(), (1 << self.header.gap_bits) - 1);
        let mut next_place = 0;
        (0..self.header.entries).map(
            #[inline(always)]
            move |index| {
                next_place += (word_at(self.entries, index * stride) & gap_mask) as usize + 1;
                next_place - 1
            },
        )
    }

    /// Its entries in order, each as a place and a count of so many words, which must be enough.
    #[inline(always)]
    pub(super) fn wide_entries<const WORDS: usize>(self) -> impl Iterator<Item = (usize, [u64; WORDS])> {
        const { assert!(WIDE_GAP_BYTES + 8 * WORDS <= PADDING) };
        let Header { entries, gap_bits, count_bits } = self.header;
        let (stride, gap_mask) = (self.header.entry_bytes(), (1 << gap_bits) - 1);
        let (skipped_bytes, skipped_bits) =
            if self.header.is_wide() { (WIDE_GAP_BYTES, 0) } else { (0, gap_bits) };
        let masks: [u64; WORDS] = std::array::from_fn(|word| {
            !u64::MAX.unbounded_shl(count_bits.saturating_sub(word as u32 * u64::BITS))
        });
        let mut next_place = 0;
        (0..entries).map(
            #[inline(always)]
            move |index| {
                let entry = &self.entries[index * stride..][..WIDE_GAP_BYTES + 8 * WORDS];
                next_place += (word_at(entry, 0) & gap_mask) as usize + 1;
                let word =
                    |word: usize| word_at(entry, skipped_bytes + 8 * word) >> skipped_bits & masks[word];
                (next_place - 1, std::array::from_fn(word))
            },
        )
    }

    /// One word of an entry's count, from the lowest. It is zero past the last.
    #[inline(always)]
    pub(super) fn count_word(self, index: usize, word: usize) -> u64 {
        let bits = self.header.count_bits.saturating_sub(word as u32 * u64::BITS);
        if bits == 0 {
            return 0;
        }
        let (skipped_bytes, skipped_bits) =
            if self.header.is_wide() { (WIDE_GAP_BYTES, 0) } else { (0, self.header.gap_bits) };
        let stored = word_at(self.entries, index * self.header.entry_bytes() + skipped_bytes + 8 * word);
        stored >> skipped_bits & u64::MAX >> u64::BITS.saturating_sub(bits)
    }
}

/// Bytes that are being written. It keeps its room, so that a write needs no allocation.
#[derive(Default)]
pub(super) struct Packer {
    room: Vec<u8>,
    pub(super) length: usize,
}

impl Packer {
    /// Adds this many bytes, and returns them for writing, with the padding after them.
    #[inline(always)]
    pub(super) fn append(&mut self, bytes: usize) -> &mut [u8] {
        let start = self.length;
        self.length += bytes;
        if self.room.len() < self.length + PADDING {
            self.grow();
        }
        &mut self.room[start..self.length + PADDING]
    }

    /// Writes a header, and returns the room for its entries. An entry may be written as whole words,
    /// since the next one overwrites what is too much.
    #[inline(always)]
    pub(super) fn append_block(&mut self, header: Header) -> &mut [u8] {
        let (head, entries) =
            self.append(HEADER_BYTES + header.entries * header.entry_bytes()).split_at_mut(HEADER_BYTES);
        head.copy_from_slice(&header.to_bytes());
        entries
    }

    #[cold]
    fn grow(&mut self) {
        let length = (self.length + PADDING) / 4 * 5 + 4096;
        self.room.reserve_exact(length - self.room.len());
        self.room.resize(length, 0);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.append(bytes.len())[..bytes.len()].copy_from_slice(bytes);
    }

    #[inline(always)]
    pub(super) fn push_skipped_blocks(&mut self, mut skipped: usize) {
        while skipped > 0x7f {
            self.push(&[skipped as u8 | 0x80]);
            skipped >>= 7;
        }
        self.push(&[skipped as u8]);
    }

    /// Fills in the summary of the pattern that begins at `start`.
    pub(super) fn set_summary(&mut self, start: usize, entries: usize, count_bits: u32) {
        let word = entries.min(u32::MAX as usize) as u64 | u64::from(count_bits) << 32;
        self.room[start..start + SUMMARY_BYTES].copy_from_slice(&word.to_le_bytes());
    }

    /// Gives up its room if that is more than this.
    pub(super) fn keep_at_most(&mut self, bytes: u64) {
        if self.room.len() as u64 > bytes {
            *self = Self::default();
        }
    }

    /// Takes all that was written, padded. A room of over `most_kept` goes with it, which spares a copy.
    pub(super) fn take(&mut self, most_kept: u64) -> Box<[u8]> {
        self.append(0);
        let length = std::mem::take(&mut self.length) + PADDING;
        if self.room.len() as u64 <= most_kept {
            return self.room[..length].into();
        }
        self.room.truncate(length);
        std::mem::take(&mut self.room).into()
    }
}

/// A pattern that is being packed.
pub(super) struct PatternWriter {
    start: usize,
    has_many_blocks: bool,
    next_number: usize,
    entries: usize,
    count_bits: u32,
}

impl PatternWriter {
    #[inline(always)]
    pub(super) fn begin(tips: usize, out: &mut Packer) -> Self {
        let (start, has_many_blocks) = (out.length, tips > BLOCK_TIPS);
        if has_many_blocks {
            out.append(SUMMARY_BYTES);
        }
        Self { start, has_many_blocks, next_number: 0, entries: 0, count_bits: 0 }
    }

    #[inline(always)]
    pub(super) fn begin_block(&mut self, number: usize, entries: usize, out: &mut Packer) {
        if self.has_many_blocks {
            out.push_skipped_blocks(number - self.next_number);
        }
        (self.next_number, self.entries) = (number + 1, self.entries + entries);
    }

    #[inline(always)]
    pub(super) fn end_block(&mut self, count_bits: u32) {
        self.count_bits = self.count_bits.max(count_bits);
    }

    /// Returns the number of counts.
    #[inline(always)]
    pub(super) fn finish(self, out: &mut Packer) -> usize {
        if self.entries == 0 {
            out.length = self.start;
        } else if self.has_many_blocks {
            out.set_summary(self.start, self.entries, self.count_bits);
        }
        self.entries
    }
}

//! Adds up the counts of one pattern from those of the patterns that lead to it.
//!
//! The stored counts are scattered into a plain array with a sum for every pairing, which stays in
//! the cache, and the sums that are not zero are packed again. So the time goes with those counts.
//! The sums are made wide enough beforehand, from the widths of the sources, so none can overflow.
//!
//! | Sums | How |
//! |---|---|
//! | Up to 32 bits, the usual case | With vectors, which find the sums that are not zero |
//! | Wider | In as many words as they need, each with a mark to find it by |
//! | Too many for an array, or nearly all zero | By sorting, in as many passes as keep it within its memory |

use std::ops::Range;

use super::block_map::{BlockMap, PLACES};
use super::instructions::{GROUP, Instructions, LANES, MARKED, SmallCounts, gap_bits};
use super::packed::{Block, Header, Packed, Packer, PatternWriter, WIDE_GAP_BYTES};
use super::pairings::{BLOCK_SPAN, BLOCK_TIPS, Relink, span};

/// With more pairings than this for each count, marks are quicker to look through than sums.
const MOST_SUMS_PER_COUNT: usize = 200;
/// With more than this, sorting is quicker still.
const MOST_MARKS_PER_COUNT: usize = 2000;
/// A sort that is too large is divided at the ends of this many equal ranges of the sums.
const SORTING_RANGES: usize = 4096;
/// In place of a number of words: it is known only at run time.
const ANY_WORDS: usize = 0;

/// A pattern that leads to the one that is being added up.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) counts: Packed<'a>,
    pub(super) tips: usize,
    pub(super) relink: Relink,
}

/// One thread's room to add in. Between patterns, its sums and marks are all zero.
pub(super) struct Adder {
    small_sums: Vec<u32>,
    sums: Vec<u64>,
    marks: Vec<u8>,
    list: Box<SmallCounts>,
    most_bytes: usize,
}

impl Adder {
    /// Each of its arrays takes at most about `most_bytes`, or one block if that is more, and all
    /// together half as much again.
    pub(super) fn new(most_bytes: usize) -> Self {
        let most_bytes = most_bytes.min(u32::MAX as usize);
        Self {
            small_sums: Vec::new(),
            sums: Vec::new(),
            marks: Vec::new(),
            list: SmallCounts::new(),
            most_bytes,
        }
    }

    /// Packs the sum of the relinked sources, which has `tips` tips, and returns how many of its
    /// counts are not zero. It writes nothing if all are.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        sources: &[Source<'_>],
        tips: usize,
        out: &mut Packer,
        cpu: impl Instructions,
    ) -> usize {
        if let [Source { counts, relink: Relink::Keep, .. }] = sources {
            out.push(&counts.bytes[..counts.length]);
            return counts.summary(tips).0;
        }
        // A pairing comes from one pairing of each source, or from `tips` of them by a join.
        let (mut entries, mut terms, mut term_bits, mut small_bound) = (0, 0, 0, 0);
        for source in sources {
            let (own_entries, bits) = source.counts.summary(source.tips);
            let own_terms = if source.tips > tips { tips as u64 } else { 1 };
            (entries, terms, term_bits) = (entries + own_entries, terms + own_terms, term_bits.max(bits));
            small_bound += own_terms.max(1) << bits.min(u32::BITS + 1);
        }
        let suits = |bytes: usize, most_per_count: usize| {
            tips <= BLOCK_TIPS || span(tips) <= (self.most_bytes / bytes).min(most_per_count * entries)
        };
        if small_bound <= 1 << u32::BITS && suits(size_of::<u32>(), MOST_SUMS_PER_COUNT) {
            return self.add_small(sources, tips, out, cpu);
        }
        let words = (term_bits + terms.next_power_of_two().ilog2()).div_ceil(u64::BITS) as usize;
        // Each of these calls is compiled for its own number of words.
        match words {
            _ if !suits(words * size_of::<u64>() + 1, MOST_MARKS_PER_COUNT) => {
                self.add_by_sorting(sources, entries, tips, words, out)
            }
            1 => self.add_wide::<1>(sources, tips, 1, out, cpu),
            2 => self.add_wide::<2>(sources, tips, 2, out, cpu),
            3 => self.add_wide::<3>(sources, tips, 3, out, cpu),
            4 => self.add_wide::<4>(sources, tips, 4, out, cpu),
            _ => self.add_wide::<ANY_WORDS>(sources, tips, words, out, cpu),
        }
    }

    #[inline(always)]
    fn add_small(
        &mut self,
        sources: &[Source<'_>],
        tips: usize,
        out: &mut Packer,
        cpu: impl Instructions,
    ) -> usize {
        // Counts that close a loop are added to one more sum, which spares a branch.
        let dump = span(tips).next_multiple_of(GROUP);
        if self.small_sums.len() <= dump {
            self.make_room(dump * size_of::<u32>());
        }
        let (sums, list) = (zeros(&mut self.small_sums, dump + 1), &mut *self.list);
        for source in sources {
            for block in source.counts.blocks(source.tips) {
                if let Some(map) = BlockMap::new(source.relink, source.tips, block.number) {
                    cpu.unpack(block, list);
                    add_list(list, &map, sums);
                }
            }
        }
        sums[dump] = 0;
        let mut pattern = PatternWriter::begin(tips, out);
        for (number, sums) in
            sums[..dump].as_chunks_mut::<LANES>().0.chunks_mut(BLOCK_SPAN / LANES).enumerate()
        {
            cpu.take_sums(sums, list);
            if list.length > 0 {
                pattern.begin_block(number, list.length, out);
                pattern.end_block(cpu.pack(list, out));
            }
        }
        pattern.finish(out)
    }

    #[inline(always)]
    fn add_wide<const WORDS: usize>(
        &mut self,
        sources: &[Source<'_>],
        tips: usize,
        words: usize,
        out: &mut Packer,
        cpu: impl Instructions,
    ) -> usize {
        let dump = span(tips).next_multiple_of(GROUP);
        if self.sums.len() <= dump * words || self.marks.len() <= dump {
            self.make_room(dump * (words * size_of::<u64>() + 1));
        }
        let (sums, marks) = (zeros(&mut self.sums, (dump + 1) * words), zeros(&mut self.marks, dump + 1));
        for source in sources {
            for block in source.counts.blocks(source.tips) {
                let Some(map) = BlockMap::new(source.relink, source.tips, block.number) else { continue };
                if map.starts_by_digit.is_some() {
                    scatter::<WORDS>(block, |place| map.target(place), words, sums, marks);
                } else {
                    let (table, sums, marks) =
                        (map.table, &mut sums[map.start * words..], &mut marks[map.start..]);
                    scatter::<WORDS>(block, move |place| table[place % PLACES] as usize, words, sums, marks);
                }
            }
        }
        let numbers = &mut self.list.numbers;
        sums[dump * words..].fill(0);
        marks[dump] = 0;
        let mut pattern = PatternWriter::begin(tips, out);
        for (number, marks) in marks[..dump].chunks_mut(BLOCK_SPAN).enumerate() {
            let found = cpu.take_marked(marks, numbers);
            if found > 0 {
                pattern.begin_block(number, found, out);
                pattern.end_block(pack_wide(
                    &numbers[..found],
                    words,
                    &mut sums[number * BLOCK_SPAN * words..],
                    out,
                ));
            }
        }
        pattern.finish(out)
    }

    /// The sources have `entries` counts in all.
    #[inline(never)]
    fn add_by_sorting(
        &mut self,
        sources: &[Source<'_>],
        entries: usize,
        tips: usize,
        words: usize,
        out: &mut Packer,
    ) -> usize {
        let term_bytes = size_of::<(usize, usize)>() + words * size_of::<u64>();
        let mut pattern = PatternWriter::begin(tips, out);
        for (numbers, most_terms) in sorting_passes(sources, entries, tips, self.most_bytes / term_bytes) {
            self.make_room(most_terms * term_bytes);
            // Each term is a pairing's new number, and where its count begins in `counts`.
            let (mut terms, mut counts) =
                (Vec::with_capacity(most_terms), Vec::with_capacity(most_terms * words));
            for_each_term(sources, |number, block, index| {
                if numbers.contains(&number) {
                    terms.push((number, counts.len()));
                    counts.extend((0..words).map(|word| block.count_word(index, word)));
                }
            });
            terms.sort_unstable_by_key(|&(number, _)| number);
            let (sums, places) = (zeros(&mut self.sums, BLOCK_SPAN * words), &mut self.list.numbers);
            for block in terms.chunk_by(|a, b| a.0 / BLOCK_SPAN == b.0 / BLOCK_SPAN) {
                let mut found = 0;
                for same in block.chunk_by(|a, b| a.0 == b.0) {
                    let place = same[0].0 % BLOCK_SPAN;
                    for &(_, at) in same {
                        add_words(&mut sums[place * words..][..words], |word| counts[at + word]);
                    }
                    places[found] = place as u32;
                    found += 1;
                }
                pattern.begin_block(block[0].0 / BLOCK_SPAN, found, out);
                pattern.end_block(pack_wide(&places[..found], words, sums, out));
            }
        }
        pattern.finish(out)
    }

    /// Gives up the arrays if so many more bytes would not fit beside them.
    #[cold]
    fn make_room(&mut self, bytes: usize) {
        let held = size_of_val(&*self.small_sums) + size_of_val(&*self.sums) + self.marks.len();
        if held + bytes > self.most_bytes + self.most_bytes / 2 {
            (self.small_sums, self.sums, self.marks) = Default::default();
        }
    }
}

/// Shows each count that closes no loop: its pairing's new number, its block and its index there.
#[inline(always)]
fn for_each_term(sources: &[Source<'_>], mut visit: impl FnMut(usize, &Block<'_>, usize)) {
    for source in sources {
        for block in source.counts.blocks(source.tips) {
            let Some(map) = BlockMap::new(source.relink, source.tips, block.number) else { continue };
            for (index, number) in block.places().map(|place| map.target(place)).enumerate() {
                if number != usize::MAX {
                    visit(number, &block, index);
                }
            }
        }
    }
}

/// Divides the new numbers into ranges of whole blocks, each with the most terms that it can have.
/// That is over `most_terms` only for a range that is not divided further.
fn sorting_passes(
    sources: &[Source<'_>],
    entries: usize,
    tips: usize,
    most_terms: usize,
) -> Vec<(Range<usize>, usize)> {
    if entries <= most_terms {
        return vec![(0..usize::MAX, entries)];
    }
    let width = span(tips).div_ceil(SORTING_RANGES).next_multiple_of(BLOCK_SPAN);
    let mut terms_by_range = vec![0; span(tips).div_ceil(width)];
    for_each_term(sources, |number, _, _| terms_by_range[number / width] += 1);
    let mut passes: Vec<(Range<usize>, usize)> = Vec::new();
    for (start, own) in (0..).step_by(width).zip(terms_by_range).filter(|&(_, own)| own > 0) {
        match passes.last_mut().filter(|(_, terms)| terms + own <= most_terms) {
            Some((numbers, terms)) => (numbers.end, *terms) = (start + width, *terms + own),
            None => passes.push((start..start + width, own)),
        }
    }
    passes
}

/// The first so many of an array. If it must grow, it becomes all zero.
#[inline(always)]
fn zeros<T: Copy + Default>(array: &mut Vec<T>, length: usize) -> &mut [T] {
    if array.len() < length {
        *array = vec![T::default(); length];
    }
    &mut array[..length]
}

/// Adds the list's counts to their sums, and empties it.
///
/// Cloud machines often forbid a load to overtake a store whose address is not known yet. So numbers
/// are first worked out into a list, and here several are read before any is stored to.
#[inline(always)]
fn add_list(list: &mut SmallCounts, map: &BlockMap, sums: &mut [u32]) {
    // The last few entries add nothing, wherever they go.
    list.counts[list.length..][..LANES].fill(0);
    let whole = list.length.next_multiple_of(LANES);
    let eights = list.numbers[..whole].as_chunks::<LANES>().0.iter().zip(list.counts.as_chunks::<LANES>().0);
    if map.starts_by_digit.is_some() {
        for (places, counts) in eights {
            add_eight(places.map(|place| map.target(place as usize)), counts, sums);
        }
    } else {
        let sums = &mut sums[map.start..];
        for (places, counts) in eights {
            add_eight(places.map(|place| map.table[place as usize % PLACES] as usize), counts, sums);
        }
    }
}

/// A number past the last sum goes to the last, which is the dump. Only that one can wrap round.
#[inline(always)]
fn add_eight(numbers: [usize; LANES], counts: &[u32; LANES], sums: &mut [u32]) {
    let dump = sums.len().checked_sub(1).expect("there is a dump");
    for (number, &count) in numbers.into_iter().zip(counts) {
        sums[number.min(dump)] = sums[number.min(dump)].wrapping_add(count);
    }
}

/// Adds a block's counts to their sums, and marks those. A number past the last sum goes to the
/// last, which is the dump. As a function of its own, it keeps all that it needs in registers.
#[inline(never)]
fn scatter<const WORDS: usize>(
    block: Block<'_>,
    number_of: impl Fn(usize) -> usize,
    words: usize,
    sums: &mut [u64],
    marks: &mut [u8],
) {
    let dump = marks.len().checked_sub(1).expect("there is a dump");
    if WORDS == ANY_WORDS {
        for (index, place) in block.places().enumerate() {
            let number = number_of(place).min(dump);
            marks[number] = MARKED;
            add_words(&mut sums[number * words..][..words], |word| block.count_word(index, word));
        }
        return;
    }
    let sums = &mut sums.as_chunks_mut::<WORDS>().0[..=dump];
    for (place, count) in block.wide_entries::<WORDS>() {
        let number = number_of(place).min(dump);
        marks[number] = MARKED;
        add_words(&mut sums[number], |word| count[word]);
    }
}

#[inline(always)]
fn add_words(sum: &mut [u64], word: impl Fn(usize) -> u64) {
    let mut carry = false;
    for (index, sum) in sum.iter_mut().enumerate() {
        (*sum, carry) = sum.carrying_add(word(index), carry);
    }
}

/// Packs the sums at these places, and clears them. Returns the bits of the largest.
#[inline(always)]
fn pack_wide(places: &[u32], words: usize, sums: &mut [u64], out: &mut Packer) -> u32 {
    let mut count_bits = 0;
    for word in (0..words).rev() {
        let any = places.iter().fold(0, |any, &place| any | sums[place as usize * words + word]);
        if any != 0 {
            count_bits = word as u32 * u64::BITS + any.ilog2() + 1;
            break;
        }
    }
    let header = Header::new(places.len(), gap_bits(places), count_bits);
    let (stride, mut next_place) = (header.entry_bytes(), 0);
    // The sums have as many words as their sources need, which may be far more than this block has room for.
    let (bytes, used_words) = (out.append_block(header), count_bits.div_ceil(u64::BITS) as usize);
    for (index, &place) in places.iter().enumerate() {
        let (gap, sum) = (place - next_place, &mut sums[place as usize * words..][..words]);
        if header.is_wide() {
            let (gap_bytes, count) =
                bytes[index * stride..][..WIDE_GAP_BYTES + 8 * used_words].split_at_mut(WIDE_GAP_BYTES);
            gap_bytes.copy_from_slice(&(gap as u16).to_le_bytes());
            for (bytes, word) in count.as_chunks_mut().0.iter_mut().zip(sum) {
                *bytes = std::mem::take(word).to_le_bytes();
            }
        } else {
            let entry = u64::from(gap) | std::mem::take(&mut sum[0]) << header.gap_bits;
            bytes[index * stride..][..8].copy_from_slice(&entry.to_le_bytes());
        }
        next_place = place + 1;
    }
    count_bits
}

#[cfg(test)]
mod tests {
    use super::super::instructions::Portable;
    use super::*;

    /// Adds a pair of tips in every way, until each pairing of 14 tips has a count.
    fn all_pairings(most_bytes: usize) -> (usize, Box<[u8]>) {
        let (mut adder, mut out, mut entries) = (Adder::new(most_bytes), Packer::default(), 1);
        pack_wide(&[0], 1, &mut [1], &mut out);
        for tips in (2..=14).step_by(2) {
            let length = out.length;
            let counts = Packed { bytes: &out.take(0), length };
            let pairs =
                (0..tips).flat_map(|second| (0..second).map(move |first| Relink::Insert(first, second)));
            let sources: Vec<_> = pairs.map(|relink| Source { counts, tips: tips - 2, relink }).collect();
            entries = adder.add(&sources, tips, &mut out, Portable);
        }
        let length = out.length;
        (entries, out.take(0)[..length].into())
    }

    #[test]
    fn sorting_in_many_passes_gives_the_bytes_of_an_array() {
        let in_array = all_pairings(1 << 30);
        assert_eq!(in_array.0, 13 * 11 * 9 * 7 * 5 * 3);
        assert!(all_pairings(1 << 18) == in_array);
    }

    #[test]
    fn a_block_may_be_far_narrower_than_its_sums() {
        let mut sums = [0; 2 * 40];
        (sums[1], sums[40]) = (1 << 6, 5);
        assert_eq!(pack_wide(&[0, 1], 40, &mut sums, &mut Packer::default()), 71);
        assert_eq!(sums, [0; _]);
    }
}

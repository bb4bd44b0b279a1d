//! Where a [`Relink`] sends each pairing of one block.
//!
//! For up to ten tips that is a table of 2 KB. For more, the block fixes the first digits of the
//! number, and each digit turns the relink into one of two tips fewer, until a table is reached.
//! So a pairing costs two lookups however many tips it has, and all tables stay in the cache.

use std::sync::OnceLock;

use super::pairings::Relink::{self, Insert, Join, Keep, Move};
use super::pairings::{BLOCK_SPAN, BLOCK_TIPS, span, with, without};

/// A power of two, so that a mask proves an index to be in bounds.
pub(super) const PLACES: usize = 1024;
/// The digits that a pairing of one block can begin with.
const FIRST_DIGITS: usize = BLOCK_TIPS - 1;

/// The new number of each pairing, or -1 if it closes a loop.
pub(super) type Table = [i16; PLACES];

pub(super) struct BlockMap {
    pub(super) table: &'static Table,
    /// What is added to the table's numbers.
    pub(super) start: usize,
    /// Where that depends on their first digit: what is added instead.
    pub(super) starts_by_digit: Option<[usize; FIRST_DIGITS]>,
}

impl BlockMap {
    /// For the block with this number, among the pairings of `tips` tips. `None` if all its pairings
    /// close a loop.
    #[inline(always)]
    pub(super) fn new(mut relink: Relink, mut tips: usize, mut block: usize) -> Option<Self> {
        let mut start = 0;
        while tips > BLOCK_TIPS {
            let last = tips - 1;
            match relink {
                Keep => (tips, start) = (BLOCK_TIPS, start + block * BLOCK_SPAN),
                // The new pair is the first digit, and the old number is the rest.
                Insert(a, b) if b == last + 2 => (relink, start) = (Keep, start + a * span(tips)),
                Move(from, to) if from == to => relink = Keep,
                Move(from, to) if to == last => return Some(Self::to_last(from, tips, block, start)),
                _ => {
                    let partner;
                    (partner, block) = first_digit(tips, block);
                    let (smaller, offset) = after_first_digit(relink, tips, partner)?;
                    (relink, tips, start) = (smaller, tips - 2, start + offset);
                }
            }
        }
        Some(Self::tabled(relink, tips, start))
    }

    /// The new number of the pairing at this place in the block, or `usize::MAX` if it closes a loop.
    #[inline(always)]
    pub(super) fn target(&self, place: usize) -> usize {
        let entry = isize::from(self.table[place % PLACES]);
        let start = self
            .starts_by_digit
            .as_ref()
            .map_or(self.start, |starts| starts[entry.max(0) as usize / span(BLOCK_TIPS - 2)]);
        start.wrapping_add_signed(entry) | (entry >> 16) as usize
    }

    #[inline(always)]
    fn tabled(relink: Relink, tips: usize, start: usize) -> Self {
        Self { table: table(relink, tips), start, starts_by_digit: None }
    }

    /// A tip moves to the last place, so its pair becomes the first digit, and the old last tip's
    /// pair the second. The same move among the other tips gives the first digit and the rest.
    #[inline(never)]
    fn to_last(from: usize, tips: usize, block: usize, start: usize) -> Self {
        if tips == BLOCK_TIPS {
            return Self::tabled(Move(from, tips - 1), tips, start);
        }
        if from == tips - 1 {
            return Self::tabled(Keep, BLOCK_TIPS, start + block * BLOCK_SPAN);
        }
        let (partner, block) = first_digit(tips, block);
        if partner == from {
            return Self::tabled(Keep, BLOCK_TIPS, start + (tips - 2) * span(tips - 2) + block * BLOCK_SPAN);
        }
        let inner = Self::to_last(without(from, partner), tips - 2, block, 0);
        let partner = without(partner, from);
        let start_of = |digit: usize| {
            let entry = digit * span(BLOCK_TIPS - 2);
            let number =
                inner.starts_by_digit.map_or(inner.start, |starts| starts[digit]).wrapping_add(entry);
            let (first, rest) = if tips == BLOCK_TIPS + 2 {
                (digit, 0)
            } else {
                (number / span(tips - 4), number % span(tips - 4))
            };
            let first = with(first, partner);
            (start + first * span(tips - 2) + without(partner, first) * span(tips - 4) + rest)
                .wrapping_sub(entry)
        };
        Self { starts_by_digit: Some(std::array::from_fn(start_of)), ..inner }
    }
}

/// The partner of the last tip, and the block's number among the pairings of the other tips.
#[inline(always)]
fn first_digit(tips: usize, block: usize) -> (usize, usize) {
    if tips == BLOCK_TIPS + 2 {
        return (block, 0);
    }
    let blocks = span(tips - 2) / BLOCK_SPAN;
    (block / blocks, block % blocks)
}

/// Given the last tip's partner: what a relink does to the other tips, and what that pair adds to
/// the new number. `None` if it closes a loop. No tip may be inserted at, or moved to, the last place.
#[inline(always)]
fn after_first_digit(relink: Relink, tips: usize, partner: usize) -> Option<(Relink, usize)> {
    let last = tips - 1;
    let among_others = |tip| without(tip, partner);
    Some(match relink {
        Keep => (Keep, partner * span(tips - 2)),
        Insert(a, b) => {
            let partner = with(with(partner, a), b);
            (Insert(without(a, partner), without(b, partner)), partner * span(tips))
        }
        // The last pair is no longer last, so it is inserted among the others.
        Move(from, to) if from == last => (Insert(to.min(partner), to.max(with(partner, to))), 0),
        Move(from, to) if from == partner => (Keep, to * span(tips - 2)),
        Move(from, to) => {
            let partner = with(without(partner, from), to);
            (Move(among_others(from), without(to, partner)), partner * span(tips - 2))
        }
        Join(a, b) if b == last && a == partner => return None,
        // The piece that ended at `a` now ends where the last tip's partner is.
        Join(a, b) if b == last => (Move(among_others(a), without(partner, a)), 0),
        // The piece that ended at the other of the two now ends at the last tip.
        Join(a, b) if a == partner => (Move(among_others(b), last - 2), 0),
        Join(a, b) if b == partner => (Move(among_others(a), last - 2), 0),
        Join(a, b) => {
            (Join(among_others(a), among_others(b)), without(without(partner, b), a) * span(tips - 4))
        }
    })
}

#[inline(always)]
fn table(relink: Relink, tips: usize) -> &'static Table {
    const TIPS: usize = BLOCK_TIPS + 2;
    type ByPlaces = [[OnceLock<Box<Table>>; TIPS]; TIPS];
    static TABLES: [[ByPlaces; 4]; BLOCK_TIPS / 2 + 1] =
        [const { [const { [const { [const { OnceLock::new() }; _] }; _] }; _] }; _];
    let (kind, a, b) = match relink {
        Keep => (0, 0, 0),
        Insert(a, b) => (1, a, b),
        Move(from, to) => (2, from, to),
        Join(a, b) => (3, a, b),
    };
    TABLES[tips / 2][kind][a][b].get_or_init(|| build_table(relink, tips))
}

#[cold]
fn build_table(relink: Relink, tips: usize) -> Box<Table> {
    let pairings: usize = (1..tips).step_by(2).product();
    let entry = |number: usize| {
        (number < pairings).then(|| relink.apply(tips, number)).flatten().map_or(-1, |target| target as i16)
    };
    Box::new(std::array::from_fn(entry))
}

#[cfg(test)]
mod tests {
    use super::super::pairings::MAX_TIPS;
    use super::*;

    #[test]
    fn a_blocks_map_is_the_plain_relink() {
        const DUMP: usize = usize::MAX;
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..40_000 {
            let most = 2 * rng.usize(1..=MAX_TIPS / 2);
            // The last places are where the special cases are.
            let mut place =
                || if rng.bool() { rng.usize(..most) } else { most - 1 - rng.usize(..most.min(3)) };
            let (from, to) = (place(), place());
            let (a, b) = if from == to { (0, most - 1) } else { (from.min(to), from.max(to)) };
            for (relink, tips) in
                [(Keep, most), (Insert(a, b), most - 2), (Move(from, to), most), (Join(a, b), most)]
            {
                let block = rng.usize(..span(tips).div_ceil(BLOCK_SPAN));
                let place = rng.usize(..span(tips).min(945));
                let fast = BlockMap::new(relink, tips, block).map_or(DUMP, |map| map.target(place));
                let plain = relink.apply(tips, block * BLOCK_SPAN + place);
                assert_eq!(
                    fast,
                    plain.unwrap_or(DUMP),
                    "{relink:?} on {tips} tips, block {block}, place {place}"
                );
            }
        }
    }
}

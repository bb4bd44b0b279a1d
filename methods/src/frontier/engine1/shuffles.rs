//! The sweep's inner loop: applies an edit to an array of counts, and adds the result to another.
//!
//! An edit to few tips is listed once as pairs of indices, and then costs one addition a pair.
//! `Join(1, 2)` on four tips is the list 1 → 0, 2 → 0. A larger edit is split into its parts until
//! they are that small.

use std::sync::OnceLock;

use super::counts::Count;
use super::pairings::TipEdit::{self, Extract, Insert, Join, Move, Nothing};
use super::pairings::pairings;

/// Edits to at most this many tips use a table, which stays in the cache. Larger ones recurse.
const TABLED_TIPS: usize = 10;

/// Which source is added to which target.
struct Shuffle {
    pairs: Vec<[u16; 2]>,
    /// The lengths that the two arrays must have.
    sources: usize,
    targets: usize,
}

impl Shuffle {
    fn new(pairs: Vec<[u16; 2]>) -> Self {
        let [sources, targets] =
            [0, 1].map(|side| pairs.iter().map(|pair| usize::from(pair[side]) + 1).max().unwrap_or(0));
        Self { pairs, sources, targets }
    }
}

impl TipEdit {
    /// Appends the pairs of indices, for arrays that begin at `source` and `target`.
    fn list(self, tips: usize, source: usize, target: usize, table: &mut Vec<[u16; 2]>) {
        if self == Nothing {
            table.extend((0..pairings(tips)).map(|index| [(source + index) as u16, (target + index) as u16]));
        } else {
            self.parts(tips, |part| {
                part.edit.list(part.tips, source + part.source, target + part.target, table)
            });
        }
    }

    /// `None` for an edit that is too large, or is nothing.
    #[inline(always)]
    fn table(self, tips: usize) -> Option<&'static Shuffle> {
        // By the kind of edit, the number of pairs of tips, and the two places.
        type Tables = [[[[OnceLock<Shuffle>; TABLED_TIPS]; TABLED_TIPS]; TABLED_TIPS / 2 + 1]; 4];
        static TABLES: Tables = [const { [const { [const { [const { OnceLock::new() }; _] }; _] }; _] }; _];
        let (kind, a, b) = match self {
            Nothing => return None,
            Insert(a, b) => (0, a, b),
            Extract(a, b) => (1, a, b),
            Move(a, b) => (2, a, b),
            Join(a, b) => (3, a, b),
        };
        let build = || {
            let mut table = Vec::new();
            self.list(tips, 0, 0, &mut table);
            Shuffle::new(table)
        };
        Some(TABLES[kind].get(self.most_tips(tips) / 2)?[a][b].get_or_init(build))
    }

    /// Adds the edited `source`, which has `tips` tips, to `target`. Returns whether a sum overflowed.
    pub(super) fn add<C: Count>(self, tips: usize, source: &[C], target: &mut [C]) -> bool {
        let mut overflowed = false;
        if let Some(Shuffle { pairs, sources, targets }) = self.table(tips) {
            let (source, target) = (&source[..*sources], &mut target[..*targets]);
            for &[from, to] in pairs {
                // SAFETY: `Shuffle::new` made the two lengths greater than every index. Without the
                // bounds checks, a sweep takes about 13% less time.
                #[allow(unsafe_code)]
                let (count, sum) = unsafe {
                    (source.get_unchecked(usize::from(from)), target.get_unchecked_mut(usize::from(to)))
                };
                overflowed |= sum.add(*count);
            }
        } else if self == Nothing {
            for (sum, &count) in target.iter_mut().zip(&source[..pairings(tips)]) {
                overflowed |= sum.add(count);
            }
        } else {
            self.parts(tips, |part| {
                overflowed |= part.edit.add(part.tips, &source[part.source..], &mut target[part.target..])
            });
        }
        overflowed
    }
}

//! Dense arrays of counts, one for each way to pair up the tips of the path pieces.
//!
//! With `k` tips there are (k-1)(k-3)…1 pairings. The array has `k - 1` parts, one for each
//! partner of the last tip, and each part is the array of the other `k - 2` tips. A new edge
//! changes all pairings alike, so it is a fixed shuffle of the array, with no hashing at all.

use std::sync::OnceLock;

use super::counts::Count;

/// Edits to at most this many tips use a table, which stays in the cache. Larger ones recurse.
const TABLED_TIPS: usize = 10;

/// The number of pairings. It saturates far above any memory.
pub(super) fn pairings(tips: usize) -> usize {
    const SIZES: [usize; 17] = {
        let mut sizes = [1; 17];
        let mut pairs = 1;
        while pairs < 17 {
            sizes[pairs] = if pairs > 12 { sizes[pairs - 1] } else { sizes[pairs - 1] * (2 * pairs - 1) };
            pairs += 1;
        }
        sizes
    };
    SIZES[tips / 2]
}

/// Tips are named by their places in the order. Where an edit names two alike, the lower is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TipEdit {
    Nothing,
    /// A new piece, whose tips get these places.
    Insert(usize, usize),
    /// Keeps the pairings that pair these two, and removes them.
    Extract(usize, usize),
    /// A tip grows, from one place to another.
    Move(usize, usize),
    /// Two tips meet. Pairings in which that closes a loop are dropped.
    Join(usize, usize),
}

use TipEdit::{Extract, Insert, Join, Move, Nothing};

/// Which source is added to which target.
struct Shuffle {
    pairs: Vec<[u16; 2]>,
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

/// A place, once the tip at `gone` is removed.
fn without(place: usize, gone: usize) -> usize {
    place - usize::from(place > gone)
}

/// A place, once a tip is put in at `new`.
fn with(place: usize, new: usize) -> usize {
    place + usize::from(place >= new)
}

impl TipEdit {
    /// The larger of the numbers of tips before and after.
    fn most_tips(self, tips: usize) -> usize {
        if matches!(self, Insert(..)) { tips + 2 } else { tips }
    }

    /// Expresses this edit as edits to fewer tips: each with its number of tips, and where its
    /// source and its target begin.
    fn parts(self, tips: usize, mut part: impl FnMut(Self, usize, usize, usize)) {
        let last = self.most_tips(tips) - 1;
        let (size, fewer) = (pairings(last - 1), last.saturating_sub(3));
        let small = pairings(fewer);
        match self {
            Nothing => unreachable!("it has no parts"),
            Insert(a, b) if b == last => part(Nothing, tips, 0, a * size),
            Extract(a, b) if b == last => part(Nothing, tips - 2, a * size, 0),
            Insert(a, b) | Extract(a, b) => {
                for partner in 0..last - 2 {
                    let place = with(with(partner, a), b);
                    let (a, b) = (without(a, place), without(b, place));
                    match self {
                        Insert(..) => part(Insert(a, b), fewer, partner * small, place * size),
                        _ => part(Extract(a, b), tips - 2, place * size, partner * small),
                    }
                }
            }
            Move(from, to) if from == to => part(Nothing, tips, 0, 0),
            Move(from, to) if from == last => {
                (0..last).for_each(|mate| {
                    part(Insert(to.min(mate), to.max(with(mate, to))), tips - 2, mate * size, 0)
                });
            }
            Move(from, to) if to == last => {
                (0..last).for_each(|mate| {
                    part(Extract(from.min(mate), from.max(with(mate, from))), tips, 0, mate * size)
                });
            }
            Move(from, to) => {
                part(Nothing, tips - 2, from * size, to * size);
                for (old, new) in (0..last - 1).map(|partner| (with(partner, from), with(partner, to))) {
                    part(Move(without(from, old), without(to, new)), tips - 2, old * size, new * size);
                }
            }
            Join(a, b) if b == last => {
                for mate in (0..last).filter(|&mate| mate != a) {
                    part(Move(without(a, mate), without(mate, a)), tips - 2, mate * size, 0);
                }
            }
            Join(a, b) => {
                part(Move(b - 1, last - 2), tips - 2, a * size, 0);
                part(Move(a, last - 2), tips - 2, b * size, 0);
                for partner in 0..last - 2 {
                    let place = with(with(partner, a), b);
                    part(Join(without(a, place), without(b, place)), tips - 2, place * size, partner * small);
                }
            }
        }
    }

    fn list(self, tips: usize, source: usize, target: usize, table: &mut Vec<[u16; 2]>) {
        if self == Nothing {
            table.extend((0..pairings(tips)).map(|index| [(source + index) as u16, (target + index) as u16]));
        } else {
            self.parts(tips, |edit, tips, from, to| edit.list(tips, source + from, target + to, table));
        }
    }

    /// `None` for an edit that is too large, or is nothing.
    #[inline(always)]
    fn table(self, tips: usize) -> Option<&'static Shuffle> {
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
            self.parts(tips, |edit, tips, from, to| {
                overflowed |= edit.add(tips, &source[from..], &mut target[to..])
            });
        }
        overflowed
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    type Pairs = Vec<[usize; 2]>;

    /// Every pairing, in the order of the array.
    fn all(tips: &[usize]) -> Vec<Pairs> {
        let Some((&last, rest)) = tips.split_last() else { return vec![Vec::new()] };
        let with_partner = |&partner: &usize| {
            let others: Vec<usize> = rest.iter().copied().filter(|&tip| tip != partner).collect();
            all(&others).into_iter().map(move |pairs| [pairs, vec![[partner, last]]].concat())
        };
        rest.iter().flat_map(with_partner).collect()
    }

    /// The readable version of an edit, on one pairing.
    fn edited(edit: TipEdit, mut pairs: Pairs) -> Option<Pairs> {
        let mut take_mate = |tip: usize| {
            let [a, b] = pairs.remove(pairs.iter().position(|pair| pair.contains(&tip))?);
            Some(a + b - tip)
        };
        let rename = |pairs: &Pairs, name: &dyn Fn(usize) -> usize| {
            pairs.iter().map(|pair| pair.map(name)).collect::<Pairs>()
        };
        let mut pairs = match edit {
            Nothing => pairs,
            Insert(a, b) => [rename(&pairs, &|tip| with(with(tip, a), b)), vec![[a, b]]].concat(),
            Move(from, to) => {
                rename(&pairs, &|tip| if tip == from { to } else { with(without(tip, from), to) })
            }
            Extract(a, b) => {
                (take_mate(a)? == b).then(|| rename(&pairs, &|tip| without(without(tip, b), a)))?
            }
            Join(a, b) => {
                let mates = [take_mate(a)?, take_mate(b)?];
                rename(&[pairs, vec![mates]].concat(), &|tip| without(without(tip, b), a))
            }
        };
        pairs.iter_mut().for_each(|pair| pair.sort_unstable());
        pairs.sort_unstable_by_key(|pair| pair[1]);
        Some(pairs)
    }

    #[test]
    fn the_packed_step_is_the_readable_one() {
        let mut rng = fastrand::Rng::with_seed(3);
        let lists: Vec<Vec<Pairs>> = (0..=7).map(|pairs| all(&(0..2 * pairs).collect::<Vec<_>>())).collect();
        let indices: HashMap<&Pairs, usize> = lists.iter().flat_map(|list| list.iter().zip(0..)).collect();
        for most in [2, 4, 6, 8, 10, 12, 14] {
            for _ in 0..if most < 14 { 30 } else { 3 } {
                let (from, to) = (rng.usize(..most), rng.usize(..most));
                let (a, b) = if from == to {
                    (from.saturating_sub(1), most - 1)
                } else {
                    (from.min(to), from.max(to))
                };
                for (edit, tips) in [
                    (Insert(a, b), most - 2),
                    (Extract(a, b), most),
                    (Move(from, to), most),
                    (Join(a, b), most),
                ] {
                    let source: Vec<u64> = lists[tips / 2].iter().map(|_| rng.u64(..1 << 50)).collect();
                    let (mut packed, mut readable) = (vec![0; pairings(most)], vec![0; pairings(most)]);
                    assert!(!edit.add(tips, &source, &mut packed));
                    for (pairs, count) in lists[tips / 2].iter().zip(&source) {
                        edited(edit, pairs.clone()).inspect(|pairs| readable[indices[pairs]] += count);
                    }
                    assert!(packed == readable, "{edit:?} on {tips} tips");
                }
            }
        }
    }
}

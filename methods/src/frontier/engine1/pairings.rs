//! Dense arrays of counts, one for each way to pair up the tips of the path pieces.
//!
//! With `k` tips there are (k-1)(k-3)…1 pairings. The array has `k - 1` *blocks*, one for each
//! partner of the last tip. Each block is the array of the other `k - 2` tips, renumbered from 0:
//!
//! ```text
//! index = partner of the last tip × pairings(k - 2) + index of the other pairs
//!
//! index            0          1          2
//! pairing       0-3 1-2    1-3 0-2    2-3 0-1
//! counts           5          7         11
//! Move(0, 1)       7          5         11       tips 0 and 1 change places
//! Join(1, 2)      18                             index 0 closes a loop; the others leave 0-1
//! ```
//!
//! A new edge changes all pairings alike, so it is a fixed shuffle of the array: at most one
//! addition for each count, and no hashing. Every case of [`TipEdit::parts`] comes from one
//! question: who is the last tip's partner, before and after? That names a block of the source and
//! one of the target, and what is left is an edit to fewer tips.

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
    /// Keeps the pairings that pair these two, and removes them. It arises only as a part of a move.
    Extract(usize, usize),
    /// A tip grows, from its place before to its place after.
    Move(usize, usize),
    /// Two tips meet, and their partners become a pair. Pairings in which that closes a loop are dropped.
    Join(usize, usize),
}

use TipEdit::{Extract, Insert, Join, Move, Nothing};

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
    pub(super) fn most_tips(self, tips: usize) -> usize {
        if matches!(self, Insert(..)) { tips + 2 } else { tips }
    }

    /// Expresses this edit to `tips` tips as edits to blocks, whose results add up to its own.
    pub(super) fn parts(self, tips: usize, mut part: impl FnMut(Part)) {
        let last = self.most_tips(tips) - 1;
        match self {
            Nothing => unreachable!("it has no parts"),
            // The new pair holds the last tip, so the whole source becomes block `a`.
            Insert(a, b) if b == last => {
                part(Part { edit: Nothing, tips, source: 0, target: block(a, tips + 2) })
            }
            Insert(a, b) => insert_below_last(a, b, tips, part),
            // Block `a` is just the pairings that pair `a` with the last tip.
            Extract(a, b) if b == last => {
                part(Part { edit: Nothing, tips: tips - 2, source: block(a, tips), target: 0 })
            }
            Extract(a, b) => extract_below_last(a, b, tips, part),
            Move(from, to) if from == to => part(Part { edit: Nothing, tips, source: 0, target: 0 }),
            Move(from, to) if from == last => move_from_last(to, tips, part),
            Move(from, to) if to == last => move_to_last(from, tips, part),
            Move(from, to) => move_below_last(from, to, tips, part),
            Join(a, b) if b == last => join_with_last(a, tips, part),
            Join(a, b) => join_below_last(a, b, tips, part),
        }
    }
}

/// An edit to a stretch of the source array, which is added to a stretch of the target.
pub(super) struct Part {
    pub(super) edit: TipEdit,
    /// How many tips the source's stretch has.
    pub(super) tips: usize,
    /// Where each stretch begins.
    pub(super) source: usize,
    pub(super) target: usize,
}

/// Where the pairings begin in which the last of `tips` tips has this partner.
#[inline(always)]
fn block(partner: usize, tips: usize) -> usize {
    partner * pairings(tips - 2)
}

/// The last tip keeps its partner, whose place shifts to make room for `a` and `b`. Inside that
/// block the same pair is inserted, at places that leave the partner out.
#[inline(always)]
fn insert_below_last(a: usize, b: usize, tips: usize, mut part: impl FnMut(Part)) {
    for old in 0..tips - 1 {
        let new = with(with(old, a), b);
        let edit = Insert(without(a, new), without(b, new));
        part(Part { edit, tips: tips - 2, source: block(old, tips), target: block(new, tips + 2) });
    }
}

/// The inverse of [`insert_below_last`]. Blocks `a` and `b` are dropped, as they part the two.
#[inline(always)]
fn extract_below_last(a: usize, b: usize, tips: usize, mut part: impl FnMut(Part)) {
    for new in 0..tips - 3 {
        let old = with(with(new, a), b);
        let edit = Extract(without(a, old), without(b, old));
        part(Part { edit, tips: tips - 2, source: block(old, tips), target: block(new, tips - 2) });
    }
}

/// Each block of the source lacks just the moving tip and its partner. Inserting that pair at its
/// new places gives pairings of all the tips again.
#[inline(always)]
fn move_from_last(to: usize, tips: usize, mut part: impl FnMut(Part)) {
    for old in 0..tips - 1 {
        let new = with(old, to);
        let edit = Insert(to.min(new), to.max(new));
        part(Part { edit, tips: tips - 2, source: block(old, tips), target: 0 });
    }
}

/// The inverse of [`move_from_last`]: each block of the target is the pairings that gave the
/// moving tip that partner, with the pair extracted.
#[inline(always)]
fn move_to_last(from: usize, tips: usize, mut part: impl FnMut(Part)) {
    for new in 0..tips - 1 {
        let old = with(new, from);
        let edit = Extract(from.min(old), from.max(old));
        part(Part { edit, tips, source: 0, target: block(new, tips) });
    }
}

/// If the last tip's partner is the one that moves, its block moves whole. Any other partner may
/// shift by a place, and the move happens inside its block.
#[inline(always)]
fn move_below_last(from: usize, to: usize, tips: usize, mut part: impl FnMut(Part)) {
    part(Part { edit: Nothing, tips: tips - 2, source: block(from, tips), target: block(to, tips) });
    for other in 0..tips - 2 {
        let (old, new) = (with(other, from), with(other, to));
        let edit = Move(without(from, old), without(to, new));
        part(Part { edit, tips: tips - 2, source: block(old, tips), target: block(new, tips) });
    }
}

/// The piece that ended at `a` now runs on through the last tip to its partner: in effect, `a`
/// moves to that partner's place. Block `a` would close a loop, and is dropped.
#[inline(always)]
fn join_with_last(a: usize, tips: usize, mut part: impl FnMut(Part)) {
    for partner in (0..tips - 1).filter(|&partner| partner != a) {
        let edit = Move(without(a, partner), without(partner, a));
        part(Part { edit, tips: tips - 2, source: block(partner, tips), target: 0 });
    }
}

/// If the last tip's partner is one of the two, the other in effect moves to the last place. Any
/// other partner is kept, and the join happens inside its block.
#[inline(always)]
fn join_below_last(a: usize, b: usize, tips: usize, mut part: impl FnMut(Part)) {
    let new_last = tips - 3;
    // As `a` is below `b`, leaving it out lowers `b` by one, and leaving `b` out changes nothing.
    part(Part { edit: Move(b - 1, new_last), tips: tips - 2, source: block(a, tips), target: 0 });
    part(Part { edit: Move(a, new_last), tips: tips - 2, source: block(b, tips), target: 0 });
    for new in 0..new_last {
        let old = with(with(new, a), b);
        let edit = Join(without(a, old), without(b, old));
        part(Part { edit, tips: tips - 2, source: block(old, tips), target: block(new, tips - 2) });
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

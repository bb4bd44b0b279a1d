//! Pairings, their numbers, and what a new edge does to one.
//!
//! The edges chosen so far form pieces of path. Their ends on the frontier are the *tips*, and a
//! *pairing* says which tips belong to the same piece. Tips are named by their places, from 0.
//!
//! A pairing's number has one digit for each pair. The first digit is the place of the last tip's
//! partner; then both are taken away, and the rest is numbered in the same way. So with four tips:
//!
//! ```text
//! number 0: 0-3 1-2      number 1: 1-3 0-2      number 2: 2-3 0-1
//! ```
//!
//! This file is the plain definition, one pairing at a time. `block_map.rs` does the same quickly.

/// The most tips whose pairings can be numbered in 64 bits.
pub(super) const MAX_TIPS: usize = 32;

/// The pairings that differ only in their last five pairs form a *block*, of 945.
pub(super) const BLOCK_TIPS: usize = 10;
/// Blocks begin this far apart, which is a whole number of vectors.
pub(super) const BLOCK_SPAN: usize = 960;

/// The numbers of the pairings of this many tips are below this.
#[inline(always)]
pub(super) fn span(tips: usize) -> usize {
    const SPANS: [usize; MAX_TIPS / 2 + 1] = {
        let mut spans = [1; MAX_TIPS / 2 + 1];
        let mut pairs = 1;
        while pairs < spans.len() {
            spans[pairs] =
                if 2 * pairs == BLOCK_TIPS { BLOCK_SPAN } else { spans[pairs - 1] * (2 * pairs - 1) };
            pairs += 1;
        }
        spans
    };
    SPANS[tips / 2]
}

/// What the edges chosen at one vertex do to every pairing. Of two places of a kind, the lower is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relink {
    Keep,
    /// A new piece, whose tips get these places.
    Insert(usize, usize),
    /// A piece grows, so its tip goes from one place to another.
    Move(usize, usize),
    /// Two tips meet, so their partners become partners. That closes a loop if they were a pair.
    Join(usize, usize),
}

/// A place, once the tip at `gone` is taken away.
#[inline(always)]
pub(super) fn without(place: usize, gone: usize) -> usize {
    place - usize::from(place > gone)
}

/// A place, once a tip is put in at `new`.
#[inline(always)]
pub(super) fn with(place: usize, new: usize) -> usize {
    place + usize::from(place >= new)
}

impl Relink {
    pub(super) fn tips_after(self, tips: usize) -> usize {
        match self {
            Self::Keep | Self::Move(..) => tips,
            Self::Insert(..) => tips + 2,
            Self::Join(..) => tips - 2,
        }
    }

    /// The number that a pairing of `tips` tips gets. `None` if a loop closes.
    pub(super) fn apply(self, tips: usize, number: usize) -> Option<usize> {
        let mut partners = partners_of(tips, number);
        let mut changed = [0; MAX_TIPS];
        if let Self::Join(a, b) = self {
            let (of_a, of_b) = (partners[a], partners[b]);
            if of_a == b {
                return None;
            }
            (partners[of_a], partners[of_b]) = (of_b, of_a);
        }
        if let Self::Insert(a, b) = self {
            (changed[a], changed[b]) = (b, a);
        }
        for (tip, &partner) in partners[..tips].iter().enumerate() {
            if let Some(place) = self.new_place(tip) {
                changed[place] = self.new_place(partner).expect("a tip's partner stays if the tip does");
            }
        }
        Some(number_of(&changed[..self.tips_after(tips)]))
    }

    fn new_place(self, tip: usize) -> Option<usize> {
        match self {
            Self::Keep => Some(tip),
            Self::Insert(a, b) => Some(with(with(tip, a), b)),
            Self::Move(from, to) => Some(if tip == from { to } else { with(without(tip, from), to) }),
            Self::Join(a, b) => (tip != a && tip != b).then(|| without(without(tip, b), a)),
        }
    }
}

/// Each tip's partner.
fn partners_of(tips: usize, mut number: usize) -> [usize; MAX_TIPS] {
    let mut unpaired: [usize; MAX_TIPS] = std::array::from_fn(|tip| tip);
    let mut partners = [0; MAX_TIPS];
    for left in (2..=tips).rev().step_by(2) {
        let digit = number / span(left - 2);
        number %= span(left - 2);
        let (last, partner) = (unpaired[left - 1], unpaired[digit]);
        (partners[last], partners[partner]) = (partner, last);
        unpaired.copy_within(digit + 1..left, digit);
    }
    partners
}

fn number_of(partners: &[usize]) -> usize {
    let mut unpaired: u64 = (1 << partners.len()) - 1;
    let mut number = 0;
    while unpaired != 0 {
        let last = unpaired.ilog2() as usize;
        let digit = (unpaired & ((1 << partners[last]) - 1)).count_ones() as usize;
        unpaired ^= 1 << last | 1 << partners[last];
        number += digit * span(unpaired.count_ones() as usize);
    }
    number
}

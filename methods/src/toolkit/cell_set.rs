//! A set of cells in `W` machine words. Cell `c` is bit `c % 64` of word `c / 64`, so cells 0, 2
//! and 65 are `[0b101, 0b10]`. An operation on whole sets costs a few instructions a word.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

use leapcount_puzzle::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellSet<const W: usize>(pub [u64; W]);

impl<const W: usize> CellSet<W> {
    pub const EMPTY: Self = Self([0; W]);

    #[inline(always)]
    pub fn only(cell: u8) -> Self {
        let bit = 1 << (cell % 64);
        Self(std::array::from_fn(|word| if W == 1 || word == usize::from(cell / 64) { bit } else { 0 }))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn contains(self, cell: u8) -> bool {
        !(self & Self::only(cell)).is_empty()
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn has_several(self) -> bool {
        !self.without_first().is_empty()
    }

    /// The lowest cell of a set that is not empty.
    #[inline(always)]
    pub fn first(self) -> u8 {
        let word = self.0[..W - 1].iter().position(|&word| word != 0).unwrap_or(W - 1);
        (word as u32 * 64 + self.0[word].trailing_zeros()) as u8
    }

    #[inline(always)]
    pub fn without_first(self) -> Self {
        // `x & (x - 1)` clears the lowest bit, and the subtraction borrows across empty words.
        let mut borrow = true;
        Self(self.0.map(|word| {
            let rest = word & word.wrapping_sub(borrow.into());
            borrow &= word == 0;
            rest
        }))
    }

    #[inline(always)]
    pub fn cells(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let first = (!self.is_empty()).then(|| self.first());
            self = self.without_first();
            first
        })
    }
}

/// For sets that may have more than 256 members.
impl<const W: usize> CellSet<W> {
    #[inline(always)]
    pub fn bit(index: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == index / 64) << (index % 64)))
    }

    #[inline(always)]
    pub fn indices(self) -> impl Iterator<Item = usize> {
        let in_word =
            move |index| CellSet([self.0[index]]).cells().map(move |bit| 64 * index + usize::from(bit));
        (0..W).flat_map(in_word)
    }

    /// Each member plus one, and 0 too if `length - 1` is a member.
    #[inline(always)]
    pub fn turned_up(self, length: usize) -> Self {
        let wraps = u64::from(!(self & Self::bit(length - 1)).is_empty());
        Self(std::array::from_fn(|word| {
            self.0[word] << 1 | if word == 0 { wraps } else { self.0[word - 1] >> 63 }
        }))
    }

    /// Each member minus one, modulo `length`.
    #[inline(always)]
    pub fn turned_down(self, length: usize) -> Self {
        let down = Self(std::array::from_fn(|word| {
            self.0[word] >> 1 | self.0.get(word + 1).map_or(0, |next| next << 63)
        }));
        if self.0[0] & 1 == 1 { down | Self::bit(length - 1) } else { down }
    }
}

impl<const W: usize> FromIterator<Cell> for CellSet<W> {
    fn from_iter<Cells: IntoIterator<Item = Cell>>(cells: Cells) -> Self {
        cells.into_iter().fold(Self::EMPTY, |set, cell| set | Self::only(cell as u8))
    }
}

macro_rules! word_by_word {
    ($operator:ident, $function:ident, |$a:ident, $b:ident| $word:expr) => {
        impl<const W: usize> $operator for CellSet<W> {
            type Output = Self;

            #[inline(always)]
            fn $function(self, other: Self) -> Self {
                Self(std::array::from_fn(|index| {
                    let ($a, $b) = (self.0[index], other.0[index]);
                    $word
                }))
            }
        }
    };
}

word_by_word!(BitAnd, bitand, |a, b| a & b);
word_by_word!(BitOr, bitor, |a, b| a | b);
word_by_word!(BitXor, bitxor, |a, b| a ^ b);
word_by_word!(Sub, sub, |a, b| a & !b);

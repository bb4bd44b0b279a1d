//! The state of sixteen samples between two turns, one in each lane.

use super::choice::CellState;
use super::lanes::{LANES, Lanes, float};
use super::prepared::Beliefs;
use super::random::LaneRandom;
use super::resampling::Copies;
use super::turns::CellLinks;
use crate::Magnitude;

pub(super) struct LaneStates<L> {
    pub(super) cells: Vec<CellState<L>>,
    /// For each link, the odds of using its move, as far as the neighbour's side is concerned.
    pub(super) messages: Vec<L>,
    pub(super) moves_left: L,
    /// One over a sample's weight so far is `chance × 2^exponent`. Zero is a lost sample.
    pub(super) chance: L,
    pub(super) exponent: L,
    /// A mask of the samples that have closed a loop early.
    pub(super) is_in_pieces: L,
}

impl<L: Lanes> LaneStates<L> {
    #[inline(always)]
    pub(super) fn new(beliefs: &Beliefs) -> Self {
        let zero = L::integer(0);
        Self {
            cells: vec![CellState { need: zero, piece: zero }; beliefs.order.cells.len()],
            messages: vec![zero; beliefs.order.links.len()],
            moves_left: zero,
            chance: zero,
            exponent: zero,
            is_in_pieces: zero,
        }
    }

    /// Draws the ends, and resets all else. A lane beyond `samples` begins as lost.
    #[inline(always)]
    pub(super) fn begin(&mut self, beliefs: &Beliefs, samples: usize, random: &mut LaneRandom<L>) {
        let (mut chances, mut firsts, mut lasts) = ([0; LANES], [-1; LANES], [-1; LANES]);
        let rolls = [random.roll().lanes(), random.roll().lanes()];
        for lane in 0..samples {
            let drawn = beliefs
                .ends
                .as_ref()
                .map_or(Some(([-1, -1], 1.0)), |ends| ends.draw(rolls.map(|roll| roll[lane])));
            if let Some(([first, last], chance)) = drawn {
                (firsts[lane], lasts[lane], chances[lane]) = (first, last, chance.to_bits() as i32);
            }
        }
        for (index, cell) in (0..).zip(&mut self.cells) {
            let is_end = L::new(firsts).equals(L::integer(index)).or(L::new(lasts).equals(L::integer(index)));
            // As a mask is -1, both ends get the piece -1.
            *cell = CellState {
                need: L::integer(2).decrement_where(is_end),
                piece: L::integer(index).or(is_end),
            };
        }
        for (message, &first) in self.messages.iter_mut().zip(&beliefs.first_messages) {
            *message = L::float(first);
        }
        self.moves_left = L::integer(self.cells.len() as i32 - i32::from(beliefs.ends.is_some()));
        (self.chance, self.exponent, self.is_in_pieces) = (L::new(chances), L::integer(0), L::integer(0));
    }

    /// Copies all that matters from the turn of `next` on.
    #[inline(always)]
    pub(super) fn copy_from(&mut self, other: &Self, next: CellLinks) {
        let (cell, link) = (next.cell as usize, next.links().start);
        self.cells[cell..].copy_from_slice(&other.cells[cell..]);
        self.messages[link..].copy_from_slice(&other.messages[link..]);
        (self.moves_left, self.is_in_pieces) = (other.moves_left, other.is_in_pieces);
        (self.chance, self.exponent) = (other.chance, other.exponent);
    }

    /// Replaces the samples by these copies, in all that matters from the turn of `next` on.
    #[inline(always)]
    pub(super) fn replace(&mut self, Copies { sources, shares }: Copies<L>, next: CellLinks) {
        for CellState { need, piece } in &mut self.cells[next.cell as usize..] {
            (*need, *piece) = (need.take_from(sources), piece.take_from(sources));
        }
        for message in &mut self.messages[next.links().start..] {
            *message = message.take_from(sources);
        }
        for lanes in [&mut self.moves_left, &mut self.exponent, &mut self.is_in_pieces] {
            *lanes = lanes.take_from(sources);
        }
        self.set_chance(self.chance.take_from(sources).mul_f32(shares));
    }

    /// Gives two pieces the lower of their names. The ends' piece is the lowest and keeps its name,
    /// so no cell beyond the frontier changes.
    #[inline(always)]
    pub(super) fn merge_pieces(&mut self, frontier: &[u32], a: L, b: L) {
        let (kept, dropped) = (a.min_i32(b), a.max_i32(b));
        for &cell in frontier {
            let piece = &mut self.cells[cell as usize].piece;
            // Where the piece is `dropped`, this flips just the bits in which `kept` differs.
            *piece = piece.xor(piece.equals(dropped).and(kept.xor(dropped)));
        }
    }

    /// Moves the chance's own exponent into `exponent`, so that it stays between 1 and 2 and never
    /// underflows. Zero stays zero.
    #[inline(always)]
    pub(super) fn set_chance(&mut self, chance: L) {
        let (fraction, exponent) = chance.fraction_and_exponent();
        self.exponent = self.exponent.add_i32(exponent);
        self.chance = chance.exceeds(L::integer(0)).and(fraction);
    }

    /// The sum of the weights in the lanes of this mask.
    #[inline(always)]
    pub(super) fn weight(&self, mask: L) -> Magnitude {
        let chances = self.chance.and(mask).lanes();
        let won = chances.into_iter().zip(self.exponent.lanes()).filter(|&(chance, _)| chance != 0);
        won.fold(Magnitude::default(), |sum, (chance, exponent)| {
            sum + Magnitude::new(1.0 / f64::from(float(chance)), -exponent)
        })
    }
}

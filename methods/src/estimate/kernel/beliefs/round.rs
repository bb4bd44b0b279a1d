//! One round of the sampler: sixteen samples, one in each lane.
//!
//! A round draws the ends, and then gives each cell its turn: refresh the messages nearby, choose
//! the cell's moves, and merge the pieces of path that they join. A turn's time is linear in the
//! links refreshed and in the frontier.
//!
//! Pieces have names so that loops can be refused. A path's two ends begin as one piece, as if a
//! move joined them, so a path too is finished by the one move that may close a loop. For a path
//! from 0 to 3 through four cells:
//!
//! ```text
//!                   needs     pieces
//! at first          1 2 2 1   -1  1  2 -1
//! 0 takes 0-1       . 1 2 1    . -1  2 -1    1-3 would now close the loop too early
//! 1 takes 1-2       . . 1 1    .  . -1 -1
//! 2 takes 2-3       . . . 0                  the last move closes it
//! ```

use crate::Magnitude;

use super::choice::{CellState, MoveChoice};
use super::lanes::{EXPONENT_BIAS, FRACTION, FRACTION_BITS, LANES, Lanes, float};
use super::messages::MAX_ODDS;
use super::prepared::Beliefs;
use super::random::LaneRandom;
use super::turns::{CellLinks, Turn};

/// With `ANY_COVER`, it refuses no loop, and notes the samples that close one early.
pub(super) struct LaneSampler<'a, L, const ANY_COVER: bool> {
    beliefs: &'a Beliefs,
    random: LaneRandom<L>,
    cells: Vec<CellState<L>>,
    /// For each link, the odds of using its move, as far as the neighbour's side is concerned.
    messages: Vec<L>,
    moves_left: L,
    /// The probability of the choices so far is `chance × 2^exponent`. Zero is a lost sample.
    chance: L,
    exponent: L,
    /// A mask.
    is_in_pieces: L,
    /// Room for the chooser's odds, first choice and second choice.
    options: [Vec<L>; 3],
}

impl<'a, L: Lanes, const ANY_COVER: bool> LaneSampler<'a, L, ANY_COVER> {
    #[inline(always)]
    pub(super) fn new(beliefs: &'a Beliefs, key: [u8; 32]) -> Self {
        let (zero, order) = (L::integer(0), &beliefs.order);
        let most_links = order.cells.iter().map(|cell_links| cell_links.links().len()).max().unwrap_or(0);
        Self {
            beliefs,
            random: LaneRandom::new(key),
            cells: vec![CellState { need: zero, piece: zero }; order.cells.len()],
            messages: vec![zero; order.links.len()],
            moves_left: zero,
            chance: zero,
            exponent: zero,
            is_in_pieces: zero,
            options: std::array::from_fn(|_| vec![zero; most_links]),
        }
    }

    /// The sum of the weights of `samples` samples, at most one for each lane.
    #[inline(always)]
    pub(super) fn round(&mut self, samples: usize) -> Magnitude {
        self.begin(samples);
        for turn in &self.beliefs.order.turns {
            for &cell_links in &turn.refreshed {
                self.refresh(cell_links);
            }
            self.choose(turn);
        }
        self.weight(self.chance)
    }

    /// The part of the last round's weight that is in covers of several pieces.
    #[inline(always)]
    pub(super) fn weight_in_pieces(&self) -> Magnitude {
        self.weight(self.chance.and(self.is_in_pieces))
    }

    #[inline(always)]
    fn weight(&self, chance: L) -> Magnitude {
        let won = chance.lanes().into_iter().zip(self.exponent.lanes()).filter(|&(chance, _)| chance != 0);
        won.fold(Magnitude::default(), |sum, (chance, exponent)| {
            sum + Magnitude::new(1.0 / f64::from(float(chance)), -exponent)
        })
    }

    /// Draws the ends, and resets all else. A lane beyond `samples` begins as lost.
    #[inline(always)]
    fn begin(&mut self, samples: usize) {
        let (mut chances, mut firsts, mut lasts) = ([0; LANES], [-1; LANES], [-1; LANES]);
        let rolls = [self.random.roll().lanes(), self.random.roll().lanes()];
        for lane in 0..samples {
            let drawn = self
                .beliefs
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
        for (message, &first) in self.messages.iter_mut().zip(&self.beliefs.first_messages) {
            *message = L::float(first);
        }
        self.moves_left = L::integer(self.cells.len() as i32 - i32::from(self.beliefs.ends.is_some()));
        (self.chance, self.exponent, self.is_in_pieces) = (L::new(chances), L::integer(0), L::integer(0));
    }

    /// Sends each neighbour the odds of their move: the weight of meeting the cell's need with it,
    /// over the weight of meeting the need without it. `messages.rs` works an example.
    #[inline(always)]
    fn refresh(&mut self, cell_links: CellLinks) {
        let CellState { need, piece } = self.cells[cell_links.cell as usize];
        // The weights of falling short of the need by two, by one, and not at all.
        let two_short = need.equals(L::integer(2)).and(L::float(1.0));
        let mut one_short = need.equals(L::integer(1)).and(L::float(1.0));
        let mut met = need.equals(L::integer(0)).and(L::float(1.0));
        for &message in &self.messages[cell_links.links()] {
            met = met.add_f32(one_short.mul_f32(message));
            one_short = one_short.add_f32(two_short.mul_f32(message));
        }
        for (index, link) in cell_links.links().zip(&self.beliefs.order.links[cell_links.links()]) {
            let message = self.messages[index];
            let with = one_short.sub_f32(two_short.mul_f32(message));
            let without = met.sub_f32(message.mul_f32(with)).max_i32(L::float(1e-12));
            let closes_loop = match ANY_COVER {
                true => L::integer(0),
                false => self.cells[link.neighbour as usize].piece.equals(piece),
            };
            self.messages[link.back as usize] =
                with.div_f32(without).min_i32(L::float(MAX_ODDS)).unless(closes_loop);
        }
    }

    /// Gives a cell the moves that it still needs.
    #[inline(always)]
    fn choose(&mut self, turn: &Turn) {
        let links = &self.beliefs.order.links[turn.chooser.links()];
        let chooser = self.cells[turn.chooser.cell as usize];
        // A move may close a loop if it is the last.
        let moves_left = if ANY_COVER { L::integer(0) } else { self.moves_left };
        let mut choice = MoveChoice::new(links, chooser, moves_left, &mut self.options);
        choice.weigh_first(&self.cells, &self.messages[turn.chooser.links()]);
        let first_chance = choice.draw_first(&mut self.random);
        let first_piece = choice.weigh_second();
        let second_chance = choice.draw_second(&mut self.random);
        let second_piece = choice.take_moves(&mut self.cells);
        if ANY_COVER {
            let closes_loop = first_piece.equals(second_piece).and(chooser.need.exceeds(L::integer(0)));
            self.is_in_pieces = self.is_in_pieces.or(closes_loop.and(self.moves_left.exceeds(chooser.need)));
        }
        self.merge_pieces(&turn.frontier, first_piece, second_piece);
        self.moves_left = self.moves_left.sub_i32(chooser.need);
        self.set_chance(self.chance.mul_f32(first_chance).mul_f32(second_chance));
    }

    /// Gives two pieces the lower of their names. The ends' piece is the lowest and keeps its name,
    /// so no cell beyond the frontier changes.
    #[inline(always)]
    fn merge_pieces(&mut self, frontier: &[u32], a: L, b: L) {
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
    fn set_chance(&mut self, chance: L) {
        let biased_exponent = chance.shift_right(L::integer(FRACTION_BITS));
        self.exponent = self.exponent.add_i32(biased_exponent).sub_i32(L::integer(EXPONENT_BIAS));
        let from_one_to_two = chance.and(L::integer(FRACTION)).or(L::float(1.0));
        self.chance = chance.exceeds(L::integer(0)).and(from_one_to_two);
    }
}

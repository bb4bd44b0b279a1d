//! Sends a cell's messages, in all lanes. `messages.rs` explains them and works an example.

use super::choice::CellState;
use super::lanes::Lanes;
use super::messages::MAX_ODDS;
use super::turns::{CellLinks, Link};

/// Keeps every product of messages above zero, and clear of the slow, tiny floats.
const MIN_MESSAGE: f32 = 1.0 / 4096.0;
const LEAST_DIVISOR: f32 = 1e-12;
/// Keeps a difference of two sums above zero, however they were rounded.
const ROUNDING_MARGIN: f32 = 1.0 + 1.0 / 65536.0;

/// The weights of falling short of a cell's need by one, and not at all.
struct Sums<L> {
    needs_two: L,
    one_short: L,
    met: L,
}

impl<L: Lanes> Sums<L> {
    #[inline(always)]
    fn of(need: L, messages: &[L]) -> Self {
        let needs_two = need.equals(L::integer(2));
        let mut one_short = need.equals(L::integer(1)).and(L::float(1.0));
        let mut met = need.equals(L::integer(0)).and(L::float(1.0));
        for &message in messages {
            met = met.add_f32(one_short.mul_f32(message));
            one_short = one_short.add_f32(needs_two.and(message));
        }
        Self { needs_two, one_short, met }
    }

    /// The weights of meeting the need with the move that this message came along, and without it.
    #[inline(always)]
    fn with_and_without(&self, message: L) -> (L, L) {
        let with = self.one_short.sub_f32(self.needs_two.and(message));
        (with, self.met.sub_f32(message.mul_f32(with)))
    }
}

pub(super) struct Refresher<'a, L> {
    pub(super) links: &'a [Link],
    pub(super) cells: &'a [CellState<L>],
    pub(super) messages: &'a mut [L],
    /// A mask, the same in every lane.
    pub(super) allows_loops: L,
}

impl<L: Lanes> Refresher<'_, L> {
    /// As `beliefs-1` does.
    #[inline(always)]
    pub(super) fn send_exactly(&mut self, cell_links: CellLinks) {
        let CellState { need, piece } = self.cells[cell_links.cell as usize];
        let sums = Sums::of(need, &self.messages[cell_links.links()]);
        for (index, link) in cell_links.links().zip(&self.links[cell_links.links()]) {
            let (with, without) = sums.with_and_without(self.messages[index]);
            let closes_loop = self.cells[link.neighbour as usize].piece.equals(piece);
            self.messages[link.back as usize] = with
                .div_f32(without.max_i32(L::float(LEAST_DIVISOR)))
                .min_i32(L::float(MAX_ODDS))
                .unless(closes_loop);
        }
    }

    /// Returns the cell's factor in the *Bethe estimate* of the ways to finish a sample: the weight of
    /// meeting its need, over 1 + the product of the two messages for each link to an earlier cell.
    /// That estimate is the product of all cells' factors, if they are refreshed from the last back.
    #[inline(always)]
    pub(super) fn send_roughly(&mut self, cell_links: CellLinks) -> L {
        let CellState { need, piece } = self.cells[cell_links.cell as usize];
        // No piece has this name.
        let refused_piece = self.allows_loops.pick(L::integer(i32::MAX), piece);
        let (mut sums, mut of_links) = (Sums::of(need, &self.messages[cell_links.links()]), L::float(1.0));
        sums.met = sums.met.mul_f32(L::float(ROUNDING_MARGIN)).add_f32(L::float(LEAST_DIVISOR));
        for (index, link) in cell_links.links().zip(&self.links[cell_links.links()]) {
            let message = self.messages[index];
            let (with, without) = sums.with_and_without(message);
            // A float's bits are nearly its logarithm, so this divides to within 12%, and far faster.
            let odds = with.sub_i32(without).add_i32(L::float(1.0));
            let closes_loop = self.cells[link.neighbour as usize].piece.equals(refused_piece);
            let sent = odds.min_i32(L::float(MAX_ODDS)).unless(closes_loop).max_i32(L::float(MIN_MESSAGE));
            self.messages[link.back as usize] = sent;
            let is_earlier = L::integer(-i32::from(link.neighbour < cell_links.cell));
            of_links = of_links.mul_f32(message.mul_f32(sent).and(is_earlier).add_f32(L::float(1.0)));
        }
        sums.met.div_f32(of_links)
    }
}

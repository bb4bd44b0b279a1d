//! One cell's choice of the moves that it still needs: none, one or two, which differs by lane.
//!
//! A pair of moves should be as likely as the product of their odds. The earlier link is drawn
//! first, so that each pair is reached in exactly one way, and it weighs its own odds times those
//! of all its later partners. The second is then drawn among those partners:
//!
//! ```text
//! link   odds   weight as the first   pairs, with their probabilities
//! a      1      1 × (2 + 3) = 5       ab: 5/11 × 2/5 = 2/11    ac: 5/11 × 3/5 = 3/11
//! b      2      2 × 3       = 6       bc: 6/11
//! c      3      0
//! ```
//!
//! Each step is one pass over the links, except that a few links are also compared in pairs.

use super::lanes::Lanes;
use super::random::LaneRandom;
use super::turns::Link;

/// No legal move has lower odds than this, whatever the messages say.
const MIN_ODDS: f32 = 1.0 / 512.0;
/// With more options than this, it is not worth working out which pairs of them close a loop.
const MOST_OPTIONS_PAIRED: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct CellState<L> {
    /// How many more moves the cell needs.
    pub(super) need: L,
    /// Equal for the two tips of one piece of path. The path's ends count as joined.
    pub(super) piece: L,
}

/// Its steps are called in the order in which they are written. Each slice has an entry a link.
pub(super) struct MoveChoice<'a, L> {
    links: &'a [Link],
    chooser: CellState<L>,
    needs_two: L,
    /// Set unless these are the sample's last moves, which alone may close the loop.
    is_early: L,
    /// Zero for a move that is not legal.
    odds: &'a mut [L],
    /// The weights of the first draw, and then masks of what it chose.
    first: &'a mut [L],
    /// The same for the second draw. Until that is weighed, it holds the neighbours' pieces.
    second: &'a mut [L],
}

impl<'a, L: Lanes> MoveChoice<'a, L> {
    #[inline(always)]
    pub(super) fn new(
        links: &'a [Link],
        chooser: CellState<L>,
        moves_left: L,
        [odds, first, second]: [&'a mut [L]; 3],
    ) -> Self {
        let count = links.len();
        let (odds, first, second) = (&mut odds[..count], &mut first[..count], &mut second[..count]);
        let (needs_two, is_early) = (chooser.need.equals(L::integer(2)), moves_left.exceeds(chooser.need));
        Self { links, chooser, needs_two, is_early, odds, first, second }
    }

    /// Goes from the last link back, so that each link's later partners are already weighed.
    #[inline(always)]
    pub(super) fn weigh_first(&mut self, cells: &[CellState<L>], messages: &[L]) {
        let zero = L::integer(0);
        let mut later_odds = zero;
        for (option, (link, message)) in self.links.iter().zip(messages).enumerate().rev() {
            let other = cells[link.neighbour as usize];
            let is_legal =
                other.need.exceeds(zero).unless(self.closes_early(other.piece, self.chooser.piece));
            self.odds[option] = is_legal.and(message.max_i32(L::float(MIN_ODDS)));
            self.second[option] = other.piece;
            let partners = if self.links.len() <= MOST_OPTIONS_PAIRED {
                self.partner_odds(option, other.piece)
            } else {
                later_odds
            };
            self.first[option] = self.odds[option].mul_f32(self.needs_two.pick(partners, L::float(1.0)));
            later_odds = later_odds.add_f32(self.odds[option]);
        }
    }

    /// Returns the probability of what was drawn.
    #[inline(always)]
    pub(super) fn draw_first(&mut self, random: &mut LaneRandom<L>) -> L {
        random.choose(self.first, self.chooser.need.exceeds(L::integer(0)))
    }

    /// Only a link after the first move's can be the second. Returns the piece that the first move
    /// leads to, or the chooser's own if there is none.
    #[inline(always)]
    pub(super) fn weigh_second(&mut self) -> L {
        let (mut first_piece, mut is_after_first) = (self.chooser.piece, L::integer(0));
        for option in 0..self.links.len() {
            let piece = self.second[option];
            self.second[option] =
                is_after_first.and(self.odds[option]).unless(self.closes_early(piece, first_piece));
            first_piece = self.first[option].pick(piece, first_piece);
            is_after_first = is_after_first.or(self.first[option]);
        }
        first_piece
    }

    /// Returns the probability of what was drawn.
    #[inline(always)]
    pub(super) fn draw_second(&mut self, random: &mut LaneRandom<L>) -> L {
        random.choose(self.second, self.needs_two)
    }

    /// Lowers the chosen neighbours' needs. Returns the piece that the second move leads to, or the
    /// chooser's own if there is none.
    #[inline(always)]
    pub(super) fn take_moves(self, cells: &mut [CellState<L>]) -> L {
        let mut second_piece = self.chooser.piece;
        for (option, link) in self.links.iter().enumerate() {
            let other = &mut cells[link.neighbour as usize];
            second_piece = self.second[option].pick(other.piece, second_piece);
            other.need = other.need.decrement_where(self.first[option]).decrement_where(self.second[option]);
        }
        second_piece
    }

    /// The summed odds of the later links that can be taken with this one, which leads to `piece`.
    #[inline(always)]
    fn partner_odds(&self, option: usize, piece: L) -> L {
        let mut sum = L::integer(0);
        for partner in option + 1..self.links.len() {
            sum = sum.add_f32(self.odds[partner].unless(self.closes_early(self.second[partner], piece)));
        }
        sum
    }

    /// A mask of the lanes in which joining these pieces would close a loop before the end.
    #[inline(always)]
    fn closes_early(&self, a: L, b: L) -> L {
        a.equals(b).and(self.is_early)
    }
}

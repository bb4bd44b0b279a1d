//! One round of the sampler: sixteen samples, one in each lane.

use crate::Magnitude;

use super::lanes::{LANES, Lanes, real};
use super::messages::MAX_ODDS;
use super::prepared::Beliefs;
use super::random::LaneRandom;
use super::turns::{CellLinks, Turn};

/// No legal move has lower odds than this, whatever the messages say.
const MIN_ODDS: f32 = 1.0 / 512.0;
/// With more options than this, it is not worth working out which pairs of them close a loop.
const MOST_OPTIONS_PAIRED: usize = 8;

#[derive(Clone, Copy)]
struct CellState<L> {
    /// How many more moves the cell needs.
    need: L,
    /// Equal for the two tips of one piece of path. The path's ends count as joined.
    piece: L,
}

pub(super) struct LaneSampler<'a, L> {
    beliefs: &'a Beliefs,
    random: LaneRandom<L>,
    cells: Vec<CellState<L>>,
    /// For each link, the odds of using its move, as far as the neighbour's side is concerned.
    messages: Vec<L>,
    moves_left: L,
    /// The probability of the choices so far is `chance × 2^exponent`. Zero is a lost sample.
    chance: L,
    exponent: L,
    /// Room for the chooser's odds, first choice and second choice.
    options: [Vec<L>; 3],
}

impl<'a, L: Lanes> LaneSampler<'a, L> {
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
        let won =
            self.chance.lanes().into_iter().zip(self.exponent.lanes()).filter(|&(chance, _)| chance != 0);
        won.fold(Magnitude::default(), |sum, (chance, exponent)| {
            sum + Magnitude::new(1.0 / f64::from(real(chance)), -exponent)
        })
    }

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
            *cell = CellState { need: L::integer(2).plus(is_end), piece: L::integer(index).or(is_end) };
        }
        for (message, &first) in self.messages.iter_mut().zip(&self.beliefs.first_messages) {
            *message = L::real(first);
        }
        self.moves_left = L::integer(self.cells.len() as i32 - i32::from(self.beliefs.ends.is_some()));
        (self.chance, self.exponent) = (L::new(chances), L::integer(0));
    }

    /// Sends each neighbour the odds of their move: the weight of meeting the cell's need with it,
    /// over the weight of meeting the need without it.
    #[inline(always)]
    fn refresh(&mut self, cell_links: CellLinks) {
        let CellState { need, piece } = self.cells[cell_links.cell as usize];
        // The weights of falling short of the need by two, by one, and not at all.
        let two_short = need.equals(L::integer(2)).and(L::real(1.0));
        let mut one_short = need.equals(L::integer(1)).and(L::real(1.0));
        let mut met = need.equals(L::integer(0)).and(L::real(1.0));
        for &message in &self.messages[cell_links.links()] {
            met = met.add(one_short.multiply(message));
            one_short = one_short.add(two_short.multiply(message));
        }
        for (index, link) in cell_links.links().zip(&self.beliefs.order.links[cell_links.links()]) {
            let message = self.messages[index];
            let with = one_short.subtract(two_short.multiply(message));
            let without = met.subtract(message.multiply(with)).max(L::real(1e-12));
            let closes_loop = self.cells[link.neighbour as usize].piece.equals(piece);
            self.messages[link.back as usize] =
                closes_loop.unless(with.divide(without).min(L::real(MAX_ODDS)));
        }
    }

    /// Gives a cell the moves that it still needs. Of two, the earlier link is chosen first, so
    /// each set of moves is reached in exactly one way.
    #[inline(always)]
    fn choose(&mut self, turn: &Turn) {
        let zero = L::integer(0);
        let links = &self.beliefs.order.links[turn.chooser.links()];
        let [odds, first, second] = self.options.each_mut().map(|room| &mut room[..links.len()]);
        let CellState { need, piece } = self.cells[turn.chooser.cell as usize];
        let needs_two = need.equals(L::integer(2));
        // Only the very last move may close the loop.
        let is_early = self.moves_left.exceeds(need);
        let mut later = zero;
        for (option, (link, message)) in
            links.iter().zip(&self.messages[turn.chooser.links()]).enumerate().rev()
        {
            let other = self.cells[link.neighbour as usize];
            let is_legal = other.piece.equals(piece).and(is_early).unless(other.need.exceeds(zero));
            odds[option] = is_legal.and(message.max(L::real(MIN_ODDS)));
            second[option] = other.piece;
            let mut partners = later;
            if links.len() <= MOST_OPTIONS_PAIRED {
                partners = zero;
                for partner in option + 1..links.len() {
                    partners =
                        partners.add(second[partner].equals(other.piece).and(is_early).unless(odds[partner]));
                }
            }
            first[option] = odds[option].multiply(needs_two.pick(partners, L::real(1.0)));
            later = later.add(odds[option]);
        }
        let first_chance = self.random.choose(first, need.exceeds(zero));
        let (mut first_piece, mut is_after_first) = (piece, zero);
        for option in 0..links.len() {
            let other_piece = second[option];
            second[option] =
                other_piece.equals(first_piece).and(is_early).unless(is_after_first.and(odds[option]));
            first_piece = first[option].pick(other_piece, first_piece);
            is_after_first = is_after_first.or(first[option]);
        }
        let second_chance = self.random.choose(second, needs_two);
        let mut second_piece = piece;
        for (option, link) in links.iter().enumerate() {
            let other = &mut self.cells[link.neighbour as usize];
            second_piece = second[option].pick(other.piece, second_piece);
            other.need = other.need.plus(first[option]).plus(second[option]);
        }
        // The ends' piece is the lowest and keeps its name, so no cell beyond the frontier changes.
        let (kept, dropped) = (first_piece.min(second_piece), first_piece.max(second_piece));
        for &cell in &turn.frontier {
            let piece = &mut self.cells[cell as usize].piece;
            *piece = piece.xor(piece.equals(dropped).and(kept.xor(dropped)));
        }
        self.moves_left = self.moves_left.minus(need);
        let chance = self.chance.multiply(first_chance).multiply(second_chance);
        self.exponent = self.exponent.plus(chance.shift_right(L::integer(23))).minus(L::integer(127));
        self.chance = chance.exceeds(zero).and(chance.and(L::integer(0x7f_ffff)).or(L::real(1.0)));
    }
}

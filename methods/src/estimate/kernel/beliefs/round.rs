//! One round of the sampler: sixteen samples, one in each lane.
//!
//! A round draws the ends, and then gives each cell its turn: refresh the messages nearby, choose
//! the cell's moves, and merge the pieces of path that they join. A turn's time is linear in the
//! links refreshed and in the frontier. Some turns begin by resampling.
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

use leapcount_puzzle::Cell;

use super::Win;
use super::choice::MoveChoice;
use super::lanes::{LANES, Lanes, float};
use super::prepared::{Beliefs, Engine};
use super::random::LaneRandom;
use super::refreshing::Refresher;
use super::resampling::Copies;
use super::samples::LaneStates;
use super::turns::{CellLinks, Turn};
use crate::Magnitude;

/// Compiles `$work` again for each of these numbers of links. Its loops then unroll, which saves a
/// third of the time, mostly in mispredicted branches.
macro_rules! unrolled {
    ($cell_links:ident, [$($count:literal),+], $work:expr) => {
        match $cell_links.links().len() {
            $($count if L::IS_VECTOR => {
                let $cell_links = $cell_links.first($count);
                $work
            })+
            _ => $work,
        }
    };
}

/// A chooser with up to this many links keeps its options in registers.
const FEW_LINKS: usize = 4;

pub(super) struct LaneSampler<'a, L> {
    beliefs: &'a Beliefs,
    random: LaneRandom<L>,
    samples: LaneStates<L>,
    /// The samples as they were before the tail.
    saved: LaneStates<L>,
    /// A mask, the same in every lane.
    allows_loops: L,
    /// Room for the odds, first choice and second choice of a chooser with many links.
    options: [Vec<L>; 3],
    /// For each chooser's link, 1 in the lanes that took its move. Empty unless the moves are wanted.
    taken: Vec<L>,
}

impl<'a, L: Lanes> LaneSampler<'a, L> {
    #[inline(always)]
    pub(super) fn new(beliefs: &'a Beliefs, key: [u8; 32], keeps_moves: bool) -> Self {
        let most_links = beliefs.order.cells.iter().map(|cell| cell.links().len()).max().unwrap_or(0);
        let room = vec![L::integer(0); most_links];
        Self {
            beliefs,
            random: LaneRandom::new(key),
            samples: LaneStates::new(beliefs),
            saved: LaneStates::new(beliefs),
            allows_loops: L::integer(-i32::from(beliefs.engine == Engine::Covers)),
            options: [room.clone(), room.clone(), room],
            taken: vec![L::integer(0); if keeps_moves { beliefs.order.links.len() } else { 0 }],
        }
    }

    /// The sum of the weights of `samples` samples, at most one for each lane, and the part of it
    /// that is in covers of several pieces.
    #[inline(always)]
    pub(super) fn round(&mut self, samples: usize) -> [Magnitude; 2] {
        let (head, tail) = self.beliefs.order.turns.split_at(self.beliefs.tail);
        let (runs_of_tail, [mut all, mut in_pieces]) =
            (1 + u8::from(!tail.is_empty()), [Magnitude::default(); 2]);
        // One loop runs both head and tail, so that a turn's code is inlined only once.
        for run in 0..=runs_of_tail {
            match (run, tail.first()) {
                (0, _) => self.samples.begin(self.beliefs, samples, &mut self.random),
                (1, Some(next)) => self.saved.copy_from(&self.samples, next.chooser),
                (1, None) => {}
                _ => std::mem::swap(&mut self.samples, &mut self.saved),
            }
            for turn in if run == 0 { head } else { tail } {
                self.take_turn(turn);
            }
            if run > 0 {
                all = all + self.samples.weight(L::integer(-1));
                in_pieces = in_pieces + self.samples.weight(self.samples.is_in_pieces);
            }
        }
        [all, in_pieces].map(|sum| sum / f64::from(runs_of_tail).into())
    }

    #[inline(always)]
    fn take_turn(&mut self, turn: &Turn) {
        if !turn.resampled.is_empty() {
            self.resample(turn);
        }
        let (engine, mut refresher) = (self.beliefs.engine, self.refresher());
        for &cell in &turn.refreshed {
            if engine == Engine::Plain {
                refresher.send_exactly(cell);
            } else {
                unrolled!(cell, [1, 2, 3, 4, 5, 6, 7, 8], refresher.send_roughly(cell));
            }
        }
        let chooser = turn.chooser;
        self.trace(chooser, |_, need| need);
        unrolled!(chooser, [2, 3, 4], self.choose(chooser, &turn.frontier));
        self.trace(chooser, |need_before, need| need_before.sub_i32(need));
    }

    /// A move was taken where its other cell needs one fewer after the turn than before.
    #[inline(always)]
    fn trace(&mut self, chooser: CellLinks, combine: impl Fn(L, L) -> L) {
        if !self.taken.is_empty() {
            for link in chooser.links() {
                let need = self.samples.cells[self.beliefs.order.links[link].neighbour as usize].need;
                self.taken[link] = combine(self.taken[link], need);
            }
        }
    }

    /// Of the last round, which must have kept its moves.
    #[inline(always)]
    pub(super) fn add_wins_to(&self, wins: &mut Vec<Win>) {
        let order = &self.beliefs.order;
        let mut cell_of = vec![0; order.turn_of.len()];
        (0..).zip(&order.turn_of).for_each(|(cell, &turn): (Cell, _)| cell_of[turn] = cell);
        let mut moves: [Vec<[Cell; 2]>; LANES] = Default::default();
        for Turn { chooser, .. } in &order.turns {
            for link in chooser.links() {
                let ends = [chooser.cell, order.links[link].neighbour].map(|turn| cell_of[turn as usize]);
                let lanes = moves.iter_mut().zip(self.taken[link].lanes());
                lanes.filter(|(_, taken)| *taken == 1).for_each(|(moves, _)| moves.push(ends));
            }
        }
        let chances = self.samples.chance.lanes().into_iter().zip(self.samples.exponent.lanes());
        for ((chance, exponent), moves) in chances.zip(moves).filter(|((chance, _), _)| *chance != 0) {
            wins.push((Magnitude::new(self.beliefs.numberings / f64::from(float(chance)), -exponent), moves));
        }
    }

    #[inline(always)]
    fn refresher(&mut self) -> Refresher<'_, L> {
        let LaneStates { cells, messages, .. } = &mut self.samples;
        Refresher { links: &self.beliefs.order.links, cells, messages, allows_loops: self.allows_loops }
    }

    #[inline(always)]
    fn resample(&mut self, turn: &Turn) {
        let (mut ways, mut ways_exponent, mut refresher) = (L::float(1.0), L::integer(0), self.refresher());
        for &cell in turn.resampled.iter().rev() {
            let (fraction, exponent) = ways.mul_f32(refresher.send_roughly(cell)).fraction_and_exponent();
            (ways, ways_exponent) = (fraction, ways_exponent.add_i32(exponent));
        }
        let LaneStates { chance, exponent, .. } = self.samples;
        let promises = ways.div_f32(chance).and(chance.exceeds(L::integer(0)));
        let copies = Copies::draw(promises, ways_exponent.sub_i32(exponent), self.random.roll().lanes()[0]);
        self.samples.replace(copies, turn.chooser);
    }

    /// Gives a cell the moves that it still needs.
    #[inline(always)]
    fn choose(&mut self, cell_links: CellLinks, frontier: &[u32]) {
        let (links, samples) = (&self.beliefs.order.links[cell_links.links()], &mut self.samples);
        let chooser = samples.cells[cell_links.cell as usize];
        let mut few_options = [[L::integer(0); FEW_LINKS]; 3];
        let options: [&mut [L]; 3] = match (&mut few_options, &mut self.options) {
            ([odds, first, second], _) if links.len() <= FEW_LINKS => [odds, first, second],
            (_, [odds, first, second]) => [odds, first, second],
        };
        // A move may close a loop if it is the last.
        let mut choice =
            MoveChoice::new(links, chooser, samples.moves_left.unless(self.allows_loops), options);
        choice.weigh_first(&samples.cells, &samples.messages[cell_links.links()]);
        let first_chance = choice.draw_first(&mut self.random);
        let first_piece = choice.weigh_second();
        let second_chance = choice.draw_second(&mut self.random);
        let second_piece = choice.take_moves(&mut samples.cells);
        let closes_loop = first_piece.equals(second_piece).and(chooser.need.exceeds(L::integer(0)));
        samples.is_in_pieces =
            samples.is_in_pieces.or(closes_loop.and(samples.moves_left.exceeds(chooser.need)));
        samples.merge_pieces(frontier, first_piece, second_piece);
        samples.moves_left = samples.moves_left.sub_i32(chooser.need);
        samples.set_chance(samples.chance.mul_f32(first_chance).mul_f32(second_chance));
    }
}

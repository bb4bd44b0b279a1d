//! The simple sampler, after Knuth: play one random game, favouring cells with few exits, and
//! weigh a win by one over its probability. It shares no code with the other sampler, so each
//! checks the other, and it alone can keep clues in mid-path. A game's time is linear in the
//! board's cells and moves.
//!
//! One step, between a cell with two free neighbours and a cell with three:
//!
//! ```text
//! exits   appeal   chosen by the rolls   multiplies the weight by
//! 2       5001     0 to 5000             7502 / 5001
//! 3       2501     5001 to 7501          7502 / 2501
//! ```

use std::collections::VecDeque;
use std::io::{BufReader, Read};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Magnitude;
use crate::estimate::units::Moments;
use leapcount_puzzle::{Cell, Path, Puzzle};

use super::sampler::Sampler;

pub(super) struct Walk {
    puzzle: Puzzle,
    /// The cell that each step must be on, if any. A closed tour begins at a fixed cell, and has
    /// one step more to return there.
    fixed: Vec<Option<Cell>>,
    is_fixed: Vec<bool>,
    /// For each step, the next fixed step and an index into `distances`.
    next_goal: Vec<Option<(usize, usize)>>,
    distances: Vec<Vec<u16>>,
    /// How many solutions each win stands for.
    numberings: usize,
}

impl Walk {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let length = puzzle.cell_count();
        let mut fixed = vec![None; length];
        puzzle.clues().iter().for_each(|clue| fixed[clue.position()] = Some(clue.cell));
        let mut numberings = 1;
        if puzzle.is_closed() {
            match puzzle.clues().first() {
                Some(clue) => fixed.rotate_left(clue.position()),
                None => (fixed[0], numberings) = (Some(0), length),
            }
            fixed.push(fixed[0]);
        } else if fixed.iter().position(Option::is_some) > fixed.iter().rev().position(Option::is_some) {
            // Fewer games are lost when the first clue comes early.
            fixed.reverse();
        }
        let (mut is_fixed, mut next_goal, mut distances) =
            (vec![false; length], vec![None; fixed.len()], Vec::new());
        for (step, cell) in fixed.iter().enumerate().rev().filter_map(|(step, cell)| Some((step, (*cell)?))) {
            is_fixed[cell as usize] = true;
            next_goal[..=step].fill(Some((step, distances.len())));
            distances.push(distances_from(puzzle, cell));
        }
        Self { puzzle: puzzle.clone(), fixed, is_fixed, next_goal, distances, numberings }
    }

    /// The games that were won, each with its weight. Their cells may be reversed, or begin elsewhere.
    pub(super) fn wins(&self, key: [u8; 32], samples: u64, cancel: &AtomicBool) -> Vec<(Magnitude, Path)> {
        let mut random = RandomStream::new(key);
        let win = |_| {
            let mut route = Path::new();
            Some((self.play(&mut random, |cell| route.push(cell))?, route))
        };
        (0..samples).take_while(|_| !cancel.load(Ordering::Relaxed)).filter_map(win).collect()
    }

    /// Whether the clues allow this cell at this step, and the next clue is still within reach.
    fn may_stand(&self, cell: Cell, step: usize) -> bool {
        self.fixed[step].map_or(!self.is_fixed[cell as usize], |fixed| fixed == cell)
            && self.next_goal[step]
                .is_none_or(|(goal, table)| usize::from(self.distances[table][cell as usize]) <= goal - step)
    }

    /// One over the probability of the game that was played, if it was won. `visit` sees each cell in turn.
    fn play(&self, random: &mut RandomStream, mut visit: impl FnMut(Cell)) -> Option<Magnitude> {
        let (puzzle, length) = (&self.puzzle, self.puzzle.cell_count());
        let mut exits: Vec<usize> = puzzle.cells().map(|cell| puzzle.neighbours(cell).len()).collect();
        let mut is_free = vec![true; length];
        // The cell that the path must end on, once that is known.
        let mut last = self.fixed[length - 1];
        let mut weight = Magnitude::from(self.numberings as f64);
        let mut reachable: Vec<Cell> = puzzle.cells().collect();
        let mut options: Vec<(Cell, u32)> = Vec::new();
        for step in 0..length {
            // A cell with one exit that is passed over now can only come last.
            let is_cornered = |cell: Cell| step > 0 && exits[cell as usize] <= 1 && last != Some(cell);
            let can_end = |cell: Cell| last.is_none() && self.may_stand(cell, length - 1);
            let forced = reachable.iter().copied().find(|&cell| is_cornered(cell) && !can_end(cell));
            let is_option = |&cell: &Cell| {
                self.may_stand(cell, step)
                    && forced.is_none_or(|forced| forced == cell)
                    && (last != Some(cell) || step == length - 1)
            };
            options.clear();
            options.extend(
                reachable.iter().copied().filter(is_option).map(|cell| (cell, appeal(exits[cell as usize]))),
            );
            let (cell, odds) = random.choose(&options)?;
            visit(cell);
            weight = weight * odds.into();
            last = reachable.iter().copied().find(|&other| other != cell && is_cornered(other)).or(last);
            is_free[cell as usize] = false;
            reachable.clear();
            reachable.extend(puzzle.neighbours(cell).iter().filter(|&&next| is_free[next as usize]));
            reachable.iter().for_each(|&next| exits[next as usize] -= 1);
        }
        (!puzzle.is_closed() || length >= 3).then_some(weight)
    }
}

/// Passing a cell over leaves it its other exits to choose two from, and entering it only one.
fn appeal(exits: usize) -> u32 {
    if exits <= 1 { 50_000 } else { 1 + 10_000 / (2 * exits as u32 - 2) }
}

fn distances_from(puzzle: &Puzzle, origin: Cell) -> Vec<u16> {
    let mut distances = vec![u16::MAX; puzzle.cell_count()];
    let mut queue = VecDeque::from([(origin, 0)]);
    while let Some((cell, distance)) = queue.pop_front() {
        if distances[cell as usize] == u16::MAX {
            distances[cell as usize] = distance;
            queue.extend(puzzle.neighbours(cell).iter().map(|&next| (next, distance + 1)));
        }
    }
    distances
}

struct RandomStream(BufReader<blake3::OutputReader>);

impl RandomStream {
    fn new(key: [u8; 32]) -> Self {
        Self(BufReader::new(blake3::Hasher::new_keyed(&key).finalize_xof()))
    }

    /// An option, with exactly its share of the probability, and one over that probability.
    fn choose(&mut self, options: &[(Cell, u32)]) -> Option<(Cell, f64)> {
        let total: u32 = options.iter().map(|(_, share)| share).sum();
        let (cell, share) = option_at(options, self.below(total)?)?;
        Some((cell, f64::from(total) / f64::from(share)))
    }

    /// Uniform in `0..bound`; `None`, with nothing drawn, if that is empty.
    fn below(&mut self, bound: u32) -> Option<u32> {
        // Words past the last whole multiple of the bound would favour the low rolls.
        let fair_words = u32::MAX - u32::MAX.checked_rem(bound)?;
        Some(std::iter::repeat_with(|| self.word()).find(|&word| word < fair_words)? % bound)
    }

    fn word(&mut self) -> u32 {
        let mut bytes = [0; 4];
        self.0.read_exact(&mut bytes).expect("the stream never ends");
        u32::from_le_bytes(bytes)
    }
}

/// The option that a roll falls on, when each in turn takes as many rolls as its share.
fn option_at(options: &[(Cell, u32)], mut roll: u32) -> Option<(Cell, u32)> {
    for &(cell, share) in options {
        if roll < share {
            return Some((cell, share));
        }
        roll -= share;
    }
    None
}

impl Sampler for Walk {
    fn sample(&self, key: [u8; 32], samples: u64, cancel: &AtomicBool) -> Moments {
        let mut random = RandomStream::new(key);
        let mut moments = Moments::default();
        while moments.samples < samples && !cancel.load(Ordering::Relaxed) {
            moments.add_draw(self.play(&mut random, drop).unwrap_or_default(), 1);
        }
        moments
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_option_takes_its_share_of_the_rolls() {
        let options = [(8, appeal(2)), (9, appeal(3))];
        let chosen = [0, 5000, 5001, 7501, 7502].map(|roll| option_at(&options, roll));
        assert_eq!(chosen, [Some((8, 5001)), Some((8, 5001)), Some((9, 2501)), Some((9, 2501)), None]);
    }
}

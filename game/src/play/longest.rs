//! The longest game of a puzzle that has no solution, by branch and bound.

use leapcount_methods::toolkit::{Random, colours};
use leapcount_puzzle::{Cell, Path, Puzzle};

use super::rules::Rules;
use crate::solve::Limit;

/// The longest game that was found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Longest {
    /// It keeps the rules and the clues.
    pub path: Path,
    /// No game is longer.
    pub is_proven: bool,
}

struct LongestSearch<'a> {
    rules: Rules<'a>,
    colours: Option<Vec<bool>>,
    is_used: Vec<bool>,
    best: Path,
    /// No game has more numbers.
    most: usize,
    random: Random,
    limit: Limit<'a>,
}

/// Looks for the longest game of a puzzle that is known to have no solution. Each start gets a
/// growing number of steps in turn, so that a poor one cannot take all the time.
pub fn longest_game(unsolvable: &Puzzle, seed: u64, limit: Limit<'_>) -> Longest {
    let (rules, length) = (Rules::of(unsolvable), unsolvable.cell_count());
    let mut starts = rules.moves(&[]);
    starts.sort_by_key(|&cell| unsolvable.neighbours(cell).len());
    let most = (length - usize::from(!unsolvable.is_closed())).max(1);
    let mut search = LongestSearch {
        rules,
        colours: colours(unsolvable),
        is_used: vec![false; length],
        best: Vec::new(),
        most,
        random: Random::new([seed, 1, 0]),
        limit,
    };
    let mut retreats = 50;
    while !starts.is_empty() && search.best.len() < most && (search.best.is_empty() || !limit.is_reached()) {
        starts.retain(|&start| !search.exhausts(start, retreats));
        retreats *= 2;
    }
    Longest { is_proven: starts.is_empty() || search.best.len() == most, path: search.best }
}

impl LongestSearch<'_> {
    /// Whether every game from this start is known to be no longer than the best.
    fn exhausts(&mut self, start: Cell, mut retreats: u64) -> bool {
        let (mut path, mut options, mut has_retreated) = (Path::new(), vec![vec![start]], false);
        while let Some(cells) = options.last_mut() {
            if self.best.len() == self.most
                || retreats == 0
                || !self.best.is_empty() && self.limit.is_reached()
            {
                break;
            }
            if let Some(cell) = cells.pop() {
                path.push(cell);
                self.is_used[cell as usize] = true;
                // The bound takes a pass over the board, which a first descent can do without.
                let is_hopeless = (has_retreated || path.len() == 1)
                    && path.len() + self.most_to_come(cell) <= self.best.len();
                options.push(if is_hopeless { Vec::new() } else { self.moves(cell, path.len() + 1) });
            } else {
                if path.len() > self.best.len() {
                    self.best.clone_from(&path);
                }
                options.pop();
                path.pop().into_iter().for_each(|cell| self.is_used[cell as usize] = false);
                (retreats, has_retreated) = (retreats - 1, true);
            }
        }
        path.iter().for_each(|&cell| self.is_used[cell as usize] = false);
        options.is_empty()
    }

    fn free_around(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.rules.puzzle.neighbours(cell).iter().copied().filter(|&next| !self.is_used[next as usize])
    }

    /// The most promising is last: the fewest onward moves, but not none.
    fn moves(&mut self, head: Cell, number: usize) -> Vec<Cell> {
        let mut moves: Vec<Cell> =
            self.free_around(head).filter(|&cell| self.rules.allow(number, cell)).collect();
        let turn = self.random.below(moves.len().max(1));
        moves.rotate_left(turn);
        moves.sort_by_key(|&cell| std::cmp::Reverse(self.free_around(cell).count().wrapping_sub(1)));
        moves
    }

    /// Only cells within reach count, only one dead end among them, and colours must take turns.
    fn most_to_come(&self, head: Cell) -> usize {
        let (mut is_seen, mut pending) = (self.is_used.clone(), vec![head]);
        let (mut through, mut dead_ends) = ([0, 0], [0, 0]);
        while let Some(cell) = pending.pop() {
            for next in self.free_around(cell) {
                if !std::mem::replace(&mut is_seen[next as usize], true) {
                    pending.push(next);
                    let ways =
                        self.free_around(next).count() + usize::from(self.rules.puzzle.is_move(head, next));
                    let is_like_head = self
                        .colours
                        .as_ref()
                        .is_some_and(|colours| colours[next as usize] == colours[head as usize]);
                    (if ways > 1 { &mut through } else { &mut dead_ends })[usize::from(is_like_head)] += 1;
                }
            }
        }
        let [unlike, like] = [0, 1].map(|colour| through[colour] + dead_ends[colour].min(1));
        let in_all = through[0] + through[1] + usize::from(dead_ends != [0, 0]);
        if self.colours.is_some() { in_all.min(2 * unlike).min(2 * like + 1) } else { in_all }
    }
}

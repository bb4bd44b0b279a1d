//! Independent samples that keep their solutions, for drawing at random.

use std::sync::atomic::AtomicBool;

use leapcount_puzzle::{Cell, Path, Puzzle};

use super::beliefs::{Beliefs, Engine};
use super::check_size;
use super::walk::Walk;
use crate::slicing::numbered_by_the_clues;
use crate::toolkit::EndClues;
use crate::{Magnitude, Unsupported};

pub(crate) struct Finder {
    puzzle: Puzzle,
    sampler: Either,
}

enum Either {
    Beliefs(Beliefs),
    Walk(Walk),
}

impl Finder {
    pub(crate) fn new(puzzle: &Puzzle) -> Result<Self, Unsupported> {
        check_size(puzzle)?;
        let sampler = match EndClues::of(puzzle) {
            Some(clues) => Either::Beliefs(Beliefs::new(puzzle, clues, Engine::Plain)),
            None => Either::Walk(Walk::new(puzzle)),
        };
        Ok(Self { puzzle: puzzle.clone(), sampler })
    }

    /// The samples that reached a solution, each with its weight. A solution stands for all the ways
    /// to number its moves.
    pub(crate) fn find(&self, key: [u8; 32], samples: u64, cancel: &AtomicBool) -> Vec<(Magnitude, Path)> {
        let routes = match &self.sampler {
            Either::Walk(walk) => walk.wins(key, samples, cancel),
            Either::Beliefs(beliefs) => {
                let wins = beliefs.wins(key, samples, cancel).into_iter();
                wins.map(|(weight, moves)| (weight, route_along(self.puzzle.cell_count(), &moves))).collect()
            }
        };
        let numbered = |(weight, route)| Some((weight, numbered_by_the_clues(&self.puzzle, route)?));
        routes.into_iter().filter_map(numbered).collect()
    }
}

/// The cells in the order of one path or loop through all of them.
fn route_along(cells: usize, moves: &[[Cell; 2]]) -> Path {
    const NONE: Cell = Cell::MAX;
    let mut neighbours = vec![[NONE; 2]; cells];
    for (from, to) in moves.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
        neighbours[from as usize] = [to, neighbours[from as usize][0]];
    }
    let first = neighbours.iter().position(|pair| pair[1] == NONE).unwrap_or(0) as Cell;
    let walk = std::iter::successors(Some((NONE, first)), |&(before, at)| {
        Some((at, neighbours[at as usize].into_iter().find(|&next| next != before && next != NONE)?))
    });
    walk.take(cells).map(|(_, cell)| cell).collect()
}

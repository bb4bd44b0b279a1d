//! Counts by where the solutions begin and end.

use leapcount_methods::{Error, MAX_CELLS, Unsupported, UnsupportedKind};
use leapcount_shared::{Cell, Clue, Group, Puzzle, Renumbering};
use num_bigint::BigUint;

use crate::{Count, Options};

impl Options<'_> {
    /// The solutions that begin on each cell, in the order of the cells. It counts from one cell of
    /// each symmetric class, and checks that they add up to `whole`, the puzzle's own count.
    pub fn count_by_start(&self, puzzle: &Puzzle, whole: &Count) -> Result<Vec<BigUint>, Error> {
        let group = Group::of_puzzle(puzzle);
        let motions = motions_with(&group, Renumbering::default());
        let mut counts: Vec<BigUint> = Vec::new();
        for cell in puzzle.cells() {
            let twin = motions.iter().find_map(|&motion| counts.get(group.image(motion, cell) as usize));
            counts.push(match twin {
                Some(count) => count.clone(),
                None => self.count_with(puzzle, &[Clue { number: 1, cell }])?,
            });
        }
        adding_up_to(whole, counts)
    }

    /// Like [`Self::count_by_start`], with a row for each start and in it a count for each end. It
    /// takes at most [`MAX_CELLS`] cells.
    pub fn count_by_pair(&self, puzzle: &Puzzle, whole: &Count) -> Result<Vec<Vec<BigUint>>, Error> {
        check_pairs(puzzle)?;
        let (group, length) = (Group::of_puzzle(puzzle), puzzle.cell_count());
        let forward = motions_with(&group, Renumbering::default());
        let backward = motions_with(&group, Renumbering { reversed: true, shift: length as u32 - 1 });
        let mut counts: Vec<BigUint> = Vec::new();
        for (start, end) in puzzle.cells().flat_map(|start| puzzle.cells().map(move |end| (start, end))) {
            let known = |motion: usize, start: Cell, end: Cell| {
                counts.get(group.image(motion, start) as usize * length + group.image(motion, end) as usize)
            };
            let twin = forward.iter().find_map(|&motion| known(motion, start, end));
            let twin = twin.or_else(|| backward.iter().find_map(|&motion| known(motion, end, start)));
            let ends = [Clue { number: 1, cell: start }, Clue { number: length as u32, cell: end }];
            counts.push(match twin {
                Some(count) => count.clone(),
                None if puzzle.is_closed() && !puzzle.is_move(start, end) => BigUint::ZERO,
                None => self.count_with(puzzle, &ends)?,
            });
        }
        Ok(adding_up_to(whole, counts)?.chunks(length).map(Vec::from).collect())
    }

    fn count_with(&self, puzzle: &Puzzle, clues: &[Clue]) -> Result<BigUint, Error> {
        match puzzle.with_clues([puzzle.clues(), clues].concat()) {
            Ok(with_clues) => Ok(self.count(&with_clues)?.solutions().clone()),
            Err(_clues_conflict) => Ok(BigUint::ZERO),
        }
    }
}

/// So that a caller can refuse before it counts the whole.
pub fn check_pairs(puzzle: &Puzzle) -> Result<(), Unsupported> {
    if puzzle.cell_count() <= MAX_CELLS {
        return Ok(());
    }
    let text = format!("pairs are counted on at most {MAX_CELLS} cells; give the start and end of one pair");
    Err(Unsupported::new(UnsupportedKind::Puzzle, text))
}

fn motions_with(group: &Group, renumbering: Renumbering) -> Vec<usize> {
    group.motions().filter(|&motion| group.has(motion, renumbering)).collect()
}

fn adding_up_to(whole: &Count, counts: Vec<BigUint>) -> Result<Vec<BigUint>, Error> {
    if counts.iter().sum::<BigUint>() != *whole.solutions() {
        return Err(Error::FailedCheck("the counts by cell do not add up to the total".into()));
    }
    Ok(counts)
}

//! A *walk* is a row of moves that may come back to a cell. A walk through n cells that misses none of
//! them is a solution. So the solutions are the walks inside each subset of the cells, added if it
//! leaves out an even number of cells and subtracted otherwise. On the board a - b - c:
//!
//! ```text
//! subset                abc   ab    bc    ac, and smaller ones
//! walks of three cells   6     2     2     0                       6 - 2 - 2 = 2 solutions
//! ```
//!
//! Walks are counted from both ends to the middle, one position at a time, which takes 2^n × n × n²/8
//! additions at most. Eight subsets that differ only in the first three free cells go side by side.
//! A unit's sum may be negative, so all sums are modulo 2^128, which is more than 24!.

use std::sync::atomic::{AtomicBool, Ordering};

use leapcount_puzzle::{Cell, Puzzle};
use num_bigint::BigUint;

use super::units::{CELLS_WITHIN_A_UNIT, MOST_CELLS, unit, unit_count};
use crate::{ExactTotals, Finding, Inconsistent, Merger, Method, Outcome, Rejection, RunError, Totals, Unit};

const LANE_CELLS: usize = 3;
const LANES: usize = 1 << LANE_CELLS;

/// Cells as bits. The free cells come first, so that their subsets are the numbers from 0.
type Cells = u32;
/// For each cell and each lane, the walks that end there.
type Walks = [[u64; LANES]; MOST_CELLS];
/// The walks before and after a step, in turns. Only the cells that a step reaches are written or read.
type Scratch = [Walks; 2];

pub(super) struct Subsets {
    neighbours: Vec<Cells>,
    /// Those that most cells are neighbours of.
    crowded: Cells,
    /// For each position of a walk, the cells that may stand there.
    allowed: Vec<Cells>,
    free_cells: usize,
    /// How many solutions each walk stands for.
    numberings: u128,
    units: u8,
}

fn members(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (cells != 0).then(|| cells.trailing_zeros() as usize);
        cells &= cells.wrapping_sub(1);
        first
    })
}

impl Subsets {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let (length, mut numberings) = (puzzle.cell_count(), 1);
        let mut fixed: Vec<Option<Cell>> = vec![None; length];
        puzzle.clues().iter().for_each(|clue| fixed[clue.position()] = Some(clue.cell));
        match puzzle.clues().first() {
            _ if !puzzle.is_closed() => {}
            Some(clue) => fixed.rotate_left(clue.position()),
            None => (fixed[0], numberings) = (Some(0), length as u128),
        }
        let mut cells: Vec<Cell> = puzzle.cells().collect();
        cells.sort_by_key(|&cell| fixed.contains(&Some(cell)));
        let mut bits: Vec<Cells> = vec![0; length];
        cells.iter().enumerate().for_each(|(index, &cell)| bits[cell as usize] = 1 << index);
        let around = |cell: Cell| puzzle.neighbours(cell).iter().map(|&next| bits[next as usize]).sum();
        let free_cells = fixed.iter().filter(|cell| cell.is_none()).count();
        let mut allowed: Vec<Cells> =
            fixed.iter().map(|cell| cell.map_or((1 << free_cells) - 1, |cell| bits[cell as usize])).collect();
        // A closed tour is a walk through the other cells, which begins and ends beside the first.
        match fixed[0].filter(|_| puzzle.is_closed()) {
            Some(_) if length < 3 => allowed = vec![0],
            Some(first) => {
                allowed.remove(0);
                [0, length - 2].into_iter().for_each(|end| allowed[end] &= around(first));
            }
            None => {}
        }
        let neighbours: Vec<Cells> = cells.into_iter().map(around).collect();
        let is_crowded = |&cell: &usize| 2 * neighbours[cell].count_ones() as usize > length;
        let crowded = (0..length).filter(is_crowded).map(|cell| 1 << cell).sum();
        Self { neighbours, crowded, allowed, free_cells, numberings, units: unit_count(puzzle) }
    }

    /// The signed sum over the eight subsets that add any of the first three free cells to these.
    fn sum_of_lanes(
        &self,
        later_free_cells: Cells,
        is_same_backward: bool,
        halves: &mut [Scratch; 2],
    ) -> u128 {
        let lane_cells = self.free_cells.min(LANE_CELLS);
        let inside = later_free_cells | ((1 << lane_cells) - 1) | Cells::MAX << self.free_cells;
        let (length, middle) = (self.allowed.len(), (self.allowed.len() - 1) / 2);
        let ([first_half, second_half], meeting) = (halves, self.allowed[middle] & inside);
        let forward = self.walks(self.allowed[..=middle].iter().map(|allowed| allowed & inside), first_half);
        let backward = match is_same_backward {
            true if length % 2 == 1 => forward,
            true => {
                self.step(forward, meeting, meeting, &mut second_half[0]);
                &second_half[0]
            }
            false => {
                self.walks(self.allowed[middle..].iter().rev().map(|allowed| allowed & inside), second_half)
            }
        };
        (0..1 << lane_cells).fold(0, |sum: u128, lane: usize| {
            let through = |cell: usize| u128::from(forward[cell][lane]) * u128::from(backward[cell][lane]);
            let walks: u128 = members(meeting).map(through).sum();
            let left_out = self.free_cells as u32 - (later_free_cells | lane as Cells).count_ones();
            if left_out.is_multiple_of(2) { sum.wrapping_add(walks) } else { sum.wrapping_sub(walks) }
        })
    }

    /// The walks that stand on these cells in turn.
    fn walks<'a>(&self, mut positions: impl Iterator<Item = Cells>, scratch: &'a mut Scratch) -> &'a Walks {
        let mut here = positions.next().expect("a walk has a first cell");
        let [walks, longer] = scratch;
        let (mut walks, mut longer) = (walks, longer);
        members(here).for_each(|cell| walks[cell] = self.in_its_lanes(cell, [1; LANES]));
        for next in positions {
            self.step(walks, here, next, longer);
            (walks, longer, here) = (longer, walks, next);
        }
        walks
    }

    fn step(&self, walks: &Walks, from: Cells, to: Cells, longer: &mut Walks) {
        let sum_over = |cells: Cells| -> [u64; LANES] {
            members(cells)
                .fold([0; LANES], |sum, cell| std::array::from_fn(|lane| sum[lane] + walks[cell][lane]))
        };
        for cell in members(to & !self.crowded) {
            longer[cell] = self.in_its_lanes(cell, sum_over(from & self.neighbours[cell]));
        }
        // For a crowded cell it is quicker to take away the cells that are no neighbours.
        let all = sum_over(from);
        for cell in members(to & self.crowded) {
            let others = sum_over(from & !self.neighbours[cell]);
            longer[cell] = self.in_its_lanes(cell, std::array::from_fn(|lane| all[lane] - others[lane]));
        }
    }

    /// Clears the lanes whose subset lacks the cell.
    fn in_its_lanes(&self, cell: usize, walks: [u64; LANES]) -> [u64; LANES] {
        match cell < self.free_cells.min(LANE_CELLS) {
            true => std::array::from_fn(|lane| if lane >> cell & 1 == 1 { walks[lane] } else { 0 }),
            false => walks,
        }
    }

    fn subsets_in_a_unit(&self) -> Cells {
        1 << self.free_cells.min(CELLS_WITHIN_A_UNIT)
    }

    fn index_of(&self, own: &Unit) -> Option<u8> {
        own.key.0.first().copied().filter(|&index| index < self.units && *own == unit(index))
    }
}

impl Method for Subsets {
    fn roots(&self) -> Vec<Unit> {
        (0..self.units).map(unit).collect()
    }

    fn run(&self, unit: &Unit, cancel: &AtomicBool) -> Result<Outcome, RunError> {
        let first = Cells::from(self.index_of(unit).ok_or(RunError::Malformed)?) * self.subsets_in_a_unit();
        let is_same_backward = self.allowed.iter().eq(self.allowed.iter().rev());
        let (mut sum, mut halves) = (0u128, <[Scratch; 2]>::default());
        for subset in (first..first + self.subsets_in_a_unit()).step_by(LANES) {
            if cancel.load(Ordering::Relaxed) {
                return Err(RunError::Cancelled);
            }
            sum = sum.wrapping_add(self.sum_of_lanes(subset, is_same_backward, &mut halves));
        }
        let finding =
            Finding { count: sum.into(), work: self.subsets_in_a_unit().into(), detail: Vec::new() };
        Ok(Outcome { finding, samples: Vec::new() })
    }

    fn share(&self, _: &Unit) -> Option<f64> {
        Some(1.0 / f64::from(self.units))
    }

    fn check(&self, unit: &Unit, Outcome { finding, samples }: &Outcome) -> Result<(), Rejection> {
        let is_a_sum = finding.count.bits() <= 128 && finding.detail.is_empty() && samples.is_empty();
        if self.index_of(unit).is_some() && is_a_sum && finding.work == u64::from(self.subsets_in_a_unit()) {
            return Ok(());
        }
        Err(Rejection::new("it is not the sum of a range of subsets"))
    }

    fn split(&self, _: &Unit, _: &Finding) -> Vec<Unit> {
        Vec::new()
    }

    fn merger(&self) -> Box<dyn Merger> {
        let most = (1..=self.free_cells as u128).product();
        Box::new(SignedSum { sum: 0, most, numberings: self.numberings })
    }
}

/// A part of the sum says nothing of the solutions, so there are none "so far".
struct SignedSum {
    sum: u128,
    /// The orders of the free cells. A wrong unit nearly always gives a sum above that.
    most: u128,
    numberings: u128,
}

impl Merger for SignedSum {
    fn add(&mut self, _: &Unit, finding: &Finding) {
        self.sum = self.sum.wrapping_add(u128::try_from(&finding.count).unwrap_or(u128::MAX));
    }

    fn final_totals(&self) -> Result<Totals, Inconsistent> {
        if self.sum > self.most {
            return Err(Inconsistent::new("there are more solutions than orders of the cells"));
        }
        Ok(Totals::Exact(ExactTotals {
            solutions: (self.sum * self.numberings).into(),
            up_to_symmetry: None,
            canonical: None,
            canonical_at_least: BigUint::ZERO,
            cycles: None,
        }))
    }
}

//! Classes of solutions by Burnside's lemma: their number is the mean, over the puzzle's
//! symmetries, of the solutions that each one fixes. Few symmetries can fix any, and conjugates fix
//! equally many, so this costs a method only a few small counts beside its main one.
//!
//! A 2×2 board of one-step moves has 8 paths, each a U. Its 16 symmetries are 8 motions, each with
//! or without reversing the numbers:
//!
//! ```text
//! the identity fixes                                   8
//! the two mirrors between rows or columns, reversing   4 each
//! the other 13                                         0        (8 + 4 + 4) / 16 = 1 class
//! ```

use std::collections::{HashMap, HashSet};

use crate::{ExactTotals, Finding, Totals, Unit};
use leapcount_puzzle::{Cell, Group, Puzzle, Renumbering, Symmetries, Symmetry};
use num_bigint::BigUint;
use num_traits::Zero;

use crate::{Inconsistent, Merger};

/// One of each set of conjugate symmetries that might fix a solution, with the size of the set.
/// Conjugates fix equally many. The identity is left out.
pub(crate) fn fixing_classes(puzzle: &Puzzle, group: &Symmetries) -> Vec<(Symmetry, u32)> {
    let length = puzzle.cell_count();
    // A closed tour has thousands of symmetries, but only a few motions and kinds of renumbering.
    let motions = puzzle.board().symmetries();
    let cell_cycles: Vec<_> =
        motions.iter().map(|motion| cycle_lengths(length, |cell| motion[cell] as usize)).collect();
    let conjugate_motions = conjugate_motions(&motions);
    let (mut position_cycles, mut seen, mut classes) = (HashMap::new(), HashSet::new(), Vec::new());
    for &member in &group.members()[1..] {
        let Symmetry { motion, renumbering } = member;
        // A fixed solution matches each cycle of positions with a cycle of cells.
        let position_cycles = position_cycles
            .entry(kind_of(renumbering, length))
            .or_insert_with(|| cycle_lengths(length, |position| renumbering.apply(position, length)));
        if cell_cycles[usize::from(motion)] == *position_cycles && !seen.contains(&member) {
            let before = seen.len();
            seen.extend(group.members().iter().map(|by| Symmetry {
                motion: conjugate_motions[usize::from(motion)][usize::from(by.motion)],
                renumbering: conjugate(renumbering, by.renumbering, length),
            }));
            classes.push((member, (seen.len() - before) as u32));
        }
    }
    classes
}

/// Renumberings of one kind have cycles of the same lengths: reversals whose shifts are both even or
/// both odd, and turns by shifts with the same greatest common divisor with the length.
fn kind_of(Renumbering { reversed, shift }: Renumbering, length: usize) -> (bool, usize) {
    let (mut divisor, mut rest) = (length, shift as usize);
    while rest > 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (reversed, if reversed { shift as usize % 2 } else { divisor })
}

fn cycle_lengths(length: usize, permutation: impl Fn(usize) -> usize) -> Vec<usize> {
    let mut visited = vec![false; length];
    let mut lengths = Vec::new();
    for first in 0..length {
        let (mut point, mut steps) = (first, 0);
        while !std::mem::replace(&mut visited[point], true) {
            point = permutation(point);
            steps += 1;
        }
        lengths.extend((steps > 0).then_some(steps));
    }
    lengths.sort_unstable();
    lengths
}

/// For each motion and each `by`: the motion that is `by` after it after the inverse of `by`.
fn conjugate_motions(motions: &[Vec<Cell>]) -> Vec<Vec<u8>> {
    let conjugate = |inner: &Vec<Cell>, by: &Vec<Cell>| {
        let commutes = |candidate: &Vec<Cell>| {
            inner.iter().zip(by).all(|(&a, &b)| by[a as usize] == candidate[b as usize])
        };
        motions.iter().position(commutes).expect("the motions are a group") as u8
    };
    motions.iter().map(|inner| motions.iter().map(|by| conjugate(inner, by)).collect()).collect()
}

/// `by` after `renumbering` after the inverse of `by`.
fn conjugate(renumbering: Renumbering, by: Renumbering, length: usize) -> Renumbering {
    let zero = by.inverse(length).apply(0, length);
    Renumbering { shift: by.apply(renumbering.apply(zero, length), length) as u32, ..renumbering }
}

/// Turns counts of solutions into counts of classes.
#[derive(Clone, Copy)]
pub(crate) struct GroupOrders {
    /// The number of symmetries.
    all: usize,
    /// The number of those that keep every number as it is.
    plain: usize,
    /// How many solutions share an edge set, if the puzzle is closed.
    per_cycle: Option<usize>,
}

impl GroupOrders {
    pub(crate) fn new(puzzle: &Puzzle, group: &Symmetries) -> Self {
        let renumberings = group.members().iter().filter(|member| member.motion == 0).count();
        Self {
            all: group.members().len(),
            plain: group.plain_count(),
            per_cycle: puzzle.is_closed().then_some(renumberings),
        }
    }

    /// With the slides of a board that wraps.
    pub(super) fn of_whole(puzzle: &Puzzle, group: &Group) -> Self {
        let per_cycle = puzzle.is_closed().then(|| group.renumberings(0).len());
        Self { all: group.order(), plain: group.plain_count(), per_cycle }
    }

    pub(super) fn partial_totals(self, solutions: &BigUint) -> ExactTotals {
        ExactTotals {
            solutions: solutions.clone(),
            up_to_symmetry: None,
            canonical: None,
            canonical_at_least: (solutions + self.all - 1u32) / self.all,
            cycles: None,
        }
    }

    /// `fixed` is the sum, over all symmetries but the identity, of the solutions each fixes.
    /// The divisions must be exact, which catches most wrong counts.
    pub(super) fn totals(
        self,
        solutions: &BigUint,
        fixed: Option<&BigUint>,
    ) -> Result<ExactTotals, Inconsistent> {
        let divide = |count: &BigUint, order: usize| {
            if (count % order).is_zero() {
                Ok(count / order)
            } else {
                Err(Inconsistent(format!("{count} should be a multiple of the {order} symmetries")))
            }
        };
        let canonical = fixed.map(|fixed| divide(&(solutions + fixed), self.all)).transpose()?;
        Ok(ExactTotals {
            solutions: solutions.clone(),
            up_to_symmetry: Some(divide(solutions, self.plain)?),
            canonical: canonical.clone(),
            canonical_at_least: canonical.unwrap_or(self.partial_totals(solutions).canonical_at_least),
            cycles: self.per_cycle.map(|order| divide(solutions, order)).transpose()?,
        })
    }
}

/// Sums an exact job. `weigh` gives a unit's weight, and whether it counts fixed solutions.
pub(crate) struct BurnsideMerger<Weigh> {
    orders: GroupOrders,
    weigh: Weigh,
    solutions: BigUint,
    fixed: BigUint,
}

impl<Weigh: Fn(&Unit) -> (u32, bool)> BurnsideMerger<Weigh> {
    pub(crate) fn new(orders: GroupOrders, weigh: Weigh) -> Self {
        Self { orders, weigh, solutions: BigUint::ZERO, fixed: BigUint::ZERO }
    }
}

impl<Weigh: Fn(&Unit) -> (u32, bool) + Send> Merger for BurnsideMerger<Weigh> {
    fn add(&mut self, unit: &Unit, finding: &Finding) {
        let (weight, is_fixed) = (self.weigh)(unit);
        *if is_fixed { &mut self.fixed } else { &mut self.solutions } += &finding.count * weight;
    }

    fn totals_so_far(&self) -> Totals {
        Totals::Exact(self.orders.partial_totals(&self.solutions))
    }

    fn final_totals(&self) -> Result<Totals, Inconsistent> {
        self.orders.totals(&self.solutions, Some(&self.fixed)).map(Totals::Exact)
    }
}

#[cfg(test)]
mod tests {
    use leapcount_puzzle::{Board, Grid};

    use super::*;

    #[test]
    fn the_paths_of_a_square_are_one_class() {
        let board = Board::Grid(Grid::rectangle(2, 2, "wazir".parse().unwrap()).unwrap());
        let puzzle = Puzzle::new(board, Vec::new(), false).unwrap();
        let group = Symmetries::of_puzzle(&puzzle);
        let from = |ring: [Cell; 4]| (0..4).map(move |first| [&ring[first..], &ring[..first]].concat());
        let paths: Vec<Vec<Cell>> = from([0, 1, 3, 2]).chain(from([0, 2, 3, 1])).collect();
        let fixed_by = |(symmetry, conjugates): (Symmetry, u32)| {
            conjugates as usize * paths.iter().filter(|path| group.fixes(symmetry, path)).count()
        };
        let fixed: usize = fixing_classes(&puzzle, &group).into_iter().map(fixed_by).sum();
        assert_eq!((group.members().len(), fixed), (16, 8));
        let totals =
            GroupOrders::new(&puzzle, &group).totals(&paths.len().into(), Some(&fixed.into())).unwrap();
        assert_eq!(totals.canonical, Some(1u32.into()));
    }
}

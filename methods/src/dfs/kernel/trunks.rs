//! Symmetry reduction: which subtrees are searched, and with what weights. Each is a *trunk*, which
//! begins with a *stem* of moves. On a square board this leaves about a sixteenth of the solutions.
//!
//! Of the stems that rotations and mirrors exchange, one is kept, and weighs as many as it stands
//! for. Of a path and its reverse, the one that starts in the earlier class of cells counts twice
//! and the other not at all; if the classes are the same, each counts once. On the example board:
//!
//! ```text
//! stem     weight   a path ending in a corner counts   in the middle
//! 0        4        1                                  2
//! 1 0      4        0                                  1
//! 1 4 3    4        0                                  1
//! ```
//!
//! The paths from 0 end on 3, 5 and 1, and the others in corners, so the total is 4 × (1 + 1 + 2).

use std::cmp::Ordering;

use crate::dfs::units::{EndWeights, Term, Trunk};
use leapcount_puzzle::{Cell, Path, Puzzle, Symmetries, Symmetry};

use super::tree::Tree;
use crate::exact::burnside::fixing_classes;

/// A path can stay on a mirror's axis for long, but few paths do.
const LONGEST_STEM: usize = 4;

pub(super) fn trunks(puzzle: &Puzzle, group: &Symmetries) -> Vec<Trunk> {
    if puzzle.is_closed() && puzzle.cell_count() < 3 {
        return Vec::new();
    }
    let mut trunks = Reduction::new(puzzle, group).trunks();
    let fixed = |(symmetry, weight)| Trunk { stem: Vec::new(), weight, term: Term::FixedBy(symmetry) };
    trunks.extend(fixing_classes(puzzle, group).into_iter().map(fixed));
    trunks
}

struct Reduction<'a> {
    tree: Tree<'a>,
    /// The motions that map the tree onto itself.
    motions: Vec<&'a [Cell]>,
    /// A motion that does so together with reversal.
    reversal: Option<&'a [Cell]>,
}

impl<'a> Reduction<'a> {
    fn new(puzzle: &'a Puzzle, group: &'a Symmetries) -> Self {
        let tree = Tree::of_all(puzzle);
        let keeps_pin = |member: &Symmetry| {
            tree.pin.is_none_or(|pin| {
                group.motion(*member)[pin.cell as usize] == pin.cell
                    && member.renumbering.apply(pin.position, puzzle.cell_count()) == pin.position
            })
        };
        let (reversing, plain): (Vec<Symmetry>, Vec<Symmetry>) =
            group.members().iter().copied().filter(keeps_pin).partition(|member| member.renumbering.reversed);
        let motions = plain.into_iter().map(|member| group.motion(member)).collect();
        Self { tree, motions, reversal: reversing.first().map(|&member| group.motion(member)) }
    }

    fn trunks(&self) -> Vec<Trunk> {
        let mut stems = Vec::new();
        self.grow(Vec::new(), &mut stems);
        stems.sort_by_key(|stem| self.orbit_rank(stem[0]));
        let puzzle = self.tree.puzzle;
        let numberings =
            if puzzle.is_closed() && puzzle.clues().is_empty() { puzzle.cell_count() } else { 1 };
        let trunk = |stem: Path| Trunk {
            weight: (numberings * self.motions.len() / self.stabiliser(&stem).count()) as u32,
            term: Term::All(self.end_weights(stem[0])),
            stem,
        };
        stems.into_iter().map(trunk).collect()
    }

    /// Extends a stem by one move of each class, until no motion leaves it in place.
    fn grow(&self, stem: Path, stems: &mut Vec<Path>) {
        let mut moves = self.tree.moves(&stem);
        moves.retain(|&cell| {
            self.tree.clues_allow(stem.len(), cell)
                && self.stabiliser(&stem).all(|motion| motion[cell as usize] >= cell)
        });
        let is_final = moves.is_empty() || stem.len() == LONGEST_STEM || self.stabiliser(&stem).count() == 1;
        if is_final && !stem.is_empty() {
            stems.push(stem);
        } else {
            moves.into_iter().for_each(|cell| self.grow([&stem[..], &[cell]].concat(), stems));
        }
    }

    /// The motions that leave every cell of the stem in place.
    fn stabiliser(&self, stem: &[Cell]) -> impl Iterator<Item = &[Cell]> {
        self.motions
            .iter()
            .copied()
            .filter(move |motion| stem.iter().all(|&cell| motion[cell as usize] == cell))
    }

    /// Orders the classes of cells. Fewest moves first is measurably the cheapest order.
    fn orbit_rank(&self, cell: Cell) -> (usize, Option<Cell>) {
        let least = self.motions.iter().map(|motion| motion[cell as usize]).min();
        (self.tree.puzzle.neighbours(cell).len(), least)
    }

    /// Of a path and its reversed image, only the one with the earlier start is searched.
    fn end_weights(&self, start: Cell) -> EndWeights {
        let weight = |end: Cell| {
            let Some(reversal) = self.reversal else { return 1 };
            match self.orbit_rank(start).cmp(&self.orbit_rank(reversal[end as usize])) {
                Ordering::Less => 2,
                Ordering::Equal => 1,
                Ordering::Greater => 0,
            }
        };
        EndWeights::new(&self.tree.puzzle.cells().map(weight).collect::<Vec<u8>>())
    }
}

//! A puzzle's whole group of symmetries. [`Symmetries`](crate::Symmetries) lists its members, and so
//! leaves out the slides of a board that wraps. This one has them, and lists nothing.

use crate::cell::{Cell, Clue, Path};
use crate::motions::Motions;
use crate::puzzle::Puzzle;
use crate::symmetry::Renumbering;

/// Each member is a motion, by its index, together with a renumbering. Motion 0 is the identity.
#[derive(Clone, Debug)]
pub struct Group {
    motions: Motions,
    /// Those that every member keeps, in order of their numbers.
    clues: Vec<Clue>,
    length: usize,
    is_closed: bool,
}

impl Group {
    /// Whatever the clues.
    pub fn of_board(puzzle: &Puzzle) -> Self {
        let (length, is_closed) = (puzzle.cell_count(), puzzle.is_closed());
        Self { motions: Motions::of(puzzle.board()), clues: Vec::new(), length, is_closed }
    }

    /// The symmetries that keep the clues, and so map solutions to solutions.
    pub fn of_puzzle(puzzle: &Puzzle) -> Self {
        Self { clues: puzzle.clues().into(), ..Self::of_board(puzzle) }
    }

    /// All the board's motions. Some may be in no member.
    pub fn motions(&self) -> std::ops::Range<usize> {
        0..self.motions.len()
    }

    /// Where a motion takes a cell.
    pub fn image(&self, motion: usize, cell: Cell) -> Cell {
        self.motions.image(motion, cell)
    }

    /// The cell that a motion takes here.
    pub fn source(&self, motion: usize, cell: Cell) -> Cell {
        self.motions.source(motion, cell)
    }

    /// A few cells whose images tell any two motions apart.
    pub fn base(&self) -> Vec<Cell> {
        self.motions.base(self.length)
    }

    /// Whether these two are a member.
    pub fn has(&self, motion: usize, renumbering: Renumbering) -> bool {
        self.clues.iter().all(|clue| {
            let number = renumbering.apply(clue.position(), self.length) as u32 + 1;
            self.clues.binary_search(&Clue { number, cell: self.image(motion, clue.cell) }).is_ok()
        })
    }

    /// The renumberings that make a member with this motion.
    pub fn renumberings(&self, motion: usize) -> Vec<Renumbering> {
        let mut candidates = match self.clues.first() {
            Some(first) if self.has_turns() => {
                let image = self.image(motion, first.cell);
                let twin = self.clues.iter().find(|clue| clue.cell == image);
                twin.map_or(Vec::new(), |twin| self.both_ways(first.position(), twin.position()).into())
            }
            _ => Renumbering::all(self.length, self.is_closed),
        };
        candidates.retain(|&renumbering| self.has(motion, renumbering));
        candidates
    }

    /// The number of members.
    pub fn order(&self) -> usize {
        match self.clues[..] {
            [] => self.motions.len() * self.renumberings(0).len(),
            _ => self.motions().map(|motion| self.renumberings(motion).len()).sum(),
        }
    }

    /// The number of members that keep every number as it is.
    pub fn plain_count(&self) -> usize {
        self.motions().filter(|&motion| self.has(motion, Renumbering::default())).count()
    }

    /// The image of a complete path.
    pub fn image_of_path<'a>(
        &'a self,
        (motion, renumbering): (usize, Renumbering),
        path: &'a [Cell],
    ) -> impl Iterator<Item = Cell> + 'a {
        let source = renumbering.inverse(self.length);
        (0..self.length).map(move |position| self.image(motion, path[source.apply(position, self.length)]))
    }

    /// The members that take a complete path to an image with `first` in its first place.
    pub fn members_beginning_at(&self, first: Cell, path: &[Cell]) -> Vec<(usize, Renumbering)> {
        let mut positions = vec![0; self.length];
        path.iter().enumerate().for_each(|(position, &cell)| positions[cell as usize] = position);
        let is_allowed = |renumbering: &Renumbering| match self.length {
            _ if self.has_turns() => true,
            1 => !renumbering.reversed,
            length => renumbering.shift as usize == if renumbering.reversed { length - 1 } else { 0 },
        };
        let members = self.motions().flat_map(|motion| {
            let renumberings = self.both_ways(positions[self.source(motion, first) as usize], 0);
            renumberings.into_iter().filter(is_allowed).map(move |renumbering| (motion, renumbering))
        });
        members.filter(|&(motion, renumbering)| self.has(motion, renumbering)).collect()
    }

    /// The least image of a complete path: the same for all paths of one class.
    pub fn least_image(&self, path: &[Cell]) -> Path {
        let members = if self.has_turns() && self.clues.is_empty() {
            self.members_beginning_at(0, path)
        } else {
            let with = |motion| self.renumberings(motion).into_iter().map(move |it| (motion, it));
            self.motions().flat_map(with).collect()
        };
        let least = members
            .into_iter()
            .min_by(|&a, &b| self.image_of_path(a, path).cmp(self.image_of_path(b, path)))
            .expect("a group has an identity");
        self.image_of_path(least, path).collect()
    }

    /// Whether the numbers can go round.
    fn has_turns(&self) -> bool {
        self.is_closed && self.length >= 3
    }

    /// The renumberings of a closed tour that take one position to another.
    fn both_ways(&self, from: usize, to: usize) -> [Renumbering; 2] {
        [(false, to + self.length - from), (true, to + from)]
            .map(|(reversed, shift)| Renumbering { reversed, shift: (shift % self.length) as u32 })
    }
}

//! The symmetries of a puzzle: a motion of the board together with a renumbering of the path.

use serde::{Deserialize, Serialize};

use crate::cell::{Cell, Path};
use crate::puzzle::Puzzle;

/// A permutation of the positions `0..n` of a path: `shift + i`, or `shift - i` when reversed,
/// modulo `n`. An open path has two, the identity and plain reversal; a closed tour has `2n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Renumbering {
    /// Whether the path is walked backward.
    pub reversed: bool,
    /// Where position 0 goes.
    pub shift: u32,
}

impl Renumbering {
    /// Where a position goes, in a path of `length` cells.
    pub fn apply(self, position: usize, length: usize) -> usize {
        let offset = if self.reversed { length - position } else { position };
        (self.shift as usize + offset) % length
    }

    /// The renumbering that undoes this one.
    pub fn inverse(self, length: usize) -> Self {
        if self.reversed {
            self
        } else {
            Self { reversed: false, shift: (length as u32 - self.shift) % length as u32 }
        }
    }

    pub(crate) fn all(length: usize, closed: bool) -> Vec<Self> {
        let length = length as u32;
        if closed && length >= 3 {
            let shifts = |reversed| (0..length).map(move |shift| Self { reversed, shift });
            shifts(false).chain(shifts(true)).collect()
        } else if length >= 2 {
            vec![Self::default(), Self { reversed: true, shift: length - 1 }]
        } else {
            vec![Self::default()]
        }
    }
}

/// Sends the path `p` to the path `q` with `q[renumbering(i)] = motion(p[i])`. The default is
/// the identity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Symmetry {
    /// An index into [`crate::Board::symmetries`].
    pub motion: u8,
    /// What happens to the numbers.
    pub renumbering: Renumbering,
}

/// A group of symmetries of one puzzle. It leaves out the slides of a board that wraps.
#[derive(Clone, Debug)]
pub struct Symmetries {
    motions: Vec<Vec<Cell>>,
    members: Vec<Symmetry>,
}

impl Symmetries {
    /// Every motion with every renumbering, whatever the clues.
    pub fn of_board(puzzle: &Puzzle) -> Self {
        let motions = puzzle.board().symmetries();
        let renumberings = Renumbering::all(puzzle.cell_count(), puzzle.is_closed());
        let members = (0..motions.len() as u8)
            .flat_map(|motion| renumberings.iter().map(move |&renumbering| Symmetry { motion, renumbering }))
            .collect();
        Self { motions, members }
    }

    /// The symmetries that keep the clues, and so map solutions to solutions.
    pub fn of_puzzle(puzzle: &Puzzle) -> Self {
        let Self { motions, mut members } = Self::of_board(puzzle);
        let length = puzzle.cell_count();
        let mut clue_at = vec![None; length];
        for clue in puzzle.clues() {
            clue_at[clue.position()] = Some(clue.cell);
        }
        members.retain(|Symmetry { motion, renumbering }| {
            puzzle.clues().iter().all(|clue| {
                let image = motions[usize::from(*motion)][clue.cell as usize];
                clue_at[renumbering.apply(clue.position(), length)] == Some(image)
            })
        });
        Self { motions, members }
    }

    /// The identity is first.
    pub fn members(&self) -> &[Symmetry] {
        &self.members
    }

    /// The number of members that keep the numbering. Only the identity among them can fix a
    /// solution, so each class under them has exactly this size.
    pub fn plain_count(&self) -> usize {
        self.members.iter().filter(|member| member.renumbering == Renumbering::default()).count()
    }

    /// Where each cell goes.
    pub fn motion(&self, symmetry: Symmetry) -> &[Cell] {
        &self.motions[usize::from(symmetry.motion)]
    }

    /// The image of a complete path.
    pub fn image<'a>(&'a self, symmetry: Symmetry, path: &'a [Cell]) -> impl Iterator<Item = Cell> + 'a {
        let motion = self.motion(symmetry);
        let source = symmetry.renumbering.inverse(path.len());
        (0..path.len()).map(move |position| motion[path[source.apply(position, path.len())] as usize])
    }

    /// Whether a complete path is its own image.
    pub fn fixes(&self, symmetry: Symmetry, path: &[Cell]) -> bool {
        self.image(symmetry, path).eq(path.iter().copied())
    }

    /// The least image of a complete path: the same for all paths of one class.
    pub fn least_image(&self, path: &[Cell]) -> Path {
        let least = self.members.iter().min_by(|&&a, &&b| self.image(a, path).cmp(self.image(b, path)));
        self.image(*least.expect("a group has an identity"), path).collect()
    }
}

//! The unvisited cells, and how many unvisited neighbours each has.
//!
//! The counts, less two, are binary numbers whose digits lie in *planes*: one set of cells for each
//! digit. Visiting a cell subtracts one from all its neighbours at once, in two operations a plane.
//! A borrow out of the top plane means that a count fell below two, and makes that cell *tight*.
//!
//! ```text
//! cell of the example board   0 1 2 3 4 5
//! free neighbours             2 3 2 2 3 2
//! lowest plane                0 1 0 0 1 0
//! after visiting 0            . 0 0 - 1 0    cell 3 borrows, and is tight
//! ```

use leapcount_puzzle::Puzzle;

use crate::toolkit::CellSet;

/// Each cell's neighbours. It has 256 entries so that a byte indexes it without a bounds check.
pub(super) type Neighbours<const W: usize> = [CellSet<W>; 256];

pub(super) fn neighbour_sets<const W: usize>(puzzle: &Puzzle) -> Neighbours<W> {
    let mut sets = [CellSet::EMPTY; 256];
    for cell in puzzle.cells() {
        sets[cell as usize] = puzzle.neighbours(cell).iter().copied().collect();
    }
    sets
}

/// The neighbour counts are bit-sliced in `P` planes, so one move updates them all in a few
/// instructions and nothing has to be undone.
#[derive(Clone, Copy)]
pub(super) struct FreeCells<const W: usize, const P: usize> {
    pub(super) all: CellSet<W>,
    /// The cells with fewer than two free neighbours. Each must be the first or the last of what
    /// is left of the path.
    pub(super) tight: CellSet<W>,
    /// The number of free neighbours less two, for the cells that are not tight.
    planes: [CellSet<W>; P],
}

impl<const W: usize, const P: usize> FreeCells<W, P> {
    pub(super) const MAX_NEIGHBOURS: usize = (1 << P) + 1;

    pub(super) fn new(all: CellSet<W>, neighbours: &Neighbours<W>) -> Self {
        let spare = |cell: u8| (neighbours[usize::from(cell)] & all).len().checked_sub(2);
        let having = |test: &dyn Fn(Option<usize>) -> bool| {
            all.cells().filter(|&cell| test(spare(cell))).map(u32::from).collect()
        };
        let planes =
            std::array::from_fn(|bit| having(&|spare| spare.is_some_and(|spare| spare >> bit & 1 == 1)));
        Self { all, tight: having(&|spare| spare.is_none()), planes }
    }

    #[inline(always)]
    pub(super) fn without(mut self, cell: u8, neighbours: &Neighbours<W>) -> Self {
        self.all = self.all ^ CellSet::only(cell);
        let mut borrow = neighbours[usize::from(cell)];
        for plane in &mut self.planes {
            *plane = *plane ^ borrow;
            // A digit that has just become 1 was 0, so it borrows from the next.
            borrow = borrow & *plane;
        }
        self.tight = (self.tight | borrow) & self.all;
        self
    }

    /// Whether every free cell can be reached from `seed` through free cells.
    pub(super) fn is_connected(self, seed: u8, neighbours: &Neighbours<W>) -> bool {
        let mut wave = CellSet::only(seed);
        let mut unreached = self.all - wave;
        while !wave.is_empty() && !unreached.is_empty() {
            wave = unreached
                & wave.cells().fold(CellSet::EMPTY, |next, cell| next | neighbours[usize::from(cell)]);
            unreached = unreached - wave;
        }
        unreached.is_empty()
    }
}

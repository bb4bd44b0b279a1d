//! The search tree: its move order, and the addresses of its nodes. Pruning plays no part here,
//! so an interval means the same solutions whatever a counter skips.
//!
//! A node is the beginning of a path. Its *address* gives each move's rank among the moves to free
//! cells, and finding it takes one such ranking for each move. Below the stem 0 of the example board:
//!
//! ```text
//! 0 ┬ 1 ┬ 2        [0, 0]
//!   │   └ 4        [0, 1]        The interval from [0, 1] until [1, 0, 1] is covered
//!   └ 3 ─ 4 ┬ 1    [1, 0, 0]     by the subtrees [0, 1] and [1, 0, 0].
//!           └ 5    [1, 0, 1]
//! ```

use crate::dfs::units::{Pin, Term, Trunk};
use leapcount_puzzle::{Cell, Path, Puzzle};

use crate::MAX_CELLS;

/// While more cells than this are free, the moves with the fewest onward moves come first, which
/// leads a large board's units to where the solutions are. After that, cell order is cheaper.
pub(super) const SORTED_ABOVE: usize = 40;

/// A node: its address below the stem, and its whole path.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) address: Vec<u8>,
    pub(super) path: Path,
}

pub(super) struct Tree<'a> {
    pub(super) puzzle: &'a Puzzle,
    /// Where a closed tour is cut open. That cell is no part of the tree's paths.
    pub(super) pin: Option<Pin>,
    sorted: bool,
    /// The clue at each depth.
    clues: Vec<Option<Cell>>,
}

impl<'a> Tree<'a> {
    pub(super) fn of_all(puzzle: &'a Puzzle) -> Self {
        Self::new(puzzle, Pin::of(puzzle), true)
    }

    pub(super) fn of(puzzle: &'a Puzzle, trunk: &Trunk) -> Self {
        match trunk.term {
            Term::All(_) => Self::of_all(puzzle),
            Term::FixedBy(_) => Self::new(puzzle, None, false),
        }
    }

    fn new(puzzle: &'a Puzzle, pin: Option<Pin>, sorted: bool) -> Self {
        let mut clues = vec![None; puzzle.cell_count()];
        for clue in puzzle.clues() {
            clues[clue.position()] = Some(clue.cell);
        }
        if let Some(pin) = pin {
            clues.rotate_left(pin.position + 1);
            clues.pop();
        }
        Self { puzzle, pin, sorted, clues }
    }

    /// The number of cells in a complete path.
    pub(super) fn height(&self) -> usize {
        self.clues.len()
    }

    pub(super) fn clue_at(&self, depth: usize) -> Option<Cell> {
        self.clues[depth]
    }

    pub(super) fn clues_allow(&self, depth: usize, cell: Cell) -> bool {
        self.clues[depth].map_or_else(|| !self.clues.contains(&Some(cell)), |clue| clue == cell)
    }

    /// The moves from a node, in tree order.
    pub(super) fn moves(&self, path: &[Cell]) -> Vec<Cell> {
        Cursor::at(self, path).moves().into()
    }

    /// `None` unless `path` is a node below `stem`.
    pub(super) fn address(&self, stem: &[Cell], path: &[Cell]) -> Option<Vec<u8>> {
        let mut cursor = Cursor::at(self, stem);
        let rank = |&cell: &Cell| {
            let rank = cursor.moves().iter().position(|&next| next == cell)?;
            cursor.push(cell);
            Some(rank as u8)
        };
        path.strip_prefix(stem)?.iter().map(rank).collect()
    }

    pub(super) fn has_address(&self, stem: &[Cell], address: &[u8]) -> bool {
        let mut cursor = Cursor::at(self, stem);
        address.iter().all(|&rank| {
            cursor.moves().get(usize::from(rank)).copied().map(|cell| cursor.push(cell)).is_some()
        })
    }

    /// The fewest subtrees that make up the addresses `from..until`, in order.
    pub(super) fn cover(&self, stem: &[Cell], from: &[u8], until: Option<&[u8]>) -> Vec<Node> {
        let mut cover = Vec::new();
        Cursor::at(self, stem).cover(&mut Vec::new(), (from, until), &mut cover);
        cover
    }

    /// The solution that a complete path stands for.
    pub(super) fn solution(&self, mut path: Path) -> Path {
        if let Some(pin) = self.pin {
            path.push(pin.cell);
            path.rotate_right(pin.position + 1);
        }
        path
    }

    /// The inverse of [`Self::solution`]; `None` if the solution is not numbered from the pin.
    pub(super) fn path(&self, mut solution: Path) -> Option<Path> {
        if let Some(pin) = self.pin {
            solution.rotate_left(pin.position + 1);
            solution.pop_if(|last| *last == pin.cell)?;
        }
        Some(solution)
    }
}

/// A node that moves through its tree.
struct Cursor<'a> {
    tree: &'a Tree<'a>,
    path: Path,
    is_free: [bool; MAX_CELLS],
    moves: [Cell; MAX_CELLS],
}

impl<'a> Cursor<'a> {
    fn at(tree: &'a Tree<'a>, path: &[Cell]) -> Self {
        let mut cursor = Self {
            tree,
            path: Vec::with_capacity(tree.height()),
            is_free: [true; MAX_CELLS],
            moves: [0; MAX_CELLS],
        };
        path.iter().for_each(|&cell| cursor.push(cell));
        tree.pin.iter().for_each(|pin| cursor.is_free[pin.cell as usize] = false);
        cursor
    }

    fn push(&mut self, cell: Cell) {
        self.is_free[cell as usize] = false;
        self.path.push(cell);
    }

    fn moves(&mut self) -> &[Cell] {
        let Self { tree, path, is_free, moves } = self;
        let Some(head) = path.last().copied().or(tree.pin.map(|pin| pin.cell)) else {
            tree.puzzle.cells().for_each(|cell| moves[cell as usize] = cell);
            return &moves[..tree.puzzle.cell_count()];
        };
        let free_around =
            |cell| tree.puzzle.neighbours(cell).iter().copied().filter(|&next| is_free[next as usize]);
        let is_sorted = tree.sorted && tree.height() - path.len() > SORTED_ABOVE;
        let mut count = 0;
        // The onward moves go above the cell's own 8 bits, so that one sort orders by both.
        for cell in free_around(head) {
            moves[count] = if is_sorted { (free_around(cell).count() as Cell) << 8 | cell } else { cell };
            count += 1;
        }
        let moves = &mut moves[..count];
        moves.sort_unstable();
        moves.iter_mut().for_each(|cell| *cell &= 0xff);
        moves
    }

    fn cover(
        &mut self,
        address: &mut Vec<u8>,
        bounds @ (from, until): (&[u8], Option<&[u8]>),
        cover: &mut Vec<Node>,
    ) {
        let holds = |bound: &[u8]| bound.len() > address.len() && bound.starts_with(address);
        if holds(from) || until.is_some_and(holds) {
            for (rank, cell) in self.moves().to_vec().into_iter().enumerate() {
                address.push(rank as u8);
                self.push(cell);
                self.cover(address, bounds, cover);
                self.is_free[cell as usize] = true;
                self.path.pop();
                address.pop();
            }
        } else if address.as_slice() >= from && until.is_none_or(|until| address.as_slice() < until) {
            cover.push(Node { address: address.clone(), path: self.path.clone() });
        }
    }
}

//! The search tree: its move order, and the addresses of its nodes. Pruning plays no part here,
//! so an interval means the same solutions whatever a kernel skips.

use leapcount_shared::dfs::{Pin, Term, Trunk};
use leapcount_shared::{Cell, Path, Puzzle};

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
        let pin = self.pin.map(|pin| pin.cell);
        let mut is_free = vec![true; self.puzzle.cell_count()];
        path.iter().chain(&pin).for_each(|&cell| is_free[cell as usize] = false);
        let free_around =
            |cell| self.puzzle.neighbours(cell).iter().copied().filter(|&next| is_free[next as usize]);
        let Some(head) = path.last().copied().or(pin) else { return self.puzzle.cells().collect() };
        let mut moves: Vec<Cell> = free_around(head).collect();
        if self.sorted && self.height() - path.len() > SORTED_ABOVE {
            moves.sort_by_key(|&cell| free_around(cell).count());
        }
        moves
    }

    /// `None` unless `path` is a node below `stem`.
    pub(super) fn address(&self, stem: &[Cell], path: &[Cell]) -> Option<Vec<u8>> {
        let rank = |depth: usize| self.moves(&path[..depth]).iter().position(|&cell| cell == path[depth]);
        path.starts_with(stem)
            .then(|| (stem.len()..path.len()).map(|depth| Some(rank(depth)? as u8)).collect())?
    }

    pub(super) fn has_address(&self, stem: &[Cell], address: &[u8]) -> bool {
        let step = |mut path: Path, &rank: &u8| {
            path.push(*self.moves(&path).get(usize::from(rank))?);
            Some(path)
        };
        address.iter().try_fold(stem.to_vec(), step).is_some()
    }

    /// The fewest subtrees that make up the addresses `from..until`, in order.
    pub(super) fn cover(&self, stem: &[Cell], from: &[u8], until: Option<&[u8]>) -> Vec<Node> {
        let mut cover = Vec::new();
        let mut pending = vec![Node { address: Vec::new(), path: stem.to_vec() }];
        while let Some(node) = pending.pop() {
            let address = node.address.as_slice();
            let holds = |bound: &[u8]| bound.len() > address.len() && bound.starts_with(address);
            if holds(from) || until.is_some_and(holds) {
                let children =
                    self.moves(&node.path).into_iter().enumerate().rev().map(|(rank, cell)| Node {
                        address: [address, &[rank as u8]].concat(),
                        path: [&node.path[..], &[cell]].concat(),
                    });
                pending.extend(children);
            } else if address >= from && until.is_none_or(|until| address < until) {
                cover.push(node);
            }
        }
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

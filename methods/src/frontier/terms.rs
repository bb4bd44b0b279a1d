//! The *terms*, or counts that make up a puzzle's totals, each as the cycles of a network.
//!
//! A solution that a symmetry fixes is known from its image on the *quotient*, which has one
//! vertex for each orbit of cells. With half or a quarter of the vertices, these terms cost far
//! less than the first.
//!
//! ```text
//! a b c    The mirror that swaps the rows turns a b c C B A into its own reverse. On the
//! A B C    quotient that is the path a b c, which ends where a cell is a move from its image.
//! ```
//!
//! A turn that fixes a tour without reversing it maps it onto a cycle of the quotient. Such a cycle
//! may also lift to several short loops; counting its *twisted* edges tells the two apart.

use leapcount_puzzle::{Cell, Puzzle, Symmetries, Symmetry};

use crate::exact::burnside::fixing_classes;
use crate::slicing::Network;
use crate::toolkit::EndClues;

/// Below this, a quotient can have too few vertices to hold a cycle.
pub(crate) const MIN_CELLS: usize = 9;

pub(crate) struct WeightedNetwork {
    pub(crate) network: Network,
    /// How many solutions each cycle stands for.
    pub(crate) weight: u32,
}

/// The solutions first, then the fixed solutions of each class of symmetries.
pub(super) fn terms(puzzle: &Puzzle, clues: EndClues, group: &Symmetries) -> Vec<WeightedNetwork> {
    let fixed = |(symmetry, conjugates)| {
        let term = fixed_solutions(puzzle, clues, group.motion(symmetry), symmetry);
        WeightedNetwork { weight: term.weight * conjugates, ..term }
    };
    let all = solutions(puzzle, clues, |_, _| true);
    std::iter::once(all).chain(fixing_classes(puzzle, group).into_iter().map(fixed)).collect()
}

/// The solutions that use only the moves that `keeps` accepts. Each cell is the vertex of its index.
pub(crate) fn solutions(
    puzzle: &Puzzle,
    clues: EndClues,
    keeps: impl Fn(Cell, Cell) -> bool,
) -> WeightedNetwork {
    let mut network = Network::new(puzzle.cell_count());
    for a in puzzle.cells().filter(|_| !matches!(clues, EndClues::Path { is_possible: false, .. })) {
        for &b in puzzle.neighbours(a).iter().filter(|&&b| a < b && keeps(a, b)) {
            network.join(a as usize, b as usize, false);
        }
    }
    let weight = match clues {
        EndClues::Loop { numberings } => numberings,
        EndClues::Path { start, end, is_possible } => {
            let tips = |clue: Option<Cell>| {
                clue.map_or_else(|| (0..puzzle.cell_count()).collect(), |cell| vec![cell as usize])
            };
            network.close_paths(&tips(start), &tips(end)) * u32::from(is_possible)
        }
    };
    WeightedNetwork { network, weight }
}

/// Of `symmetry` only the renumbering is read.
pub(crate) fn fixed_solutions(
    puzzle: &Puzzle,
    clues: EndClues,
    motion: &[Cell],
    symmetry: Symmetry,
) -> WeightedNetwork {
    let orbit = |cell: Cell| {
        std::iter::successors(Some(cell), move |&at| Some(motion[at as usize]).filter(|&next| next != cell))
    };
    let (still, moved): (Vec<Cell>, Vec<Cell>) =
        puzzle.cells().partition(|&cell| motion[cell as usize] == cell);
    let leaders: Vec<Cell> =
        moved.into_iter().filter(|&cell| orbit(cell).all(|other| other >= cell)).collect();
    // A cell's vertex, and how many turns take the cell to its orbit's leader.
    let place = |cell: Cell| {
        orbit(cell).enumerate().find_map(|(turns, other)| Some((leaders.binary_search(&other).ok()?, turns)))
    };
    let mut network = Network::new(leaders.len());
    network.is_twisted = !symmetry.renumbering.reversed;
    for (a, &leader) in leaders.iter().enumerate() {
        for (b, turns) in
            puzzle.neighbours(leader).iter().filter_map(|&next| place(next)).filter(|&(b, _)| a < b)
        {
            network.join(a, b, network.is_twisted && turns % 2 == 1);
        }
    }
    if network.is_twisted {
        // A cycle lifts to one tour if it ends an odd number of turns on. A quarter turn fixes
        // that tour in one direction, and a half turn in both; any cell can then be the first.
        let directions = 4 / orbit(leaders[0]).count();
        return WeightedNetwork { network, weight: (directions * puzzle.cell_count()) as u32 };
    }
    // Half of a reversed solution is a path on the quotient. It meets the other half in a cell
    // that stays still, or by a move between a cell and its image.
    let meeting = |index: usize| -> Vec<usize> {
        let across = |leader: Cell| still.get(index).copied().unwrap_or(motion[leader as usize]);
        (0..leaders.len())
            .filter(|&vertex| puzzle.is_move(leaders[vertex], across(leaders[vertex])))
            .collect()
    };
    let (starts, ends, lifts) = match clues {
        EndClues::Loop { .. } => {
            let axis_orders = if still.len() == 2 && puzzle.clues().is_empty() { 2 } else { 1 };
            (meeting(0), meeting(1), 2 * axis_orders)
        }
        EndClues::Path { start: None, .. } => ((0..leaders.len()).collect(), meeting(0), 2),
        EndClues::Path { start: Some(start), is_possible, .. } => (
            place(start).filter(|_| is_possible).map(|(vertex, _)| vertex).into_iter().collect(),
            meeting(0),
            1,
        ),
    };
    let weight = network.close_paths(&starts, &ends) * lifts;
    WeightedNetwork { network, weight }
}

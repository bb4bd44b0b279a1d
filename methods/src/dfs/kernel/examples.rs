//! Computes the worked examples that open the other files.

use std::sync::atomic::AtomicBool;

use leapcount_puzzle::{Board, Cell, Clue, Grid, Puzzle, Symmetries};

use super::bridge::Bridges;
use super::free_cells::{FreeCells, neighbour_sets};
use super::limits::allowed_cells;
use super::memo::Memo;
use super::meter::SubtreeCounter;
use super::paths::Paths;
use super::symmetric::Symmetric;
use super::tree::Tree;
use super::trunks::trunks;
use crate::dfs::units::Term;

static NEVER: AtomicBool = AtomicBool::new(false);

fn board(clues: Vec<Clue>) -> Puzzle {
    let board = Board::Grid(Grid::rectangle(2, 3, "wazir".parse().unwrap()).unwrap());
    Puzzle::new(board, clues, false).unwrap()
}

fn count<'a>(mut counter: impl SubtreeCounter<'a>, prefix: &[Cell]) -> u64 {
    counter.meter().restart(1000);
    assert!(counter.search(prefix).is_ok());
    counter.meter().found
}

#[test]
fn an_interval_is_covered_by_whole_subtrees() {
    let puzzle = board(Vec::new());
    let tree = Tree::of_all(&puzzle);
    assert_eq!(tree.address(&[0], &[0, 3, 4, 5]).unwrap(), [1, 0, 1]);
    let cover = tree.cover(&[0], &[0, 1], Some(&[1, 0, 1]));
    assert_eq!(
        cover.into_iter().map(|node| node.path).collect::<Vec<_>>(),
        [vec![0, 1, 4], vec![0, 3, 4, 1]]
    );
}

#[test]
fn three_trunks_stand_for_all_sixteen_paths() {
    let puzzle = board(Vec::new());
    let mut rows = Vec::new();
    for trunk in trunks(&puzzle, &Symmetries::of_puzzle(&puzzle)) {
        let Term::All(ends) = &trunk.term else { continue };
        let paths = Paths::<1, 3>::new(&Tree::of_all(&puzzle), trunk.stem[0], ends, 4, &NEVER);
        rows.push((trunk.stem.clone(), trunk.weight, [ends.of(5), ends.of(4)], count(paths, &trunk.stem)));
    }
    assert_eq!(rows, [(vec![0], 4, [1, 2], 4), (vec![1, 0], 4, [0, 1], 0), (vec![1, 4, 3], 4, [0, 1], 0)]);
}

#[test]
fn a_clue_limits_the_cells_before_it() {
    let puzzle = board(vec![Clue { cell: 5, number: 4 }]);
    let allowed = allowed_cells::<1>(&Tree::of_all(&puzzle));
    let cells: Vec<Vec<u8>> = allowed[..4].iter().map(|set| set.cells().collect()).collect();
    assert_eq!(cells, [vec![0, 2, 4], vec![1, 3], vec![2, 4], vec![5]]);
}

#[test]
fn visits_make_cells_tight() {
    let neighbours = neighbour_sets::<1>(&board(Vec::new()));
    let free = FreeCells::<1, 3>::new((0..6).collect(), &neighbours).without(0, &neighbours);
    assert_eq!(free.tight, [3].into_iter().collect());
    assert_eq!(free.without(1, &neighbours).tight, [2, 3].into_iter().collect());
}

#[test]
fn a_forced_bridge_takes_one_node() {
    let neighbours = neighbour_sets::<1>(&board(Vec::new()));
    let free = FreeCells::<1, 3>::new((1..5).collect(), &neighbours);
    assert_eq!(Bridges::new(neighbours, Memo::new(4)).count(0, 5, free, 1000), (Some(1), 1));
}

#[test]
fn swapping_the_rows_reverses_four_paths() {
    let puzzle = board(Vec::new());
    let (group, swap) = (Symmetries::of_puzzle(&puzzle), [3, 4, 5, 0, 1, 2]);
    let mirror =
        group.members().iter().find(|&&member| member.renumbering.reversed && group.motion(member) == swap);
    let counter = Symmetric::<1>::counter(&Tree::of_all(&puzzle), &swap, mirror.unwrap().renumbering, &NEVER);
    assert_eq!(count(counter, &[]), 4);
}

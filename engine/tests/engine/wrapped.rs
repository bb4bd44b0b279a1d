//! Cylinders and tori.

use std::collections::BTreeSet;

use fastrand::Rng;
use leapcount_engine::{Options, count, naive};
use leapcount_shared::{Grid, Group, Puzzle, Wrap};

use crate::puzzles::{check_count, random_wrapped_puzzle};

pub(crate) fn torus(rows: usize, columns: usize, moves: &str) -> Grid {
    Grid::rectangle(rows, columns, moves.parse().unwrap()).unwrap().wrapped(Wrap::Both).unwrap()
}

#[test]
fn every_method_gives_the_naive_totals() {
    let mut rng = Rng::with_seed(174);
    for _ in 0..80 {
        let puzzle = random_wrapped_puzzle(&mut rng);
        for method in ["dfs", "frontier", "subsets"] {
            check_count(&puzzle, method);
        }
    }
}

/// The naive counter takes its symmetries from the same group, so that is checked apart.
#[test]
fn the_motions_are_a_group_that_keeps_the_moves() {
    let mut rng = Rng::with_seed(175);
    for _ in 0..300 {
        let puzzle = random_wrapped_puzzle(&mut rng);
        let group = Group::of_board(&puzzle);
        let images = |motion| puzzle.cells().map(|cell| group.image(motion, cell)).collect::<Vec<_>>();
        let motions: BTreeSet<Vec<u32>> = group.motions().map(images).collect();
        assert_eq!(motions.len(), group.motions().len());
        let [first, second] = [(); 2].map(|()| rng.choice(&motions).unwrap());
        assert!(motions.contains(&first.iter().map(|&cell| second[cell as usize]).collect::<Vec<_>>()));
        assert!(
            puzzle.moves().all(|[a, b]| puzzle.is_move(first[a as usize], first[b as usize])),
            "{puzzle:?}"
        );
    }
    let motions = |grid: Grid| Group::of_board(&Puzzle::open(grid)).motions().len();
    let cylinder = Grid::rectangle(5, 5, "wazir".parse().unwrap()).unwrap().wrapped(Wrap::Rows).unwrap();
    assert_eq!([torus(5, 5, "wazir"), torus(4, 5, "wazir"), cylinder].map(motions), [200, 80, 20]);
}

#[test]
fn solutions_share_an_id_just_if_they_share_a_class() {
    let tours = Puzzle::closed(torus(3, 4, "wazir"));
    let ids: BTreeSet<_> =
        naive::solutions(&tours).iter().map(|tour| *tours.solution_id(tour).as_bytes()).collect();
    assert_eq!(count(&tours).unwrap().canonical(), Some(&ids.len().into()));
}

/// The 4x4 torus is the hypercube of four dimensions, whose 1,344 cycles are in OEIS A066037.
#[test]
fn a_torus_has_the_published_cycles() {
    let tours = Puzzle::closed(torus(4, 4, "wazir"));
    let whole = count(&tours).unwrap();
    assert_eq!(whole.cycles(), Some(&1344u32.into()));
    assert_eq!(Options::new().count_by_start(&tours, &whole).unwrap(), vec![2688u32.into(); 16]);
}

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use fastrand::Rng;
use leapcount_engine::{Crew, frontier_settings, naive, prepare, run_locally};
use leapcount_methods::bound::METHOD;
use leapcount_shared::{Cell, Job, MethodSettings, Puzzle, Totals};
use num_bigint::BigUint;

use crate::puzzles::{GO_ON, check_every_unit_is_needed, graph, latest, random_puzzle, rectangle, totals};

const LEAPS: &str = "3,0+2,2";

#[test]
fn the_bound_is_the_exact_count_where_the_whole_graph_fits() {
    let mut solvable = 0;
    for seed in 0..300 {
        let puzzle = random_puzzle(&mut Rng::with_seed(seed));
        let Some(settings) = latest(&METHOD, &puzzle, seed, 1 << 20) else { continue };
        let Totals::Bound(bound) = totals(&puzzle, settings) else { panic!() };
        let solutions = naive::solutions(&puzzle).len();
        assert!(bound.is_exact() && bound.at_least == solutions.into(), "seed {seed}");
        solvable += usize::from(solutions > 0);
    }
    assert!(solvable > 60, "only {solvable} puzzles were taken and have solutions");
}

/// By the first engine.
fn solutions_without(puzzle: &Puzzle, left_out: &BTreeSet<[Cell; 2]>) -> BigUint {
    let kept = puzzle.moves().filter(|cells| !left_out.contains(cells));
    let kept: Vec<_> = kept.map(|[a, b]| (a as usize, b as usize)).collect();
    let subgraph = Puzzle::new(graph(&kept, puzzle.cell_count()), Vec::new(), false).unwrap();
    let (settings, _) = frontier_settings(&subgraph, 9, 1 << 30, Crew::alone(GO_ON)).unwrap();
    totals(&subgraph, MethodSettings::Frontier(settings)).exact().unwrap().solutions.clone()
}

#[test]
fn a_bound_is_the_sum_over_its_images_less_what_each_pair_shares() {
    let puzzle = Puzzle::default();
    let method = prepare(&Job::new(puzzle.clone(), latest(&METHOD, &puzzle, 1, 64 << 20).unwrap())).unwrap();
    let (cancel, mut with_images) = (AtomicBool::new(false), None);
    let _cancelled = run_locally(method.as_ref(), Crew::alone(&cancel), |_, _, merger| {
        let Totals::Bound(bound) = merger.totals_so_far() else { panic!() };
        // In so much memory no slice is cut, so only the images make a bound other than complete.
        if with_images.is_none() && bound.at_least.bits() > 0 && !bound.is_complete {
            cancel.store(true, Ordering::Relaxed);
            with_images = Some(bound);
        }
    });
    let bound = with_images.unwrap();
    let image = |symmetry: u32| -> BTreeSet<[Cell; 2]> {
        let mirrored = |index: Cell, bit: u32| if symmetry & bit == 0 { index } else { 9 - index };
        let moved = |cell: Cell| {
            let (row, column) = (mirrored(cell / 10, 1), mirrored(cell % 10, 2));
            if symmetry & 4 == 0 { 10 * row + column } else { 10 * column + row }
        };
        bound.left_out.iter().map(|cells| cells.map(moved)).map(|[a, b]| [a.min(b), a.max(b)]).collect()
    };
    let each: BigUint = (0..8).map(|symmetry| solutions_without(&puzzle, &image(symmetry))).sum();
    let pairs = (0..8).flat_map(|a| (0..a).map(move |b| (a, b)));
    let shared: BigUint = pairs.map(|(a, b)| solutions_without(&puzzle, &(&image(a) | &image(b)))).sum();
    assert_eq!(bound.at_least, each - shared);
}

#[test]
fn a_bound_only_rises_and_never_passes_the_count() {
    for (puzzle, solutions) in
        [(rectangle(7, 7, LEAPS, false), 8_642_871_600u64), (rectangle(7, 8, LEAPS, true), 160_561_318_400)]
    {
        let job = Job::new(puzzle.clone(), latest(&METHOD, &puzzle, 1, 1 << 20).unwrap());
        let mut bounds: Vec<BigUint> = Vec::new();
        run_locally(prepare(&job).unwrap().as_ref(), Crew::alone(GO_ON), |_, _, merger| {
            bounds.extend(merger.totals_so_far().counted().cloned());
        })
        .unwrap();
        bounds.dedup();
        assert!(bounds.is_sorted() && bounds.len() > 2, "{bounds:?}");
        assert_eq!(bounds.last(), Some(&solutions.into()));
    }
}

#[test]
fn the_tiling_check_fails_on_a_dropped_or_doubled_unit() {
    // It takes more than one rung, and the last is cut.
    let puzzle = rectangle(7, 8, LEAPS, false);
    let job = Job::new(puzzle.clone(), latest(&METHOD, &puzzle, 1, 32 << 20).unwrap());
    assert!(check_every_unit_is_needed(&job) > 12);
}

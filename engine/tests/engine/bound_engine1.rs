use std::sync::atomic::{AtomicBool, Ordering};

use fastrand::Rng;
use leapcount_engine::{Crew, bound_settings, frontier_settings, naive, prepare, run_locally};
use leapcount_shared::{Job, MethodSettings, Puzzle, Totals};

use crate::puzzles::{GO_ON, check_every_unit_is_needed, graph, random_puzzle, rectangle, totals};

#[test]
fn the_bound_is_the_exact_count_where_the_whole_graph_fits() {
    let mut solvable = 0;
    for seed in 0..300 {
        let puzzle = random_puzzle(&mut Rng::with_seed(seed));
        let Ok(settings) = bound_settings(&puzzle, seed, 1 << 20) else { continue };
        let Totals::Bound(bound) = totals(&puzzle, MethodSettings::Bound(settings)) else { panic!() };
        let solutions = naive::solutions(&puzzle).len();
        assert!(bound.is_exact() && bound.at_least == solutions.into(), "seed {seed}");
        solvable += usize::from(solutions > 0);
    }
    assert!(solvable > 60, "only {solvable} puzzles were taken and have solutions");
}

#[test]
fn a_bound_can_be_recounted_from_the_moves_that_it_left_out() {
    let puzzle = Puzzle::default();
    let method = prepare(&Job::new(
        puzzle.clone(),
        MethodSettings::Bound(bound_settings(&puzzle, 1, 4 << 20).unwrap()),
    ))
    .unwrap();
    let (cancel, mut complete) = (AtomicBool::new(false), None);
    let _cancelled = run_locally(method.as_ref(), Crew::alone(&cancel), |_, _, merger| {
        let Totals::Bound(bound) = merger.totals_so_far() else { panic!() };
        cancel.store(bound.is_complete, Ordering::Relaxed);
        complete = Some(bound);
    });
    let bound = complete.unwrap();
    let moves = puzzle.cells().flat_map(|a| puzzle.neighbours(a).iter().map(move |&b| [a.min(b), a.max(b)]));
    let kept: Vec<_> = moves
        .filter(|cells| !bound.left_out.contains(cells))
        .map(|[a, b]| (a as usize, b as usize))
        .collect();
    let subgraph = Puzzle::new(graph(&kept, 100), Vec::new(), false).unwrap();
    let (settings, _) = frontier_settings(&subgraph, 9, 1 << 30, Crew::alone(GO_ON)).unwrap();
    assert_eq!(
        totals(&subgraph, MethodSettings::Frontier(settings)).exact().unwrap().solutions,
        bound.at_least
    );
    assert!(bound.at_least.bits() > 50);
}

#[test]
fn the_tiling_check_fails_on_a_dropped_or_doubled_unit() {
    let puzzle = rectangle(7, 7, "3,0+2,2", false);
    let job = Job::new(puzzle.clone(), MethodSettings::Bound(bound_settings(&puzzle, 1, 1 << 20).unwrap()));
    assert!(check_every_unit_is_needed(&job) > 6);
}

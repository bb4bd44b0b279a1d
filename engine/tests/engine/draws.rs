//! Whole lists, and fair random solutions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;
use leapcount_engine::{Answer, BigUint, Crew, Limit, naive, solve};
use leapcount_game::listing::{Listed, Selection, Wanted, list_solutions};
use leapcount_methods::draws::{Evened, Ranking};
use leapcount_shared::{Clue, Path, Puzzle};

use crate::puzzles::{GO_ON, graph, random_puzzle, random_wrapped_puzzle, rectangle};

const LEAPS: &str = "3,0+2,2";

fn limit() -> Limit<'static> {
    Limit::new(Duration::from_secs(600), GO_ON)
}

fn list(puzzle: &Puzzle, selection: Selection) -> (Vec<Path>, Listed) {
    let mut paths = Vec::new();
    let listed =
        list_solutions(puzzle, Wanted { seed: 1, selection, or_longest: false }, limit(), &mut |path| {
            paths.push(path);
            ControlFlow::Continue(())
        });
    paths.sort();
    (paths, listed.unwrap())
}

fn any_puzzle(rng: &mut Rng) -> Puzzle {
    if rng.u8(..4) == 0 { random_wrapped_puzzle(rng) } else { random_puzzle(rng) }
}

fn sorted_solutions(puzzle: &Puzzle) -> Vec<Path> {
    let mut solutions = naive::solutions(puzzle);
    solutions.sort();
    solutions
}

/// How many standard deviations Pearson's statistic lies from its mean.
fn unevenness(puzzle: &Puzzle, draws: &[Path]) -> f64 {
    let mut seen: BTreeMap<Path, f64> =
        naive::solutions(puzzle).into_iter().map(|path| (path, 0.0)).collect();
    draws.iter().for_each(|path| *seen.get_mut(path).expect("it is a solution") += 1.0);
    let (expected, freedom) = (draws.len() as f64 / seen.len() as f64, seen.len() as f64 - 1.0);
    let statistic: f64 = seen.values().map(|times| (times - expected).powi(2) / expected).sum();
    (statistic - freedom).abs() / (2.0 * freedom).sqrt()
}

#[test]
fn all_is_each_solution_once_and_canonical_is_what_count_says() {
    let mut rng = Rng::with_seed(176);
    for _ in 0..400 {
        let puzzle = any_puzzle(&mut rng);
        assert_eq!(list(&puzzle, Selection::All { one_of_a_class: false }).0, sorted_solutions(&puzzle));
        for selection in [
            Selection::All { one_of_a_class: true },
            Selection::Some { most: u64::MAX, one_of_a_class: true },
        ] {
            assert_eq!(Some(list(&puzzle, selection).0.len().into()), naive::totals(&puzzle).canonical);
        }
    }
}

#[test]
fn the_ranks_name_each_solution_once() {
    let (mut rng, crew, mut ranked) = (Rng::with_seed(177), Crew::alone(GO_ON), 0);
    for _ in 0..400 {
        let puzzle = any_puzzle(&mut rng);
        let Some(mut ranking) = Ranking::new(&puzzle, 1, 0.05, crew) else { continue };
        let ranks: Vec<BigUint> = (0..u64::try_from(ranking.total()).unwrap()).map(Into::into).collect();
        let mut paths = ranking.solutions(&ranks, crew).unwrap().unwrap();
        paths.sort();
        assert_eq!(paths, sorted_solutions(&puzzle), "{puzzle:?}");
        ranked += 1;
    }
    assert!(ranked > 50, "{ranked}");
}

/// Its sweep takes many slices.
#[test]
fn the_ranks_of_7x7_reach_its_count() {
    let (puzzle, crew) = (rectangle(7, 7, LEAPS, false), Crew::alone(GO_ON));
    let mut ranking = Ranking::new(&puzzle, 4, 60.0, crew).unwrap();
    assert_eq!(ranking.total(), 8_642_871_600u64.into());
    let ranks = [0u64, 1, 4_000_000_000, 8_642_871_599].map(BigUint::from);
    let paths = ranking.solutions(&ranks, crew).unwrap().unwrap();
    assert!(paths.iter().all(|path| puzzle.check_solution(path).is_ok()));
    assert_eq!(BTreeSet::from_iter(paths).len(), 4);
}

#[test]
fn exact_draws_are_even() {
    let clued = rectangle(3, 4, "king", false).with_clues(vec![Clue { number: 6, cell: 5 }]).unwrap();
    for puzzle in [rectangle(4, 5, LEAPS, false), rectangle(4, 5, LEAPS, true), clued] {
        let (paths, listed) = list(&puzzle, Selection::Uniform { draws: 30_000, sweep_seconds: 1.0 });
        assert_eq!(listed, Listed::Drawn { shown: 30_000, is_enough: true, distance: None });
        assert!(unevenness(&puzzle, &paths) < 3.5, "{puzzle}");
    }
}

#[test]
fn thinned_samples_are_even() {
    let clued = rectangle(3, 4, "king", false).with_clues(vec![Clue { number: 6, cell: 5 }]).unwrap();
    let from_corner = rectangle(5, 5, LEAPS, false).with_start("1,1").unwrap();
    for puzzle in [rectangle(4, 5, LEAPS, false), rectangle(5, 5, LEAPS, true), from_corner, clued] {
        let (crew, mut paths) = (Crew::alone(GO_ON), Vec::new());
        let mut evened = Evened::new(&puzzle, 1, crew).unwrap();
        while paths.len() < 50_000 {
            paths.extend(evened.draw(crew));
        }
        assert!(unevenness(&puzzle, &paths) < 3.5 && evened.distance() < 0.01, "{puzzle}");
    }
}

/// GP(n, 2) has no Hamiltonian cycle just if n is 5 modulo 6, and three if it is 3 modulo 6.
#[test]
fn a_sweep_settles_what_the_search_cannot() {
    let petersen = |n: usize| {
        let edges = (0..n).flat_map(|i| [(i, (i + 1) % n), (i, n + i), (n + i, n + (i + 2) % n)]);
        Puzzle::closed(graph(&edges.collect::<Vec<_>>(), 2 * n))
    };
    assert_eq!(solve(&petersen(71), 1, limit()), Ok(Answer::Impossible));
    assert_eq!(list(&petersen(75), Selection::All { one_of_a_class: true }).0.len(), 3);
}

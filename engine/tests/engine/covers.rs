//! The count of covers against two plain twins, and the sampler of covers against that count.

use std::collections::HashMap;

use fastrand::Rng;
use leapcount_engine::{Crew, Options, naive};
use leapcount_methods::{Job, Tuning, covers, loops, run_watched};
use leapcount_shared::{Board, Cell, Grid, Puzzle};
use num_bigint::BigUint;

use crate::puzzles::{GO_ON, check_every_unit_is_needed, random_puzzle, rectangle};

const LEAPS: &str = "3,0+2,2";

fn covers(puzzle: &Puzzle, unit_memory: &str, seed: u64) -> BigUint {
    let options = Options::new().threads(1).setting("unit-memory", unit_memory).setting("order-seed", seed);
    options.count_covers(puzzle).unwrap().count().clone()
}

/// Tries every set of moves that gives no cell more than two.
fn by_brute_force(puzzle: &Puzzle) -> u64 {
    fn extend(moves: &[[Cell; 2]], degrees: &mut [u8], is_cover: &dyn Fn(&[u8]) -> bool) -> u64 {
        let Some((cells, rest)) = moves.split_first() else { return is_cover(degrees).into() };
        let mut found = extend(rest, degrees, is_cover);
        if cells.iter().all(|&cell| degrees[cell as usize] < 2) {
            cells.iter().for_each(|&cell| degrees[cell as usize] += 1);
            found += extend(rest, degrees, is_cover);
            cells.iter().for_each(|&cell| degrees[cell as usize] -= 1);
        }
        found
    }
    let given: Vec<Cell> = puzzle.clues().iter().map(|clue| clue.cell).collect();
    let is_cover = |degrees: &[u8]| {
        let ends = degrees.iter().filter(|&&degree| degree == 1).count();
        match given[..] {
            _ if degrees.contains(&0) => false,
            [] | [_] if puzzle.is_closed() => ends == 0,
            [first, last] if puzzle.is_closed() && !puzzle.is_move(first, last) => false,
            _ => ends == 2 && given.iter().all(|&cell| degrees[cell as usize] == 1),
        }
    };
    extend(&puzzle.moves().collect::<Vec<_>>(), &mut vec![0; puzzle.cell_count()], &is_cover)
}

/// For a puzzle with no clues: a table of the ways to reach each list of degrees, cell by cell.
fn by_table(puzzle: &Puzzle) -> BigUint {
    // The last entry is the number of the path's ends so far.
    let mut ways = HashMap::from([(vec![0u8; puzzle.cell_count() + 1], BigUint::from(1u32))]);
    let ends = puzzle.cell_count();
    for cell in 0..ends {
        let later =
            puzzle.neighbours(cell as Cell).iter().map(|&next| next as usize).filter(|&next| next > cell);
        for other in later.chain((!puzzle.is_closed()).then_some(ends)) {
            for (mut degrees, count) in
                ways.clone().into_iter().filter(|(degrees, _)| degrees[cell].max(degrees[other]) < 2)
            {
                (degrees[cell], degrees[other]) = (degrees[cell] + 1, degrees[other] + 1);
                *ways.entry(degrees).or_default() += count;
            }
        }
        ways.retain(|degrees, _| degrees[cell] == 2);
    }
    ways.into_iter()
        .filter(|(degrees, _)| puzzle.is_closed() || degrees[ends] == 2)
        .map(|(_, count)| count)
        .sum()
}

#[test]
fn agrees_with_brute_force_and_bounds_the_solutions() {
    let mut covered = 0;
    for seed in 0..1500 {
        let puzzle = random_puzzle(&mut Rng::with_seed(seed));
        let counted = Options::new().threads(1).setting("order-seed", seed).count_covers(&puzzle);
        let Some(counted) = counted.ok().filter(|_| puzzle.moves().count() <= 24) else { continue };
        assert_eq!(*counted.count(), by_brute_force(&puzzle).into(), "seed {seed}");
        assert!(*counted.at_most() >= naive::solutions(&puzzle).len().into(), "seed {seed}");
        covered += usize::from(counted.count().bits() > 0);
    }
    assert!(covered > 300, "only {covered} puzzles were taken and have covers");
}

#[test]
fn agrees_with_a_table_on_larger_shapes_in_any_slices() {
    let mut covered = 0;
    for seed in 0..16 {
        let rng = &mut Rng::with_seed(seed);
        let shape: Vec<Vec<bool>> =
            (0..rng.usize(5..8)).map(|_| (0..4).map(|_| rng.u8(..12) > 0).collect()).collect();
        let moves = rng.choice(["king", "wazir+2,0", "knight", "1,1+2,0"]).unwrap().parse().unwrap();
        let puzzle =
            Puzzle::new(Board::Grid(Grid::shaped(&shape, moves).unwrap()), Vec::new(), rng.bool()).unwrap();
        let expected = by_table(&puzzle);
        for memory in ["8K", "256M"] {
            assert_eq!(covers(&puzzle, memory, seed), expected, "seed {seed} in {memory}");
        }
        covered += usize::from(expected.bits() > 0);
    }
    assert!(covered > 7, "only {covered} shapes have covers");
}

#[test]
fn counts_of_many_limbs_are_exact() {
    for puzzle in [rectangle(60, 5, "king", false), rectangle(500, 2, "king", true)] {
        let expected = by_table(&puzzle);
        assert!(expected.bits() > 256);
        assert_eq!(covers(&puzzle, "256M", 1), expected, "{puzzle}");
    }
}

#[test]
fn six_by_six_has_its_known_covers_in_any_memory() {
    for memory in ["8K", "256M"] {
        assert_eq!(covers(&rectangle(6, 6, LEAPS, false), memory, 1), 25_679_604u32.into());
    }
}

#[test]
fn the_tiling_check_fails_on_a_dropped_or_doubled_unit() {
    let mut tuning = Tuning::default();
    tuning.set("samples", 20);
    tuning.set("unit-samples", 4);
    let job =
        |method| Job::choose(method, &rectangle(5, 5, LEAPS, false), &tuning, Crew::alone(GO_ON)).unwrap();
    assert_eq!(
        [&covers::METHOD, &loops::METHOD].map(|method| check_every_unit_is_needed(&job(method))),
        [1, 5]
    );
}

/// The sampler's distances from the exact numbers of covers and of those with loops, in standard errors.
fn distances(puzzle: &Puzzle, solutions: f64, samples: u64) -> Option<[f64; 2]> {
    let at_most: f64 = Options::new().count_covers(puzzle).ok()?.at_most().to_string().parse().unwrap();
    let mut tuning = Tuning::default();
    tuning.set("samples", samples);
    let job = Job::choose(&loops::METHOD, puzzle, &tuning, Crew::alone(GO_ON)).unwrap();
    let go_on = |_: &_| std::ops::ControlFlow::Continue(());
    let summary = run_watched(job.settings(), puzzle, Crew::alone(GO_ON), go_on).unwrap().0.summary;
    let distance = |mean: &str, error: &str, exact: f64| match summary.fields()[mean].as_f64() {
        Some(mean) => (exact / mean - 1.0).abs() / summary.fields()[error].as_f64().unwrap(),
        None if exact == 0.0 => 0.0,
        None => f64::INFINITY,
    };
    Some([
        distance("all_covers", "all_covers_relative_error", at_most),
        distance("with_loops", "relative_error", at_most - solutions),
    ])
}

#[test]
fn the_sampler_agrees_with_the_count_on_random_puzzles() {
    let mut taken = 0;
    for seed in 0..300 {
        let puzzle = random_puzzle(&mut Rng::with_seed(seed));
        let Some(distances) = distances(&puzzle, naive::solutions(&puzzle).len() as f64, 16_000) else {
            continue;
        };
        assert!(distances.iter().all(|&distance| distance < 6.0), "seed {seed}: {distances:?}");
        taken += 1;
    }
    assert!(taken > 150, "{taken}");
}

#[test]
fn the_sampler_agrees_with_the_count_on_real_boards() {
    for (rows, columns, closed, solutions) in
        [(6, 6, false, 8_250_272.0), (7, 8, false, 2_320_308_724_328.0), (8, 8, true, 65_469_551_515_392.0)]
    {
        let distances = distances(&rectangle(rows, columns, LEAPS, closed), solutions, 200_000).unwrap();
        assert!(distances.iter().all(|&distance| distance < 4.0), "{rows}x{columns}: {distances:?}");
    }
}

#[test]
#[ignore = "slow: cargo test --release -- --ignored"]
fn the_sampler_agrees_with_the_count_on_every_board_up_to_9x9() {
    for (rows, columns) in (4..=9).flat_map(|rows| (rows..=9).map(move |columns| (rows, columns))) {
        for closed in [false, true] {
            let [all, _] = distances(&rectangle(rows, columns, LEAPS, closed), 0.0, 1_000_000).unwrap();
            assert!(all < 4.0, "{rows}x{columns}, closed {closed}: {all}");
        }
    }
}

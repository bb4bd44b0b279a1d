use std::num::NonZeroUsize;

use fastrand::Rng;
use leapcount_engine::{Crew, Merger, Options, dfs_settings, frontier_settings, prepare, run_locally};
use leapcount_methods::frontier::METHOD;
use leapcount_methods::{Outlook, ShareDone};
use leapcount_shared::{Board, Clue, Grid, Job, MethodSettings, Outcome, Puzzle, Unit};
use num_bigint::BigUint;

use crate::puzzles::{
    GO_ON, check_every_unit_is_needed, latest, random_puzzle, rectangle, ring_of_cliques, totals,
};

const LEAPS: &str = "3,0+2,2";
const AMPLE: u64 = 1 << 30;

fn settings(puzzle: &Puzzle, unit_bytes: u64) -> MethodSettings {
    latest(&METHOD, puzzle, 1, unit_bytes).unwrap()
}

fn outcomes(job: &Job, threads: usize) -> Vec<(Unit, Outcome)> {
    let (crew, mut outcomes) = (Crew::new(NonZeroUsize::new(threads).unwrap(), GO_ON), Vec::new());
    let keep =
        |unit: &Unit, outcome: &Outcome, _: &dyn Merger| outcomes.push((unit.clone(), outcome.clone()));
    run_locally(prepare(job).unwrap().as_ref(), crew, keep).unwrap();
    outcomes
}

#[test]
fn agrees_with_dfs_on_random_puzzles_in_random_orders() {
    let mut solvable = 0;
    for seed in 0..2500 {
        let rng = &mut Rng::with_seed(seed);
        let puzzle = random_puzzle(rng);
        let unit_bytes = if rng.bool() { 8 << 10 } else { AMPLE };
        let Some(MethodSettings::Frontier(mut settings)) = latest(&METHOD, &puzzle, seed, unit_bytes) else {
            continue;
        };
        settings.orders.iter_mut().for_each(|order| rng.shuffle(order));
        let expected = totals(&puzzle, dfs_settings(None));
        assert_eq!(totals(&puzzle, MethodSettings::Frontier(settings)), expected, "seed {seed}: {puzzle:?}");
        solvable += usize::from(expected.exact().unwrap().solutions > BigUint::ZERO);
    }
    assert!(solvable > 200, "{solvable}");
}

/// Too large to list, and large enough to be cut in little memory.
fn random_larger_puzzle(rng: &mut Rng) -> Puzzle {
    let (moves, most_cells) = rng.choice([(LEAPS, 42), ("knight", 36), ("king", 42), ("wazir", 81)]).unwrap();
    let rows = (most_cells as f64).sqrt() as usize - rng.usize(..2);
    let mut shape = vec![vec![true; most_cells / rows]; rows];
    for _ in 0..rng.choice([0, 0, 2]).unwrap() {
        shape[rng.usize(..rows)][rng.usize(..most_cells / rows)] = false;
    }
    let board = Board::Grid(Grid::shaped(&shape, moves.parse().unwrap()).unwrap());
    let bare = Puzzle::new(board, Vec::new(), rng.u8(..3) == 0).unwrap();
    let start = Clue { number: 1, cell: rng.u32(bare.cells()) };
    if rng.u8(..4) == 0 { bare.with_clues(vec![start]).unwrap() } else { bare }
}

#[test]
fn agrees_with_the_first_engine_in_any_memory() {
    let mut were_cut = 0;
    for seed in 0..45 {
        let rng = &mut Rng::with_seed(seed);
        let puzzle = random_larger_puzzle(rng);
        let first = frontier_settings(&puzzle, seed, AMPLE, Crew::alone(GO_ON)).unwrap().0;
        let second = latest(&METHOD, &puzzle, seed, rng.u64(16..80) << 10).unwrap();
        let job = Job::new(puzzle.clone(), second.clone());
        were_cut += usize::from(outcomes(&job, 1).len() > prepare(&job).unwrap().roots().len());
        assert_eq!(totals(&puzzle, second), totals(&puzzle, MethodSettings::Frontier(first)), "seed {seed}");
    }
    assert!(were_cut > 15, "{were_cut}");
}

#[test]
fn agrees_with_dfs_on_boards_with_every_kind_of_symmetric_solution() {
    let boards = [
        (4, 4, "king"),
        (3, 5, "king"),
        (3, 3, "king+2,0"),
        (6, 6, "wazir"),
        (5, 5, LEAPS),
        (3, 10, "knight"),
    ];
    for (rows, columns, moves) in boards {
        for closed in [false, true] {
            let puzzle = rectangle(rows, columns, moves, closed);
            let expected = totals(&puzzle, dfs_settings(None));
            for unit_bytes in [8 << 10, AMPLE] {
                assert_eq!(totals(&puzzle, settings(&puzzle, unit_bytes)), expected, "{puzzle}");
            }
        }
    }
}

fn cycles(puzzle: &Puzzle) -> BigUint {
    totals(puzzle, settings(puzzle, AMPLE)).exact().unwrap().cycles.clone().unwrap()
}

#[test]
fn counts_are_exact_past_every_width_of_integer() {
    for (outgrown_bits, cliques, size) in
        [(32, 10, 6), (64, 25, 6), (128, 25, 8), (256, 25, 10), (512, 70, 9)]
    {
        let (puzzle, expected) = ring_of_cliques(cliques, size);
        assert!(expected.bits() > outgrown_bits);
        assert_eq!(cycles(&puzzle), expected, "{cliques} cliques of {size}");
    }
}

/// A 3×n board has 2^(n/2 - 1) wazir cycles, and a 2×n board 2^(n - 1) king cycles.
#[test]
fn long_boards_are_counted_up_to_the_limit_of_cells() {
    for (puzzle, power) in [(rectangle(3, 1000, "wazir", true), 499), (rectangle(2, 1000, "king", true), 999)]
    {
        assert_eq!(cycles(&puzzle), BigUint::from(1u32) << power, "{puzzle}");
    }
    let (largest, expected) = ring_of_cliques(2500, 5);
    assert_eq!(cycles(&largest), expected);
    assert_eq!(latest(&METHOD, &ring_of_cliques(2501, 5).0, 1, AMPLE), None);
}

#[test]
fn threads_change_no_outcome() {
    let puzzle = rectangle(7, 7, LEAPS, false);
    for unit_bytes in [400 << 10, AMPLE] {
        let job = Job::new(puzzle.clone(), settings(&puzzle, unit_bytes));
        assert_eq!(outcomes(&job, 3), outcomes(&job, 1));
    }
}

#[test]
fn the_tiling_check_fails_on_a_dropped_or_doubled_slice() {
    let puzzle = rectangle(6, 6, LEAPS, false);
    let job = Job::new(puzzle.clone(), settings(&puzzle, 8 << 10));
    assert!(check_every_unit_is_needed(&job) > 10);
}

#[test]
fn a_kept_solution_passes_the_check_of_no_other_slice() {
    let puzzle = rectangle(6, 6, LEAPS, false);
    let job = Job::new(puzzle.clone(), settings(&puzzle, 8 << 10));
    let (method, mut outcomes) = (prepare(&job).unwrap(), outcomes(&job, 1));
    outcomes.retain(|(_, outcome)| !outcome.samples.is_empty());
    assert!(outcomes.len() > 3, "{}", outcomes.len());
    for (unit, own) in &outcomes {
        for (other_unit, other) in &outcomes {
            let swapped = Outcome { finding: own.finding.clone(), samples: other.samples.clone() };
            assert_eq!(method.check(unit, &swapped).is_ok(), unit == other_unit);
        }
    }
}

#[test]
fn a_long_board_that_does_not_fit_is_refused_with_the_memory_that_it_needs() {
    let (puzzle, options) =
        (rectangle(4, 300, "knight", false), Options::new().setting("unit-memory", "64K"));
    let as_job = options.clone().method("frontier").jobs(&puzzle).unwrap_err();
    for refusal in [options.count(&puzzle).unwrap_err(), options.plan(&puzzle).unwrap_err(), as_job] {
        assert!(refusal.to_string().contains("MiB in one piece"), "{refusal}");
    }
}

#[test]
fn the_pace_of_the_finished_slices_foretells_the_work_that_is_left() {
    let puzzle = rectangle(7, 7, LEAPS, false);
    let job = Job::new(puzzle.clone(), settings(&puzzle, 48 << 10));
    let (method, outcomes) = (prepare(&job).unwrap(), outcomes(&job, 1));
    let all_work: f64 = outcomes.iter().map(|(_, outcome)| outcome.finding.work as f64).sum();
    let (mut share_done, mut work, mut forecast_over_truth) = (ShareDone::default(), 0.0, Vec::new());
    for (unit, Outcome { finding, .. }) in &outcomes {
        share_done.add_finished(method.as_ref(), method.share(unit).unwrap(), &method.split(unit, finding));
        work += finding.work as f64;
        if (0.5..0.8).contains(&(work / all_work)) {
            let left = Outlook::at_same_pace(share_done.get().unwrap(), work).unwrap().core_seconds_left;
            forecast_over_truth.push(left.to_f64() / (all_work - work));
        }
    }
    assert!(forecast_over_truth.len() > 50);
    assert!(forecast_over_truth.iter().all(|ratio| (0.4..2.5).contains(ratio)), "{forecast_over_truth:.2?}");
}

use std::num::NonZeroUsize;
use std::time::Duration;

use fastrand::Rng;
use leapcount_engine::{Crew, dfs_settings, forecast_sweep, frontier_settings, prepare};
use leapcount_shared::frontier::{Cut, FrontierSettings, Slice};
use leapcount_shared::{Job, MethodSettings, Puzzle};
use num_bigint::BigUint;

use crate::puzzles::{GO_ON, check_every_unit_is_needed, random_puzzle, rectangle, ring_of_cliques, totals};

fn settings(puzzle: &Puzzle, unit_bytes: u64) -> MethodSettings {
    MethodSettings::Frontier(frontier_settings(puzzle, 1, unit_bytes, Crew::alone(GO_ON)).unwrap().0)
}

#[test]
fn agrees_with_dfs_on_random_puzzles_orders_and_memory_limits() {
    let mut solvable = 0;
    for seed in 0..2500 {
        let rng = &mut Rng::with_seed(seed);
        let puzzle = random_puzzle(rng);
        let unit_bytes = if seed % 8 == 0 { rng.u64(1000..4000) } else { 1 << 30 };
        let Ok((mut settings, _)) = frontier_settings(&puzzle, seed, unit_bytes, Crew::alone(GO_ON)) else {
            continue;
        };
        if unit_bytes > 4000 {
            settings.orders.iter_mut().for_each(|order| rng.shuffle(order));
        }
        let expected = totals(&puzzle, dfs_settings(None));
        assert_eq!(totals(&puzzle, MethodSettings::Frontier(settings)), expected, "seed {seed}: {puzzle:?}");
        solvable += usize::from(expected.exact().unwrap().solutions > BigUint::ZERO);
    }
    assert!(solvable > 200, "{solvable}");
}

#[test]
fn agrees_with_dfs_on_boards_with_every_kind_of_symmetric_solution() {
    for (rows, columns, moves) in [
        (4, 4, "king"),
        (3, 5, "king"),
        (3, 3, "king+2,0"),
        (6, 6, "wazir"),
        (5, 5, "3,0+2,2"),
        (3, 10, "knight"),
    ] {
        for closed in [false, true] {
            let puzzle = rectangle(rows, columns, moves, closed);
            assert_eq!(
                totals(&puzzle, settings(&puzzle, 1 << 30)),
                totals(&puzzle, dfs_settings(None)),
                "{puzzle}"
            );
        }
    }
}

#[test]
fn any_cuts_at_all_sum_to_the_whole_and_keep_their_samples_apart() {
    let puzzle = rectangle(5, 6, "3,0+2,2", false);
    let method = prepare(&Job::new(puzzle.clone(), settings(&puzzle, 1 << 30))).unwrap();
    let run = |slice: &Slice| method.run(&slice.to_unit(), GO_ON).ok();
    let mut rng = Rng::with_seed(4);
    let (mut slice, mut cuts, mut samples) = (Slice::whole(0), 0, 0);
    while cuts < 150 {
        let cut = Cut { vertex: rng.u16(..31), swept: rng.u16(..31) };
        let parts = [0, 1, 2].map(|answer| slice.part(cut, answer));
        let [Some(a), Some(b), Some(c)] = parts.each_ref().map(run) else { continue };
        assert_eq!(
            &a.finding.count + &b.finding.count + &c.finding.count,
            run(&slice).unwrap().finding.count
        );
        let inside = parts.each_ref().map(|part| method.check(&part.to_unit(), &b).is_ok());
        assert!(b.samples.is_empty() || inside == [false, true, false]);
        (cuts, samples) = (cuts + 1, samples + b.samples.len());
        slice = if rng.u8(..5) == 0 { Slice::whole(0) } else { rng.choice(parts).unwrap() };
    }
    assert!(samples > 50, "{samples}");
}

fn cycles(puzzle: &Puzzle, settings: MethodSettings) -> BigUint {
    totals(puzzle, settings).exact().unwrap().cycles.clone().unwrap()
}

#[test]
fn counts_are_exact_past_every_width_of_integer() {
    for (outgrown_bits, cliques, size) in
        [(32, 10, 6), (64, 25, 6), (128, 25, 8), (256, 25, 10), (512, 21, 13)]
    {
        let (puzzle, expected) = ring_of_cliques(cliques, size);
        assert!(expected.bits() > outgrown_bits);
        // Searching for an order would take longer than the count. This one opens a clique at a time.
        let orders = vec![(1..puzzle.cell_count() as u16).chain([0]).collect()];
        let settings = MethodSettings::Frontier(FrontierSettings { engine: 1, unit_bytes: 1 << 30, orders });
        assert_eq!(cycles(&puzzle, settings), expected, "{cliques} cliques of {size}");
    }
}

/// A 3×n board has 2^(n/2 - 1) wazir cycles, and a 2×n board 2^(n - 1) king cycles.
#[test]
fn wide_counts_are_exact_on_boards_with_symmetries() {
    for (puzzle, power) in [(rectangle(3, 84, "wazir", true), 41), (rectangle(2, 128, "king", true), 127)] {
        assert_eq!(cycles(&puzzle, settings(&puzzle, 1 << 30)), BigUint::from(1u128 << power), "{puzzle}");
    }
}

#[test]
fn threads_change_neither_orders_nor_outcomes() {
    let puzzle = rectangle(7, 7, "3,0+2,2", false);
    let crew = Crew::new(NonZeroUsize::new(3).unwrap(), GO_ON);
    let settings = settings(&puzzle, 1 << 30);
    assert_eq!(MethodSettings::Frontier(frontier_settings(&puzzle, 1, 1 << 30, crew).unwrap().0), settings);
    let method = prepare(&Job::new(puzzle, settings)).unwrap();
    let unit = &method.roots()[0];
    assert_eq!(method.run_together(unit, crew).unwrap(), method.run(unit, GO_ON).unwrap());
}

#[test]
fn the_tiling_check_fails_on_a_dropped_or_doubled_slice() {
    let puzzle = rectangle(5, 6, "3,0+2,2", false);
    let job = Job::new(puzzle.clone(), settings(&puzzle, 8000));
    assert!(check_every_unit_is_needed(&job) > 10);
}

#[test]
fn an_impossible_slice_of_a_huge_board_is_counted_without_a_sweep() {
    let puzzle = rectangle(9, 9, "3,0+2,2", true);
    let settings = settings(&puzzle, 1 << 20);
    let MethodSettings::Frontier(frontier) = &settings else { panic!() };
    let vertex = puzzle.neighbours(frontier.orders[0][0].into())[0] as u16;
    let two_edges_to_one_cell = Slice::whole(0).part(Cut { vertex, swept: 1 }, 2);
    let finding = prepare(&Job::new(puzzle, settings))
        .unwrap()
        .run(&two_edges_to_one_cell.to_unit(), GO_ON)
        .unwrap()
        .finding;
    assert_eq!((Cut::of(&finding), finding.count, finding.work), (Some(None), BigUint::ZERO, 0));
}

#[test]
fn a_forecast_is_extrapolated_only_if_the_sweep_must_be_cut() {
    let (puzzle, crew) = (rectangle(5, 6, "3,0+2,2", false), Crew::alone(GO_ON));
    let forecast = |unit_bytes: u64, time: Duration| {
        let (settings, _) = frontier_settings(&puzzle, 1, unit_bytes, crew).unwrap();
        forecast_sweep(&puzzle, &settings, time, crew).unwrap()
    };
    let whole = forecast(1 << 30, Duration::from_secs(60));
    assert_eq!((whole.is_extrapolated, whole.probes), (false, 1));
    let cut = forecast(8000, Duration::from_millis(100));
    assert!(cut.is_extrapolated && cut.units > whole.units, "{cut:?}");
    assert!(whole.core_seconds > 0.0 && cut.core_seconds > 0.0, "{whole:?} {cut:?}");
}

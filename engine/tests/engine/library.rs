//! The library's front door: one call for each question, with the command's choices and checks.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use leapcount_engine::{Clue, Error, Grid, Options, Progress, Puzzle, UnsupportedKind, count};

fn square(side: usize) -> Puzzle {
    Puzzle::rectangle(side, side).unwrap()
}

/// No sweep takes a clue in mid-path.
fn with_middle_clue(puzzle: Puzzle) -> Puzzle {
    puzzle.with_clues(vec![Clue { number: 13, cell: 12 }]).unwrap()
}

#[test]
fn a_count_takes_the_engine_that_suits_its_puzzle() {
    let swept = count(&square(7)).unwrap();
    assert_eq!((swept.solutions().to_string().as_str(), swept.method()), ("8642871600", "frontier"));
    assert_eq!((swept.up_to_symmetry().to_string().as_str(), swept.cycles()), ("1080358950", None));

    let clued = with_middle_clue(square(5));
    let expected = leapcount_engine::naive::totals(&clued).solutions;
    for options in [Options::new(), Options::new().method("frontier")] {
        let searched = options.count(&clued).unwrap();
        assert_eq!((searched.solutions(), searched.method()), (&expected, "dfs"));
    }

    let tours = count(&Puzzle::closed(Grid::rectangle(6, 6, "knight".parse().unwrap()).unwrap())).unwrap();
    assert_eq!(
        [tours.cycles().unwrap().to_string(), tours.canonical().unwrap().to_string()],
        ["9862", "1245"]
    );
}

#[test]
fn counts_by_start_are_checked_against_the_whole() {
    let (options, puzzle) = (Options::new(), square(5));
    let starts = options.count_by_start(&puzzle, &count(&puzzle).unwrap()).unwrap();
    assert_eq!([starts[0].to_string(), starts[12].to_string()], ["552", "352"]);
    let other = count(&Puzzle::rectangle(4, 5).unwrap()).unwrap();
    assert!(matches!(options.count_by_start(&puzzle, &other), Err(Error::FailedCheck(_))));
}

#[test]
fn errors_have_a_kind_and_name_no_flag() {
    let (options, small) = (Options::new, square(5));
    let refusals = [
        (options().count(&square(17)).err(), UnsupportedKind::TooLargeToCount),
        (options().bound(&square(17)).err(), UnsupportedKind::TooLargeToCount),
        (options().estimate(&square(101)).err(), UnsupportedKind::Puzzle),
        (
            options().setting("sampler", "beliefs").estimate(&with_middle_clue(square(5))).err(),
            UnsupportedKind::Puzzle,
        ),
        (options().method("estimate").count(&small).err(), UnsupportedKind::Setting),
        (options().method("guess").jobs(&small).err(), UnsupportedKind::Setting),
        (options().memory(1000).count(&small).err(), UnsupportedKind::Setting),
        (options().setting("unit-memory", 256).count(&small).err(), UnsupportedKind::Setting),
        (options().setting("unit-node", 1000).count(&small).err(), UnsupportedKind::Setting),
        (options().samples(0).estimate(&small).err(), UnsupportedKind::Setting),
        (options().precision(f64::NAN).estimate(&small).err(), UnsupportedKind::Setting),
        (options().setting("unit-samples", "1e11").estimate(&small).err(), UnsupportedKind::Setting),
    ];
    for (error, kind) in refusals {
        let text = format!("{error:?}");
        assert!(matches!(&error, Some(Error::Unsupported(refusal)) if refusal.kind() == kind), "{text}");
        assert!(!text.contains("--") && !text.contains('`'), "{text}");
    }
}

#[test]
fn a_long_count_is_refused_and_leaves_the_callers_flag_alone() {
    let cancel = AtomicBool::new(false);
    let options = Options::new().method("dfs").threads(1).setting("unit-nodes", 1 << 20).cancel_on(&cancel);
    let Err(Error::TooLong { seconds, .. }) = options.count(&square(10)) else {
        panic!("10x10 was not refused")
    };
    assert!(seconds.log10() > 15.0);
    assert_eq!(options.count(&square(5)).unwrap().solutions().to_string(), "12400");
}

#[test]
fn cancelling_ends_a_count_and_keeps_what_an_estimate_or_a_bound_has() {
    let (cancel, puzzle) = (AtomicBool::new(false), square(10));
    let cancel_once_begun = |progress: &Progress<'_>| {
        cancel.fetch_or(progress.units >= 12, Ordering::Relaxed);
    };
    let options =
        Options::new().time(Duration::MAX).threads(1).cancel_on(&cancel).on_progress(&cancel_once_begun);

    let estimate = options.estimate(&puzzle).unwrap();
    assert!(estimate.was_cancelled() && estimate.samples() > 0);
    cancel.store(false, Ordering::Relaxed);
    let bound = options.bound(&puzzle).unwrap();
    assert!(bound.was_cancelled() && !bound.is_exact() && bound.at_least().bits() > 50);
    assert_eq!(options.clone().allow_long_counts(true).count(&puzzle), Err(Error::Cancelled));
    assert_eq!(options.clone().method("frontier").jobs(&puzzle), Err(Error::Cancelled));
}

#[test]
fn an_estimate_depends_on_its_seed_and_not_on_its_threads() {
    let reports = AtomicU64::new(0);
    let count_reports = |_: &Progress<'_>| {
        reports.fetch_add(1, Ordering::Relaxed);
    };
    let options = Options::new().samples(40_000).setting("unit-samples", 4000).on_progress(&count_reports);
    let estimate = |seed, threads| options.clone().seed(seed).threads(threads).estimate(&square(6)).unwrap();
    let (first, again, other) = (estimate(1, 1), estimate(1, 3), estimate(2, 1));
    assert!(first == again && first.solutions() != other.solutions());
    assert_eq!((first.samples(), first.was_cancelled(), reports.into_inner()), (40_000, false, 30));
    let deviation = first.solutions().unwrap().to_f64() / 8_250_272.0 - 1.0;
    assert!(deviation.abs() < 4.0 * first.relative_error().unwrap());
}

#[test]
#[should_panic(expected = "the caller's own")]
fn a_panic_in_the_callers_observer_reaches_the_caller() {
    let _never_returned = Options::new()
        .threads(2)
        .method("dfs")
        .on_progress(&|_| panic!("the caller's own"))
        .count(&square(5));
}

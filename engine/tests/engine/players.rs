use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;
use leapcount_engine::game::*;
use leapcount_engine::{Answer, Ending, Limit, for_each_solution, naive, obstacle, solve};
use leapcount_shared::formats::Mark;
use leapcount_shared::{Clue, Path, Puzzle};

use crate::puzzles::{GO_ON, random_puzzle, rectangle};

fn limit() -> Limit<'static> {
    Limit::new(Duration::from_secs(600), GO_ON)
}

fn all_solutions(puzzle: &Puzzle) -> Vec<Path> {
    let mut found = Vec::new();
    let ending = for_each_solution(puzzle, 3, limit(), |path| {
        found.push(path);
        ControlFlow::Continue(())
    });
    assert_eq!(ending, Ok(Ending::Exhausted));
    found.sort();
    found
}

fn solved(puzzle: &Puzzle, seed: u64) -> Path {
    let Ok(Answer::Solved(path)) = solve(puzzle, seed, limit()) else { panic!("{puzzle} is not solved") };
    assert_eq!(puzzle.check_solution(&path), Ok(()));
    path
}

fn marks(path: &[u32]) -> Vec<Mark> {
    path.iter().zip(1..).map(|(&cell, number)| Mark { number, cell: Ok(cell) }).collect()
}

/// Every game that has no move left.
fn ended_games(rules: &Rules<'_>, path: Path) -> Vec<Path> {
    let longer =
        rules.moves(&path).into_iter().flat_map(|cell| ended_games(rules, [&path[..], &[cell]].concat()));
    Some(longer.collect::<Vec<_>>()).filter(|games| !games.is_empty()).unwrap_or(vec![path])
}

#[test]
fn the_solver_lists_what_the_naive_counter_lists() {
    let mut rng = Rng::with_seed(70);
    for _ in 0..1500 {
        let puzzle = random_puzzle(&mut rng);
        let mut expected = naive::solutions(&puzzle);
        expected.sort();
        assert_eq!(all_solutions(&puzzle), expected, "{puzzle:?}");
        assert!(obstacle(&puzzle).is_none() || expected.is_empty());
    }
    assert_eq!(all_solutions(&rectangle(5, 5, "3,0+2,2", false)).len(), 12400);
}

#[test]
fn scattered_clues_keep_every_solution_that_they_should() {
    let mut rng = Rng::with_seed(71);
    for closed in [false, true] {
        let bare = rectangle(5, 5, "3,0+2,2", closed);
        let all = all_solutions(&bare);
        let mut solvable = 0;
        for _ in 0..200 {
            let mut clue = |_| {
                let position = rng.usize(..25);
                Clue { number: position as u32 + 1, cell: all[rng.usize(..3) * 7][position] }
            };
            let Ok(puzzle) = bare.with_clues((0..3).map(&mut clue).collect()) else { continue };
            let expected: Vec<Path> =
                all.iter().filter(|path| puzzle.check_solution(path).is_ok()).cloned().collect();
            assert_eq!(all_solutions(&puzzle), expected);
            solvable += usize::from(!expected.is_empty());
        }
        assert!(solvable > 20, "only {solvable} sets of clues were taken and have solutions");
    }
}

#[test]
fn large_boards_are_solved_and_seeds_vary_the_answer() {
    for (moves, closed) in [("3,0+2,2", false), ("3,0+2,2", true), ("knight", true), ("wazir", false)] {
        solved(&rectangle(60, 61, moves, closed), 1);
    }
    assert_eq!((0..20).map(|seed| solved(&Puzzle::default(), seed / 2)).collect::<BTreeSet<_>>().len(), 10);
    for side in [12, 19] {
        let bare = rectangle(side, side, "3,0+2,2", false);
        let clues = solved(&bare, 1)
            .into_iter()
            .zip(1..)
            .filter(|(_, number)| number % 2 == 0)
            .map(|(cell, number)| Clue { number, cell });
        solved(&bare.with_clues(clues.collect()).unwrap(), 1);
    }
}

#[test]
fn worst_longest_prospects_and_advice_agree_with_every_game_played_out() {
    let mut rng = Rng::with_seed(72);
    for _ in 0..500 {
        let puzzle = random_puzzle(&mut rng);
        let (games, solutions) = (ended_games(&Rules::of(&puzzle), Vec::new()), naive::solutions(&puzzle));
        let lost = || games.iter().filter(|game| puzzle.check_solution(game).is_err());
        match worst_game(&puzzle, limit()) {
            Worst::Lost(path) => {
                assert!(games.contains(&path) && Some(path.len()) == lost().map(Vec::len).min(), "{puzzle:?}")
            }
            other => assert_eq!((other, lost().count()), (Worst::NoneIsLost, 0), "{puzzle:?}"),
        }
        if solutions.is_empty() {
            let Longest { path, is_proven } = longest_game(&puzzle, 1, limit());
            assert!(
                is_proven && games.contains(&path) && Some(path.len()) == lost().map(Vec::len).max(),
                "{puzzle:?}"
            );
        }
        let game = rng.choice(&games).unwrap();
        let ways =
            |start: &[u32]| solutions.iter().filter(|solution| solution.starts_with(start)).count() as u64;
        let verdict = if ways(game) > 0 { Verdict::Solved } else { Verdict::Stuck };
        assert_eq!(check(&puzzle, &marks(game)).verdict, verdict, "{puzzle:?} {game:?}");
        let last = (0..=game.len())
            .rfind(|&length| ways(&game[..length]) > 0)
            .map_or(LastChance::Never, LastChance::At);
        let expected = if ways(game) > 0 { Prospect::Winnable(game.clone()) } else { Prospect::Lost(last) };
        assert_eq!(prospect(&puzzle, game, limit()), Ok(expected));
        let start = &game[..rng.usize(..game.len())];
        assert_eq!(check(&puzzle, &marks(start)).verdict, Verdict::Unfinished);
        let advice = advise(&puzzle, start, limit()).unwrap();
        let advised: BTreeSet<_> = advice.iter().map(|advice| advice.cell).collect();
        assert_eq!(advised, Rules::of(&puzzle).moves(start).into_iter().collect(), "{puzzle:?}");
        for MoveAdvice { cell, remaining } in advice {
            let ways = ways(&[start, &[cell]].concat());
            match remaining.unwrap() {
                Remaining::Exact(count) => assert_eq!(count, ways),
                Remaining::AtLeast(count) => assert!(count <= ways),
                Remaining::Estimate(about) => {
                    assert!((about.to_f64() / ways as f64 - 1.0).abs() < 0.3, "{puzzle:?}")
                }
            }
        }
    }
}

#[test]
fn the_estimates_of_a_positions_moves_add_up_to_its_own() {
    for closed in [false, true] {
        let puzzle = rectangle(10, 10, "3,0+2,2", closed);
        let (path, estimate) = (solved(&puzzle, 5), |advice: &MoveAdvice| {
            if let Some(Remaining::Estimate(about)) = advice.remaining { about.to_f64() } else { 0.0 }
        });
        for length in [0, 1, 30] {
            let own = advise(&puzzle, &path[..length], limit())
                .unwrap()
                .iter()
                .find(|advice| advice.cell == path[length])
                .map(estimate);
            let next: f64 = advise(&puzzle, &path[..=length], limit()).unwrap().iter().map(estimate).sum();
            assert!((next / own.unwrap() - 1.0).abs() < 0.2, "{next} against {own:?}");
        }
    }
}

#[test]
fn any_one_slip_is_found_and_its_mend_is_named() {
    let (puzzle, mut rng) = (Puzzle::default(), Rng::with_seed(73));
    let path = solved(&puzzle, 1);
    for _ in 0..300 {
        let (a, b, mut typo) = (rng.usize(..100), rng.usize(..130), marks(&path));
        typo[a].number = b as u32 + 1;
        let told = |marks: &[Mark]| {
            check(&puzzle, marks).problems.into_iter().map(|problem| problem.text + "\n").collect::<String>()
        };
        let mend = format!(
            "{} is missing; it fits at {}, in place of {}",
            a + 1,
            puzzle.board().cell_name(path[a]),
            b + 1
        );
        assert!(
            a == b || a.abs_diff(b) <= 2 && !told(&typo).is_empty() || told(&typo).contains(&mend),
            "{}",
            told(&typo)
        );
        if b < 100 {
            typo[b].number = a as u32 + 1;
            assert!(
                check(&puzzle, &typo).verdict == Verdict::Solved || told(&typo).contains("swapping"),
                "{}",
                told(&typo)
            );
        }
    }
}

#[test]
fn a_made_puzzle_has_one_solution_and_no_clue_to_spare() {
    for (seed, bare) in (0..12).zip(
        [rectangle(6, 6, "3,0+2,2", false), rectangle(5, 5, "3,0+2,2", true), rectangle(3, 4, "king", false)]
            .iter()
            .cycle(),
    ) {
        let solution = solved(bare, seed);
        let Made { clues, is_minimal: true } = make_clues(bare, &solution, 0, seed, limit()).unwrap() else {
            panic!()
        };
        assert_eq!(all_solutions(&bare.with_clues(clues.clone()).unwrap()), [solution]);
        for spared in &clues {
            let fewer = clues.iter().copied().filter(|clue| clue != spared).collect();
            assert!(all_solutions(&bare.with_clues(fewer).unwrap()).len() > 1);
        }
    }
}

//! The solver, called in this process, since starting one takes longer than most answers.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use fastrand::Rng;
use leapcount_engine::game::{LastChance, Prospect, Rules, advise, make_clues, prospect};
use leapcount_engine::{Answer, Limit, solve};
use leapcount_shared::{Clue, Path, Puzzle};

use crate::measure::{Peers, line, median, seconds};
use crate::support::Place;

static NEVER: AtomicBool = AtomicBool::new(false);

fn limit(milliseconds: u64) -> Limit<'static> {
    Limit::new(Duration::from_millis(milliseconds), &NEVER)
}

fn solution(puzzle: &Puzzle, seed: u64) -> Path {
    let Ok(Answer::Solved(path)) = solve(puzzle, seed, limit(60_000)) else {
        panic!("{puzzle} is not solved")
    };
    path
}

fn spread(what: &str, times: Vec<f64>) {
    let slowest = times.iter().copied().fold(0.0, f64::max);
    line(
        &format!("{} {what}", times.len()),
        format!("median {:.3} ms, slowest {:.1} ms", 1e3 * median(times), 1e3 * slowest),
    );
}

/// Like a careful player: mostly the move with the fewest onward moves.
fn played_game(rules: &Rules<'_>, rng: &mut Rng) -> Path {
    let (mut path, care) = (vec![rng.u32(..100)], rng.f64().sqrt());
    loop {
        let mut moves = rules.moves(&path);
        rng.shuffle(&mut moves);
        if rng.f64() < care {
            moves.sort_by_key(|&cell| rules.moves(&[&path[..], &[cell]].concat()).len().wrapping_sub(1));
        }
        let Some(&cell) = moves.first() else { return path };
        path.push(cell);
    }
}

pub(crate) fn solver(_: &Peers) {
    let (board, mut rng) = (Puzzle::default(), Rng::with_seed(7));
    let time = |clues: Vec<Clue>| seconds(|| drop(solution(&board.with_clues(clues).unwrap(), 1)));
    let pairs = board.cells().flat_map(|start| {
        board.cells().filter(move |&end| end != start).map(move |end| [(1, start), (100, end)])
    });
    spread(
        "starts and ends of 10x10",
        pairs.map(|ends| time(ends.map(|(number, cell)| Clue { number, cell }).into())).collect(),
    );
    let scattered = |seed| {
        let clues = solution(&board, seed).into_iter().zip(1..).map(|(cell, number)| Clue { number, cell });
        time(rng.choose_multiple(clues, 20))
    };
    spread("grids with 20 scattered clues", (1000..1100).map(scattered).collect());
    let make = |seed| {
        seconds(|| {
            assert!(make_clues(&board, &solution(&board, seed), 0, seed, limit(600_000)).unwrap().is_minimal)
        })
    };
    spread("puzzles made", (0..5).map(make).collect());
    for size in ["100x100", "1000x1000"] {
        line(
            &format!("the command `solve {size}`"),
            format!(
                "{:.3} s",
                seconds(|| assert_eq!(Place::new().run(&format!("solve {size}")).code, Some(0)))
            ),
        );
    }

    let games: Vec<Path> = (0..1000).map(|_| played_game(&Rules::of(&board), &mut rng)).collect();
    let positions =
        games.iter().flat_map(|game| [game, &game[..rng.usize(1..game.len())]]).collect::<Vec<_>>();
    let mut unknown = 0;
    let judge = |position: &&[u32]| {
        seconds(|| {
            unknown += u32::from(matches!(
                prospect(&board, position, limit(10_000)),
                Ok(Prospect::Unknown | Prospect::Lost(LastChance::Unknown))
            ))
        })
    };
    spread("played positions checked", positions.iter().map(judge).collect());
    line("of those, unknown after 10 s", unknown.to_string());
    let (mut moves, mut unknown) = (0, 0);
    let open = positions
        .iter()
        .filter(|position| matches!(prospect(&board, position, limit(50)), Ok(Prospect::Winnable(_))));
    let ask = |position: &&[u32]| {
        seconds(|| {
            let advice = advise(&board, position, limit(250)).unwrap();
            (moves, unknown) = (
                moves + advice.len(),
                unknown + advice.iter().filter(|advice| advice.remaining.is_none()).count(),
            );
        })
    };
    spread("winnable positions advised on", [&[][..]].iter().chain(open.take(499)).map(ask).collect());
    line(&format!("of their {moves} moves, unknown"), unknown.to_string());
}

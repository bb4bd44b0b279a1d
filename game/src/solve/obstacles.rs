//! The simple reasons why a puzzle has no solution: dead ends, islands, unequal colours, and clues
//! that are too far apart.
//!
//! Each test is one pass over the moves, except that the last takes one for each gap between clues.
//! For example, a knight changes colour with every move, and 5x5 has 13 cells of one colour and 12
//! of the other. So no tour closes, and an open one must begin on one of the 13.

use std::collections::VecDeque;

use leapcount_methods::toolkit::colours;
use leapcount_puzzle::{Cell, Clue, Puzzle};

/// Says why the puzzle has no solution, if that is easy to see.
pub fn obstacle(puzzle: &Puzzle) -> Option<String> {
    match puzzle.cell_count() {
        ..3 if puzzle.is_closed() => Some("a closed tour needs at least 3 cells".into()),
        1 => None,
        _ => dead_ends(puzzle)
            .or_else(|| islands(puzzle))
            .or_else(|| imbalance(puzzle))
            .or_else(|| far_clues(puzzle)),
    }
}

/// The number of moves from `origin` to each cell, as far as `most`; `u32::MAX` beyond.
pub(crate) fn distances(puzzle: &Puzzle, origin: Cell, most: u32) -> Vec<u32> {
    let (mut distances, mut queue) = (vec![u32::MAX; puzzle.cell_count()], VecDeque::from([origin]));
    distances[origin as usize] = 0;
    while let Some(cell) = queue.pop_front().filter(|&cell| distances[cell as usize] < most) {
        for &next in puzzle.neighbours(cell) {
            if distances[next as usize] == u32::MAX {
                distances[next as usize] = distances[cell as usize] + 1;
                queue.push_back(next);
            }
        }
    }
    distances
}

fn dead_ends(puzzle: &Puzzle) -> Option<String> {
    let name = |cell| puzzle.board().cell_name(cell);
    let with_moves = |moves| puzzle.cells().filter(move |&cell| puzzle.neighbours(cell).len() == moves);
    if let Some(cell) = with_moves(0).next() {
        return Some(format!("no move leads to or from {}", name(cell)));
    }
    match with_moves(1).take(3).collect::<Vec<_>>()[..] {
        [cell, ..] if puzzle.is_closed() => {
            Some(format!("{} has only one move, and a closed tour needs two", name(cell)))
        }
        [a, b, c] => Some(format!(
            "{}, {} and {} have one move each, and a path has only two ends",
            name(a),
            name(b),
            name(c)
        )),
        _ => None,
    }
}

fn islands(puzzle: &Puzzle) -> Option<String> {
    let lost = distances(puzzle, 0, u32::MAX).iter().position(|&distance| distance == u32::MAX)?;
    let [first, lost] = [0, lost as Cell].map(|cell| puzzle.board().cell_name(cell));
    Some(format!("no moves lead from {first} to {lost}"))
}

fn imbalance(puzzle: &Puzzle) -> Option<String> {
    let colours = colours(puzzle)?;
    let dark = colours.iter().filter(|&&colour| colour).count();
    let light = colours.len() - dark;
    let sides = format!(
        "every move changes colour, as on a chessboard with {} and {} cells",
        dark.max(light),
        dark.min(light)
    );
    if dark.abs_diff(light) > usize::from(!puzzle.is_closed()) {
        return Some(format!("{sides}, so the colours cannot take turns"));
    }
    let colour_of_1 = |clue: &Clue| colours[clue.cell as usize] == (clue.number % 2 == 1);
    let needed = if dark == light { colour_of_1(puzzle.clues().first()?) } else { dark > light };
    let clue = puzzle.clues().iter().find(|clue| colour_of_1(clue) != needed)?;
    Some(format!(
        "{sides}, and {} at {} is on the wrong one",
        clue.number,
        puzzle.board().cell_name(clue.cell)
    ))
}

fn far_clues(puzzle: &Puzzle) -> Option<String> {
    let is_too_far = |&[a, b]: &[Clue; 2]| match b.number - a.number {
        1 => !puzzle.is_move(a.cell, b.cell),
        moves => distances(puzzle, a.cell, moves)[b.cell as usize] > moves,
    };
    let [a, b] = puzzle.clues().array_windows().copied().find(is_too_far)?;
    let [from, to] = [a, b].map(|clue| format!("{} at {}", clue.number, puzzle.board().cell_name(clue.cell)));
    Some(match b.number - a.number {
        1 => format!("{to} is not one move from {from}"),
        moves => format!("{to} is more than {moves} moves from {from}"),
    })
}

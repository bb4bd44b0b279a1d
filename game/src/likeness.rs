//! How one solution comes from another with the same id.

use leapcount_puzzle::{Board, Cell, Puzzle, Renumbering, Symmetries, Symmetry};

/// What was done to the earlier solution. If nothing was, the two are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Likeness {
    pub motion: Option<Motion>,
    pub is_reversed: bool,
    /// A closed tour can be numbered from any of its cells.
    pub is_begun_elsewhere: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Turned,
    Mirrored,
}

/// The plainest way from the earlier solution to the later. `None` if their boards differ, or no
/// symmetry leads there.
pub fn likeness(
    (earlier_puzzle, earlier): (&Puzzle, &[Cell]),
    (puzzle, later): (&Puzzle, &[Cell]),
) -> Option<Likeness> {
    if earlier_puzzle.board() != puzzle.board() {
        return None;
    }
    let group = Symmetries::of_board(puzzle);
    let leads_there = |member: &Symmetry| group.image(*member, earlier).eq(later.iter().copied());
    let members = group.members().iter().copied();
    let plainest = members.filter(leads_there).min_by_key(|member| (member.renumbering, member.motion))?;
    let Renumbering { reversed, shift } = plainest.renumbering;
    let plain_shift = if reversed { later.len() - 1 } else { 0 };
    Some(Likeness {
        motion: (plainest.motion > 0).then(|| motion(puzzle.board(), group.motion(plainest))),
        is_reversed: reversed,
        is_begun_elsewhere: shift as usize != plain_shift,
    })
}

/// A mirror reverses the sense in which three cells wind, and a turn keeps it.
fn motion(board: &Board, images: &[Cell]) -> Motion {
    let centres = board.centres();
    let moved: Vec<(f64, f64)> = images.iter().map(|&image| centres[image as usize]).collect();
    match is_clockwise(&centres) {
        Some(sense) if is_clockwise(&moved) == Some(sense) => Motion::Turned,
        _ => Motion::Mirrored,
    }
}

/// Of the first two points and the next that is off their line. `None` if all are on it.
fn is_clockwise(points: &[(f64, f64)]) -> Option<bool> {
    let &[(ax, ay), (bx, by), ..] = points else { return None };
    let mut areas = points.iter().map(|(x, y)| (bx - ax) * (y - ay) - (by - ay) * (x - ax));
    areas.find(|area| area.abs() > 1e-9).map(f64::is_sign_positive)
}

//! How one solution comes from another with the same id.

use leapcount_puzzle::{Board, Cell, Group, Puzzle, Renumbering};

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
    /// Any motion of a cylinder or a torus.
    Carried,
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
    let group = Group::of_board(puzzle);
    let leads_there = |member: &_| group.image_of_path(*member, earlier).eq(later.iter().copied());
    let members = group.members_beginning_at(*later.first()?, earlier).into_iter().filter(leads_there);
    let (index, Renumbering { reversed, shift }) =
        members.min_by_key(|&(motion, renumbering)| (renumbering, motion))?;
    let images: Vec<Cell> = puzzle.cells().map(|cell| group.image(index, cell)).collect();
    let plain_shift = if reversed { later.len() - 1 } else { 0 };
    Some(Likeness {
        motion: (index > 0).then(|| motion(puzzle.board(), &images)),
        is_reversed: reversed,
        is_begun_elsewhere: shift as usize != plain_shift,
    })
}

/// A mirror reverses the sense in which three cells wind, and a turn keeps it.
fn motion(board: &Board, images: &[Cell]) -> Motion {
    let centres = board.centres();
    let moved: Vec<(f64, f64)> = images.iter().map(|&image| centres[image as usize]).collect();
    match is_clockwise(&centres) {
        _ if board.wrap().is_some() => Motion::Carried,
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

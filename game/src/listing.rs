//! Lists solutions of a puzzle, or says why there is none.

use std::collections::HashSet;
use std::ops::ControlFlow;

use leapcount_methods::{Error, Receipt};
use leapcount_puzzle::{Group, Path, Puzzle};

pub use crate::listed::{Listed, Show};
use crate::play::longest_game;
use crate::solve::{Ending, Limit, Order, obstacle, visit_unobstructed};
use crate::uniform;

/// Which solutions to list.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    pub seed: u64,
    pub selection: Selection,
    /// If there is none, look for the longest game.
    pub or_longest: bool,
}

/// With `one_of_a_class`, a solution stands for its images under the symmetries that keep the clues.
#[derive(Clone, Copy, Debug)]
pub enum Selection {
    /// At least one, and all different.
    Some { most: u64, one_of_a_class: bool },
    /// A class is shown by its least member.
    All { one_of_a_class: bool },
    /// Independent draws. They are exact if the model gives a sweep at most `sweep_seconds` of one core.
    Uniform { draws: u64, sweep_seconds: f64 },
}

/// Gives `show` each solution as soon as it is found.
pub fn list_solutions(
    puzzle: &Puzzle,
    Wanted { seed, selection, or_longest }: Wanted,
    limit: Limit<'_>,
    show: Show<'_>,
) -> Result<Listed, Error> {
    let obstacle = obstacle(puzzle);
    let listed = match selection {
        _ if obstacle.is_some() => None,
        Selection::Some { most, one_of_a_class } => {
            let (group, mut classes) = (one_of_a_class.then(|| Group::of_puzzle(puzzle)), HashSet::new());
            let is_wanted = |path: &Path| {
                group
                    .as_ref()
                    .is_none_or(|group| classes.insert(Receipt::hash_sample(&group.least_image(path))))
            };
            search(puzzle, (Order::Varied, seed), most, limit, is_wanted, show)?
        }
        Selection::All { one_of_a_class } => {
            let group = one_of_a_class.then(|| Group::of_puzzle(puzzle));
            let is_wanted = |path: &Path| group.as_ref().is_none_or(|group| group.least_image(path) == *path);
            search(puzzle, (Order::Systematic, seed), u64::MAX, limit, is_wanted, show)?
        }
        Selection::Uniform { draws, sweep_seconds } => {
            uniform::draw(puzzle, draws, seed, sweep_seconds, limit, show)?
        }
    };
    Ok(listed.unwrap_or_else(|| Listed::Impossible {
        obstacle,
        longest: or_longest.then(|| longest_game(puzzle, seed, limit)),
    }))
}

/// `None` if there is no solution.
fn search(
    puzzle: &Puzzle,
    (order, seed): (Order, u64),
    most: u64,
    limit: Limit<'_>,
    mut is_wanted: impl FnMut(&Path) -> bool,
    show: Show<'_>,
) -> Result<Option<Listed>, Error> {
    let mut shown = 0;
    let ending = visit_unobstructed(puzzle, None, order, seed, limit, &mut |path| {
        if is_wanted(&path) {
            shown += 1;
            show(path)?;
        }
        if shown < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(match ending {
        Ending::Exhausted if shown == 0 => None,
        Ending::Exhausted => Some(Listed::Solved { shown, is_all: true }),
        Ending::Stopped => Some(Listed::Solved { shown, is_all: false }),
        Ending::OutOfTime => Some(Listed::OutOfTime { shown }),
    })
}

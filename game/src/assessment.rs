//! All that can be said of written games: how each stands, and which are the same solution.

use std::collections::HashMap;

use leapcount_formats::Mark;
use leapcount_puzzle::{Group, Path, Puzzle, SolutionId};

use crate::likeness::{Likeness, likeness};
use crate::play::{Checked, Prospect, Verdict, check, prospect};
use crate::solve::Limit;

/// A game that has been checked, and searched if it is not over.
#[derive(Clone, Debug)]
pub struct Assessment {
    pub puzzle: Puzzle,
    pub checked: Checked,
    /// For an unfinished or stuck game.
    pub prospect: Option<Prospect>,
    /// A solution's id and canonical form.
    pub canonical: Option<(SolutionId, Path)>,
}

/// The prospect of a puzzle that the solver cannot take is unknown.
pub fn assess(puzzle: Puzzle, marks: &[Mark], limit: Limit<'_>) -> Assessment {
    let checked = check(&puzzle, marks);
    let path = &checked.path;
    let prospect = matches!(checked.verdict, Verdict::Unfinished | Verdict::Stuck)
        .then(|| prospect(&puzzle, path, limit).unwrap_or(Prospect::Unknown));
    let canonical = (checked.verdict == Verdict::Solved)
        .then(|| (puzzle.solution_id(path), Group::of_board(&puzzle).least_image(path)));
    Assessment { puzzle, checked, prospect, canonical }
}

/// An earlier game that is the same solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Twin {
    pub index: usize,
    /// `None` if it is on another board.
    pub likeness: Option<Likeness>,
}

/// For each game, the first with the same id, unless that is itself.
pub fn twins(games: &[Assessment]) -> Vec<Option<Twin>> {
    let mut first_with_id = HashMap::new();
    let twin = |(index, game): (usize, &Assessment)| {
        let (id, _) = game.canonical.as_ref()?;
        let first = *first_with_id.entry(*id).or_insert(index);
        let earlier = &games[first];
        (first < index).then(|| Twin {
            index: first,
            likeness: likeness((&earlier.puzzle, &earlier.checked.path), (&game.puzzle, &game.checked.path)),
        })
    };
    games.iter().enumerate().map(twin).collect()
}

//! Lists some solutions of a puzzle, or says why there is none.

use std::collections::HashSet;
use std::ops::ControlFlow;

use leapcount_methods::Unsupported;
use leapcount_puzzle::{Path, Puzzle};

use crate::play::{Longest, longest_game};
use crate::solve::{Ending, Limit, obstacle, visit_unobstructed};

/// Which solutions to list.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    pub seed: u64,
    /// At least 1.
    pub most: u64,
    /// Leave out the mirrored, turned and reversed images of earlier ones.
    pub canonical_only: bool,
    /// If there is none, look for the longest game.
    pub or_longest: bool,
}

/// How a list ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Listed {
    Solved {
        shown: u64,
        is_all: bool,
    },
    OutOfTime {
        shown: u64,
    },
    /// With no obstacle, a complete search is the proof.
    Impossible {
        obstacle: Option<String>,
        longest: Option<Longest>,
    },
}

/// Gives `show` each solution as soon as it is found.
pub fn list_solutions(
    puzzle: &Puzzle,
    wanted: Wanted,
    limit: Limit<'_>,
    mut show: impl FnMut(Path) -> ControlFlow<()>,
) -> Result<Listed, Unsupported> {
    let impossible = |obstacle| Listed::Impossible {
        obstacle,
        longest: wanted.or_longest.then(|| longest_game(puzzle, wanted.seed, limit)),
    };
    if let Some(obstacle) = obstacle(puzzle) {
        return Ok(impossible(Some(obstacle)));
    }
    let (mut ids, mut shown) = (HashSet::new(), 0);
    let ending = visit_unobstructed(puzzle, None, wanted.seed, limit, &mut |path| {
        if !wanted.canonical_only || ids.insert(puzzle.solution_id(&path)) {
            shown += 1;
            show(path)?;
        }
        if shown < wanted.most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(match ending {
        Ending::Exhausted if shown == 0 => impossible(None),
        Ending::Exhausted => Listed::Solved { shown, is_all: true },
        Ending::Stopped => Listed::Solved { shown, is_all: false },
        Ending::OutOfTime => Listed::OutOfTime { shown },
    })
}

//! Puzzles whose solutions can be told from their sets of moves alone.

use leapcount_puzzle::{Cell, Puzzle};

/// A set of moves says nothing of numbers, so the only clues can be a path's two ends, or one
/// number of a closed tour.
#[derive(Clone, Copy, Debug)]
pub(crate) enum EndClues {
    /// One loop, which can be numbered in this many ways.
    Loop { numberings: u32 },
    /// A closed tour with both ends given is a path, which is possible if they are a move apart.
    Path { start: Option<Cell>, end: Option<Cell>, is_possible: bool },
}

impl EndClues {
    pub(crate) fn of(puzzle: &Puzzle) -> Option<Self> {
        let (length, clues) = (puzzle.cell_count(), puzzle.clues());
        let [start, end] = [0, length - 1]
            .map(|position| clues.iter().find(|clue| clue.position() == position).map(|clue| clue.cell));
        match clues.len() {
            _ if length < 3 => None,
            0 if puzzle.is_closed() => Some(Self::Loop { numberings: 2 * length as u32 }),
            1 if puzzle.is_closed() => Some(Self::Loop { numberings: 2 }),
            count if count == start.iter().chain(&end).count() => {
                let is_possible = !puzzle.is_closed()
                    || start.zip(end).is_some_and(|(start, end)| puzzle.is_move(start, end));
                Some(Self::Path { start, end, is_possible })
            }
            _ => None,
        }
    }
}

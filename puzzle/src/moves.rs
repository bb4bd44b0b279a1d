//! The leaps that lead from one number to the next.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::PuzzleError;
use crate::error::PuzzleErrorKind::{BadMove, TooManyLeaps};

const MAX_LEAPS: usize = 16;
const NAMED: [(&str, &[(u16, u16)]); 17] = [
    ("knight", &[(2, 1)]),
    ("king", &[(1, 1), (1, 0)]),
    ("wazir", &[(1, 0)]),
    ("ferz", &[(1, 1)]),
    ("dabbaba", &[(2, 0)]),
    ("alfil", &[(2, 2)]),
    ("threeleaper", &[(3, 0)]),
    ("camel", &[(3, 1)]),
    ("zebra", &[(3, 2)]),
    ("tripper", &[(3, 3)]),
    ("fourleaper", &[(4, 0)]),
    ("giraffe", &[(4, 1)]),
    ("stag", &[(4, 2)]),
    ("antelope", &[(4, 3)]),
    ("flamingo", &[(6, 1)]),
    ("gnu", &[(3, 1), (2, 1)]),
    ("fiveleaper", &[(5, 0), (4, 3)]),
];
/// Only the first few names are shown. Programs rely on the others being shown as their leaps.
const SHOWN_NAMES: usize = 3;

/// A set of leaps, parsed from text such as `3,0+2,2`, `knight` or `camel+wazir`. Each leap stands
/// for all its mirrors and rotations. The default is `3,0+2,2`:
///
/// ```text
/// . . . x . . .
/// . x . . . x .
/// . . . . . . .
/// x . . 1 . . x
/// . . . . . . .
/// . x . . . x .
/// . . . x . . .
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Moves {
    /// (long side, short side), in decreasing order.
    leaps: Vec<(u16, u16)>,
}

impl Moves {
    /// Every distinct (row, column) offset, in reading order.
    pub fn offsets(&self) -> Vec<(i32, i32)> {
        let mut offsets = Vec::new();
        for &(long, short) in &self.leaps {
            let (long, short) = (i32::from(long), i32::from(short));
            for (down, right) in [(long, short), (short, long)] {
                offsets.extend([(down, right), (down, -right), (-down, right), (-down, -right)]);
            }
        }
        offsets.sort_unstable();
        offsets.dedup();
        offsets
    }
}

impl Default for Moves {
    fn default() -> Self {
        Self { leaps: vec![(3, 0), (2, 2)] }
    }
}

impl FromStr for Moves {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Self, PuzzleError> {
        let mut leaps = Vec::new();
        for part in text.split('+').map(str::trim) {
            match NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(part)) {
                Some((_, named)) => leaps.extend_from_slice(named),
                None => leaps.push(parse_leap(part)?),
            }
        }
        leaps.sort_unstable_by(|a, b| b.cmp(a));
        leaps.dedup();
        if leaps.len() > MAX_LEAPS {
            return Err(PuzzleError::new(
                TooManyLeaps,
                format!(
                    "{} leaps are too many; give at most {MAX_LEAPS}, or describe the board as a graph",
                    leaps.len()
                ),
            ));
        }
        Ok(Self { leaps })
    }
}

fn parse_leap(text: &str) -> Result<(u16, u16), PuzzleError> {
    let side = |side: &str| side.trim().parse::<i16>().ok().map(i16::unsigned_abs);
    match text.split_once(',').and_then(|(a, b)| side(a).zip(side(b))) {
        Some((0, 0)) => Err(PuzzleError::new(BadMove, "the move 0,0 goes nowhere; leave it out")),
        Some((a, b)) => Ok((a.max(b), a.min(b))),
        None => Err(PuzzleError::new(
            BadMove,
            format!(
                "{text:?} is not a move; write pairs such as 3,0+2,2, or one of {}",
                NAMED.map(|(name, _)| name).join(", ")
            ),
        )),
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match NAMED[..SHOWN_NAMES].iter().find(|(_, leaps)| *leaps == self.leaps) {
            Some((name, _)) => out.write_str(name),
            None => out.write_str(&String::from(self.clone())),
        }
    }
}

impl From<Moves> for String {
    fn from(moves: Moves) -> Self {
        let pairs: Vec<String> = moves.leaps.iter().map(|(long, short)| format!("{long},{short}")).collect();
        pairs.join("+")
    }
}

impl TryFrom<String> for Moves {
    type Error = PuzzleError;

    fn try_from(text: String) -> Result<Self, PuzzleError> {
        text.parse()
    }
}

//! Decides which of a grid's places without a number are holes, as in Hidato, and which are empty cells.
//!
//! ```text
//! _ _ 5 .     Places are left without a number in two ways, so one of them means a hole.
//! 1 _ _ _     A puzzle gives its last number, and 14 is the number of cells just if
//! _ 12 _ 8    the two dots are holes.
//! . 14 _ _
//! ```
//!
//! Where the last number decides nothing, a sign that people use for holes does, beside one that they do not.

use std::collections::BTreeMap;

use crate::read::entry::{Entry, NEGATIVE};

const HOLE_SIGNS: [char; 5] = ['#', '*', '■', 'x', NEGATIVE];
const BLANK: char = ' ';

/// Two ways are used, and nothing shows which is a hole.
pub(super) struct Ambiguous;

/// How a place is left without a number.
pub(super) fn way_of(entry: &Entry) -> Option<char> {
    match entry {
        Entry::Sign(sign) => Some(*sign),
        Entry::Blank => Some(BLANK),
        Entry::Number(0) => Some('0'),
        _ => None,
    }
}

/// The way that marks holes among all the entries of a board, if one does.
pub(super) fn way_of_holes<'a>(entries: impl Iterator<Item = &'a Entry>) -> Result<Option<char>, Ambiguous> {
    let (mut uses, mut places, mut highest) = (BTreeMap::<char, usize>::new(), 0, 0);
    for entry in entries {
        way_of(entry).into_iter().for_each(|way| *uses.entry(way).or_default() += 1);
        (places, highest) = (places + 1, highest.max(entry.number().unwrap_or(0) as usize));
    }
    // A lone 0 may be the first number.
    uses.retain(|&way, &mut count| way != '0' || count > 1);
    if uses.len() < 2 || highest == places {
        return Ok(None);
    }
    let ways_that = |holds: &dyn Fn(char, usize) -> bool| -> Vec<char> {
        uses.iter().filter(|&(&way, &count)| holds(way, count)).map(|(&way, _)| way).collect()
    };
    let by_sign = ways_that(&|way, _| HOLE_SIGNS.contains(&way));
    let by_last_number = ways_that(&|_, count| places - count == highest);
    match (&by_sign[..], &by_last_number[..]) {
        (&[way], others)
            if others.contains(&way)
                || others.is_empty() && uses.len() == 2 && places - uses[&way] > highest =>
        {
            Ok(Some(way))
        }
        ([], &[way]) => Ok(Some(way)),
        _ => Err(Ambiguous),
    }
}

/// For a board that is taken to have no holes. A finished Hidato looks just like an unfinished game.
pub(super) fn doubt<'a>(entries: impl Iterator<Item = &'a Entry>) -> Option<String> {
    let sign = entries.filter_map(way_of).find(|way| *way != NEGATIVE && HOLE_SIGNS.contains(way))?;
    Some(format!("took each {sign:?} for an empty cell; if it marks holes, give the board's shape or clues"))
}

pub(super) fn note(way: char, holes: usize) -> String {
    let sign = match way {
        BLANK => "blank".into(),
        NEGATIVE => "negative number".into(),
        _ => format!("{way:?}"),
    };
    format!("took each {sign} for a hole, {holes} in all")
}

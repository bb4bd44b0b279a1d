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

use std::collections::{BTreeMap, BTreeSet};

use crate::read::entry::{Entry, NEGATIVE};

const HOLE_SIGNS: [char; 5] = ['#', '*', '■', 'x', NEGATIVE];
const BLANK: char = ' ';

/// Two ways are used, and nothing shows which is a hole.
pub(super) struct Ambiguous;

/// How a place is left without a number: a sign, and whether it is repeated.
type Way = (char, bool);

pub(super) fn way_of(entry: &Entry) -> Option<Way> {
    match *entry {
        Entry::Sign(sign, is_repeated) => Some((sign, is_repeated)),
        Entry::Blank => Some((BLANK, false)),
        Entry::Number(0) => Some(('0', false)),
        _ => None,
    }
}

/// The way that marks holes among all the entries of a board, if one does.
pub(super) fn way_of_holes<'a>(entries: impl Iterator<Item = &'a Entry>) -> Result<Option<Way>, Ambiguous> {
    let (mut uses, mut places, mut highest) = (BTreeMap::<Way, usize>::new(), 0, 0);
    for entry in entries {
        way_of(entry).into_iter().for_each(|way| *uses.entry(way).or_default() += 1);
        (places, highest) = (places + 1, highest.max(entry.number().unwrap_or(0) as usize));
    }
    // A lone 0 may be the first number.
    uses.retain(|&(sign, _), &mut count| sign != '0' || count > 1);
    if uses.len() < 2 || highest == places {
        return Ok(None);
    }
    let ways_that = |holds: &dyn Fn(Way, usize) -> bool| -> Vec<Way> {
        uses.iter().filter(|&(&way, &count)| holds(way, count)).map(|(&way, _)| way).collect()
    };
    let signs = uses.keys().map(|(sign, _)| sign).collect::<BTreeSet<_>>().len();
    let by_sign = ways_that(&|(sign, _), _| signs > 1 && HOLE_SIGNS.contains(&sign));
    let by_last_number = ways_that(&|_, count| places - count == highest);
    match (&by_sign[..], &by_last_number[..]) {
        (&[way], others)
            if others.contains(&way) || others.is_empty() && signs == 2 && places - uses[&way] > highest =>
        {
            Ok(Some(way))
        }
        ([], &[way]) => Ok(Some(way)),
        // People repeat a sign to keep their columns straight.
        ([], []) if signs == 1 => Ok(None),
        _ => Err(Ambiguous),
    }
}

/// For a board that is taken to have no holes. A finished Hidato looks just like an unfinished game.
/// With `has_steps`, a move may go to the next cell, as in Hidato and Numbrix, which give their last number.
pub(super) fn doubt(entries: &[&Entry], has_steps: bool) -> Option<String> {
    let mut signs = entries.iter().filter_map(|entry| Some(way_of(entry)?.0));
    if let Some(sign) = signs.find(|sign| *sign != NEGATIVE && HOLE_SIGNS.contains(sign)) {
        let remedy = "if it marks holes, give the board's shape or clues";
        return Some(format!("took each {sign:?} for an empty cell; {remedy}"));
    }
    let numbers = || entries.iter().filter_map(|entry| entry.number()).filter(|&number| number > 0);
    let (highest, cells) = (numbers().max()? as usize, entries.len());
    (has_steps && numbers().count() < highest && highest < cells).then(|| {
        format!("the highest number is {highest}, of {cells} cells; if some are holes, write # for each")
    })
}

pub(super) fn note((sign, is_repeated): Way, holes: usize) -> String {
    let sign = match sign {
        BLANK => "blank".into(),
        NEGATIVE => "negative number".into(),
        _ if is_repeated => format!("'{sign}{sign}'"),
        _ => format!("{sign:?}"),
    };
    format!("took each {sign} for a hole, {holes} in all")
}

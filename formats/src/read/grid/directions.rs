//! Games written as a start and directions: `start 2,4` and then `W, S, SE`, or words, or arrows.

use leapcount_puzzle::Grid;

use super::filling::{Expected, Filling, Place};
use super::lists::listed;
use crate::error::FormatError;
use crate::read::limits::MOST_ENTRIES_IN_ALL;
use crate::read::notes::{shown, skipped};

type Direction = (i64, i64);

const VERTICAL: [(i64, [&str; 4]); 2] = [(-1, ["north", "up", "n", "u"]), (1, ["south", "down", "s", "d"])];
const HORIZONTAL: [(i64, [&str; 4]); 2] =
    [(-1, ["west", "left", "w", "l"]), (1, ["east", "right", "e", "r"])];
const ARROWS: [char; 9] = ['↖', '↑', '↗', '←', ' ', '→', '↙', '↓', '↘'];

fn direction(word: &str) -> Option<Direction> {
    if let Some(index) =
        word.parse().ok().and_then(|arrow: char| ARROWS.iter().position(|&known| known == arrow))
    {
        return Some((index as i64 / 3 - 1, index as i64 % 3 - 1));
    }
    let word = word
        .get(..)
        .filter(|word| word.len() < 16)?
        .to_ascii_lowercase()
        .replace(['-', '_', ' ', '"', '\'', '.'], "");
    let take = |text: &'_ str, names: &[(i64, [&str; 4]); 2]| {
        let found = names.iter().find_map(|(sign, words)| {
            Some((*sign, words.iter().find(|name| text.starts_with(**name))?.len()))
        });
        found.unwrap_or((0, 0))
    };
    let (down, first) = take(&word, &VERTICAL);
    let (right, second) = take(&word[first..], &HORIZONTAL);
    (first + second == word.len() && !word.is_empty()).then_some((down, right))
}

/// With commas between them, a direction may be two words.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let items = line.split([',', ';', ':', '(', ')', '[', ']', '\t', '=']).map(str::trim);
    let has_commas = line.contains([',', ';']);
    items.flat_map(move |item| {
        let is_one = has_commas && item.len() > 5 && direction(item).is_some();
        item.split(move |mark: char| !is_one && mark == ' ').filter(|word| !["", "->"].contains(word))
    })
}

struct Route {
    line: usize,
    start: Option<Place>,
    directions: Vec<Direction>,
}

/// `None` unless directions are most of the text.
pub(super) fn routes(text: &str, expected: &Expected) -> Option<Result<Vec<Filling>, FormatError>> {
    let beginning = &text[..text.floor_char_boundary(20_000)];
    let are_directions: Vec<bool> =
        beginning.lines().flat_map(words).take(400).map(|word| direction(word).is_some()).collect();
    let directions = are_directions.iter().filter(|&&is_direction| is_direction).count();
    let has_start = text.trim_start().get(..5).is_some_and(|word| word.eq_ignore_ascii_case("start"));
    let others = (are_directions.len() - directions).saturating_sub(if has_start { 3 } else { 0 });
    (directions > others).then(|| {
        let (routes, prose) = read(text)?;
        let mut fillings: Vec<Filling> =
            routes.into_iter().map(|route| follow(route, expected)).collect::<Result<_, _>>()?;
        if let Some(first) = fillings.first_mut().filter(|_| !prose.is_empty()) {
            first.notes.push(skipped(&prose, "a game"));
        }
        Ok(fillings)
    })
}

/// Also returns the lines that have neither a start nor a direction.
fn read(text: &str) -> Result<(Vec<Route>, Vec<usize>), FormatError> {
    if text.len() > 2 * MOST_ENTRIES_IN_ALL {
        return Err(FormatError::too_large());
    }
    let (mut routes, mut prose) = (Vec::<Route>::new(), Vec::new());
    for (line, text) in (1..).zip(text.lines()) {
        let words: Vec<&str> = words(text).take(2 * Grid::MAX_SIDE * Grid::MAX_SIDE).collect();
        let (lead, rest) =
            words.split_at(words.iter().position(|word| direction(word).is_some()).unwrap_or(words.len()));
        let start = match lead.iter().filter_map(|word| word.parse::<u16>().ok()).collect::<Vec<_>>()[..] {
            [row, column] => Some((row.into(), column.into())),
            _ => None,
        };
        if start.is_some() || routes.is_empty() && !rest.is_empty() {
            routes.push(Route { line, start, directions: Vec::new() });
        }
        prose.extend((start.is_none() && rest.is_empty() && !lead.is_empty()).then_some(line));
        for word in rest {
            let unknown = || {
                FormatError::on_line(
                    line,
                    format!("{} is not a direction; write N, NE, E and so on", shown(word)),
                )
            };
            let directions = &mut routes.last_mut().expect("one was begun").directions;
            directions.push(direction(word).ok_or_else(unknown)?);
            if directions.len() > Grid::MAX_SIDE * Grid::MAX_SIDE {
                return Err(FormatError::too_large());
            }
        }
    }
    routes.retain(|route| !route.directions.is_empty());
    Ok((routes, prose))
}

fn follow(Route { line, start, directions }: Route, expected: &Expected) -> Result<Filling, FormatError> {
    let mut places = vec![start.unwrap_or_default()];
    for direction in directions {
        let leads_there = |&&(down, right): &&Place| (down.signum(), right.signum()) == direction;
        let [(down, right)] = expected.offsets.iter().filter(leads_there).copied().collect::<Vec<_>>()[..]
        else {
            return Err(FormatError::on_line(
                line,
                "with these moves a direction is not one leap; list the cells instead",
            ));
        };
        let (row, column) = places[places.len() - 1];
        places.push((row + down, column + right));
    }
    let least = places
        .iter()
        .fold((i64::MAX, i64::MAX), |(top, left), &(row, column)| (top.min(row), left.min(column)));
    let first = i64::from(least.0.min(least.1) != 0);
    let (origin, note) = match start {
        Some(_) => ((first, first), format!("took the start for row and column, counted from {first}")),
        None => (least, "placed the directions so that they fill the board".into()),
    };
    let filling = listed(
        line,
        places.iter().map(|(row, column)| (row - origin.0, column - origin.1)).collect(),
        expected,
        note,
    )?;
    if start.is_none() && filling.numbers.len() != filling.size.0 * filling.size.1 {
        return Err(FormatError::on_line(
            line,
            "the directions have no start; put a line such as `start 1,1` before them",
        ));
    }
    Ok(filling)
}

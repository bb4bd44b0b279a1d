//! Numbers on a graph's vertices: `A=7 B=9`, or a table of vertices and numbers.

use std::collections::HashSet;

use leapcount_puzzle::{Cell, Graph};

use super::document::Document;
use super::entry::Entry;
use super::written::Mark;
use crate::error::{FormatError, FormatErrorKind};

/// Each game's first line, and its marks. A game ends at a blank line or when a vertex comes again.
pub(super) fn read_named(document: &Document, graph: &Graph) -> Result<Vec<(usize, Vec<Mark>)>, FormatError> {
    let (mut games, mut seen) = (Vec::<(usize, Vec<Mark>)>::new(), HashSet::new());
    for (line, text) in (1..).zip(document.text.lines()) {
        let pairs = match table_row(text, graph) {
            Some(pair) => vec![pair],
            None if text.contains('=') => {
                assignments(text, graph).map_err(|fault| FormatError::on_line(line, fault))?
            }
            None if looks_like_a_row(text) => {
                return Err(FormatError::on_line(line, "it names no vertex of the graph; correct the name"));
            }
            None => Vec::new(),
        };
        if pairs.first().is_none_or(|(cell, _)| seen.contains(cell)) {
            seen.clear();
        }
        if seen.is_empty() && !pairs.is_empty() {
            games.push((line, Vec::new()));
        }
        for (cell, number) in pairs {
            seen.insert(cell);
            games
                .last_mut()
                .expect("one was begun")
                .1
                .extend(number.map(|number| Mark { number, cell: Ok(cell) }));
        }
    }
    let example = &graph.names()[0];
    let none = || {
        FormatError::new(
            FormatErrorKind::Malformed,
            format!("it gives no vertex a number; write pairs such as {example}=1"),
        )
    };
    Some(games).filter(|games| !games.is_empty()).ok_or_else(none)
}

fn number(text: &str) -> Option<Option<u32>> {
    match Entry::of(text) {
        Entry::Text(_) => None,
        entry => Some(entry.number()),
    }
}

fn last_field(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_matches(' ');
    match text.strip_prefix('|').and_then(|inside| inside.strip_suffix('|')) {
        Some(inside) => inside.rsplit_once('|'),
        None => text.rsplit_once([',', ';', '\t']),
    }
}

fn looks_like_a_row(text: &str) -> bool {
    last_field(text).is_some_and(|(_, last)| number(last).flatten().is_some())
}

/// Undoes the quoting of CSV and Markdown.
fn table_row(text: &str, graph: &Graph) -> Option<(Cell, Option<u32>)> {
    let (name, last) = last_field(text)?;
    let name = name.trim();
    let unquoted = name
        .strip_prefix('"')
        .and_then(|name| name.strip_suffix('"'))
        .map_or(name.into(), |name| name.replace("\"\"", "\""));
    let mut marks = name.chars();
    let unescaped: String = std::iter::from_fn(|| {
        marks.next().and_then(|mark| if mark == '\\' { marks.next() } else { Some(mark) })
    })
    .collect();
    let readings = if text.trim_start().starts_with('|') {
        [&unescaped, name]
    } else {
        [unquoted.strip_prefix('\'').unwrap_or(&unquoted), &unquoted]
    };
    readings.into_iter().find_map(|name| graph.cell_named(name).ok()).zip(number(last))
}

/// A name may itself hold `=` or spaces, so the longest that fits is taken.
fn assignments(text: &str, graph: &Graph) -> Result<Vec<(Cell, Option<u32>)>, String> {
    let is_gap = |mark: char| mark.is_whitespace() || ",;".contains(mark);
    let (mut rest, mut pairs) = (text.trim(), Vec::new());
    while !rest.is_empty() {
        let pair_at = |(index, _): (usize, &str)| {
            let cell = graph.cell_named(rest[..index].trim_end()).ok()?;
            let after = rest[index + 1..].trim_start();
            let (value, later) = after.split_at(after.find(is_gap).unwrap_or(after.len()));
            Some(((cell, number(value)?), later))
        };
        let reach = rest.floor_char_boundary(2 * Graph::MAX_NAME_BYTES);
        let Some((pair, later)) = rest[..reach].rmatch_indices('=').find_map(pair_at) else {
            let shown: String = rest.chars().take(40).collect();
            return Err(format!(
                "{shown:?} does not begin with a vertex and its number; write pairs such as {}=1",
                graph.names()[0]
            ));
        };
        pairs.push(pair);
        rest = later.trim_start_matches([',', ';']).trim_start();
    }
    Ok(pairs)
}

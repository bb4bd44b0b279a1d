//! Numbers on a graph's vertices: `A=7 B=9`, a table of vertices and numbers, or the vertices in order.

use std::collections::HashSet;

use leapcount_puzzle::{Cell, Graph};

use super::document::{Document, narrowed};
use super::entry::Entry;
use super::graph::{tour, words};
use super::limits::MOST_ENTRIES_IN_ALL;
use super::notes::{shown, skipped};
use super::written::{Mark, Written};
use crate::error::{FormatError, FormatErrorKind};

const ARROWS: [&str; 6] = ["->", "→", "-", "--", "=>", ">"];

/// A game of pairs ends at a blank line, or when a vertex comes again. A list of vertices ends at a blank
/// line, or with the line on which it has them all.
pub(super) fn read_named(document: &Document, graph: &Graph) -> Result<Vec<Written>, FormatError> {
    let mut reader = Reader {
        graph,
        games: Vec::new(),
        seen: HashSet::new(),
        list: None,
        skipped: Vec::new(),
        entries: 0,
    };
    match tour(&document.text).transpose()? {
        Some(tours) => tours.into_iter().try_for_each(|(line, names)| reader.add_tour(line, &names))?,
        None => (1..).zip(document.text.lines()).try_for_each(|(line, text)| reader.add_line(line, text))?,
    }
    reader.end_list()?;
    let Some(first) = reader.games.first_mut() else {
        let text = format!(
            "it gives no vertex a number; write pairs such as {}=1, or the vertices in order",
            graph.names()[0]
        );
        return Err(FormatError::new(FormatErrorKind::Malformed, text));
    };
    first.notes.extend((!reader.skipped.is_empty()).then(|| skipped(&reader.skipped, "a game")));
    Ok(reader.games)
}

struct Reader<'a> {
    graph: &'a Graph,
    games: Vec<Written>,
    /// The vertices of the last game of pairs, while it may go on.
    seen: HashSet<Cell>,
    list: Option<List>,
    skipped: Vec<usize>,
    entries: usize,
}

/// Vertices in order.
struct List {
    line: usize,
    cells: Vec<Cell>,
    has_two_on_each_line: bool,
}

impl Reader<'_> {
    fn add_line(&mut self, line: usize, text: &str) -> Result<(), FormatError> {
        self.entries += 1 + text.len() / 2;
        if self.entries > 4 * MOST_ENTRIES_IN_ALL {
            return Err(FormatError::new(FormatErrorKind::TooLarge, "it holds too many games; split it"));
        }
        let is_heading = ["vertex,number", "|vertex|number|"].contains(&text.replace(' ', "").as_str());
        let text = if is_heading { "" } else { text };
        let fault = |fault: String| FormatError::on_line(line, fault);
        let pairs = match table_row(text, self.graph) {
            Some(pair) => Ok(vec![pair]),
            None if text.contains('=') && !text.contains("=>") => assignments(text, self.graph),
            None => Ok(Vec::new()),
        };
        match pairs {
            Ok(pairs) if !pairs.is_empty() => {
                self.end_list()?;
                self.add_pairs(line, pairs);
                Ok(())
            }
            no_pairs => match (no_pairs, vertices_in_order(text, self.graph)) {
                (_, Ok(cells)) if !cells.is_empty() => self.add_to_list(line, cells),
                (Err(cause), _) => Err(fault(cause)),
                (_, Err(unknown)) => {
                    Err(fault(format!("{} is no vertex of the graph; correct the name", shown(unknown))))
                }
                _ if looks_like_a_row(text) => {
                    Err(fault("it names no vertex of the graph; correct the name".into()))
                }
                _ => {
                    self.skipped.extend(text.contains(char::is_alphanumeric).then_some(line));
                    self.seen.clear();
                    self.end_list()
                }
            },
        }
    }

    fn add_pairs(&mut self, line: usize, pairs: Vec<(Cell, Option<u32>)>) {
        if pairs.first().is_none_or(|(cell, _)| self.seen.contains(cell)) {
            self.seen.clear();
        }
        if self.seen.is_empty() && !pairs.is_empty() {
            self.games.push(Written { line, marks: Vec::new(), notes: Vec::new() });
        }
        for (cell, number) in pairs {
            self.seen.insert(cell);
            let game = self.games.last_mut().expect("one was begun");
            game.marks.extend(number.map(|number| Mark { number, cell: Ok(cell) }));
        }
    }

    fn add_tour(&mut self, line: usize, names: &[&str]) -> Result<(), FormatError> {
        let cells = names.iter().map(|name| self.graph.cell_named(name)).collect::<Result<_, _>>()?;
        self.list = Some(List { line, cells, has_two_on_each_line: false });
        self.end_list()
    }

    fn add_to_list(&mut self, line: usize, cells: Vec<Cell>) -> Result<(), FormatError> {
        let returns_to_its_start = |list: &List| cells[..] == list.cells[..1];
        if self.list.as_ref().is_some_and(|list| {
            list.cells.len() >= self.graph.names().len()
                && !list.has_two_on_each_line
                && !returns_to_its_start(list)
        }) {
            self.end_list()?;
        }
        self.seen.clear();
        let list = self.list.get_or_insert(List { line, cells: Vec::new(), has_two_on_each_line: true });
        list.has_two_on_each_line &= cells.len() == 2;
        list.cells.extend(cells);
        Ok(())
    }

    fn end_list(&mut self) -> Result<(), FormatError> {
        let Some(List { line, mut cells, has_two_on_each_line }) = self.list.take() else { return Ok(()) };
        if has_two_on_each_line && cells.len() > 2 {
            let remedy = "write pairs such as A=1, or all the vertices in order on one line";
            return Err(FormatError::on_line(
                line,
                format!(
                    "it is ambiguous whether its lines are edges, or vertices with their numbers; {remedy}"
                ),
            ));
        }
        let mut notes = vec!["took the list for the vertices in order".to_owned()];
        if cells.len() == self.graph.names().len() + 1 && cells.first() == cells.last() {
            cells.pop();
            notes.push("left out the return to the first vertex".into());
        }
        let marks = (1..).zip(cells).map(|(number, cell)| Mark { number, cell: Ok(cell) }).collect();
        self.games.push(Written { line, marks, notes });
        Ok(())
    }
}

/// Empty unless most of the line's words are vertices. The error is the first that is not.
fn vertices_in_order<'a>(text: &'a str, graph: &Graph) -> Result<Vec<Cell>, &'a str> {
    let whole = text.trim().trim_matches('"');
    if let Ok(cell) = graph.cell_named(whole) {
        return Ok(vec![cell]);
    }
    // A label such as `path =` may stand before a list in brackets.
    let listed = text.split_once('[').and_then(|(_, rest)| rest.trim_end().strip_suffix(']')).unwrap_or(text);
    let by = |is_gap: fn(char) -> bool| -> Vec<(&str, Option<Cell>)> {
        let names = listed.split("->").flat_map(|part| words(part, is_gap));
        let names = names
            .map(|word| word.trim().trim_matches(['"', '\'']))
            .filter(|word| !word.is_empty() && !ARROWS.contains(word));
        names.map(|name| (name, graph.cell_named(name).ok())).collect()
    };
    let known = |names: &[(&str, Option<Cell>)]| names.iter().filter(|(_, cell)| cell.is_some()).count();
    let readings = [
        by(|mark| mark.is_whitespace() || ",;→-".contains(mark)),
        by(|mark| mark.is_whitespace() || ",;→".contains(mark)),
        by(|mark| ",;→\t".contains(mark)),
        by(char::is_whitespace),
    ];
    let best = readings
        .into_iter()
        .max_by_key(|names| (known(names) == names.len(), known(names)))
        .expect("there are some");
    if 2 * known(&best) <= best.len() {
        Ok(Vec::new())
    } else {
        best.into_iter().map(|(name, cell)| cell.ok_or(name)).collect()
    }
}

fn number(text: &str) -> Option<Option<u32>> {
    match Entry::of(&narrowed(text)) {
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
            return Err(format!(
                "{} does not begin with a vertex and its number; write pairs such as {}=1",
                shown(rest),
                graph.names()[0]
            ));
        };
        pairs.push(pair);
        rest = later.trim_start_matches([',', ';']).trim_start();
    }
    Ok(pairs)
}

//! Decides what the first rows of an edge list are: a title, a heading, the graph's size, or edges.
//!
//! ```text
//! node1,node2     a heading, by its words
//! 10 15           the size, since 15 edges follow, on 10 vertices
//! van,naar        a heading, if neither word comes again and the names below are of another kind
//! ```

use super::collector::Collector;
use super::columns::Columns;
use super::rows::Row;
use super::words::number;
use crate::error::FormatError;
use crate::read::notes::shown;

/// The surer words come first.
const SOURCES: [&str; 8] = ["source", "from", "src", "start", "origin", "tail", "parent", "u"];
const SURE_SOURCES: usize = 3;
const TARGETS: [&str; 10] =
    ["target", "to", "dst", "dest", "end", "destination", "head", "child", "v", "sink"];
/// The columns of the names are looked for among this many.
const MOST_HEADINGS: usize = 64;
const NOUNS: [&str; 14] = [
    "node",
    "vertex",
    "name",
    "id",
    "city",
    "town",
    "station",
    "place",
    "point",
    "person",
    "friend",
    "neighbor",
    "neighbour",
    "column",
];

/// `SourceNode` and `source_node` both give "source" and "node".
fn words_of(field: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    for mark in field.chars().take(40) {
        if mark.is_alphabetic() {
            if !before.is_alphabetic() || before.is_lowercase() && mark.is_uppercase() {
                words.push(String::new());
            }
            words.last_mut().expect("one was begun").extend(mark.to_lowercase());
        }
        before = mark;
    }
    words
}

fn has_word(field: &str, known: &[&str]) -> bool {
    words_of(field).iter().any(|word| known.contains(&word.as_str()))
}

pub(super) fn has_a_headings_words(row: &Row) -> bool {
    let is_known = |field: &&str| [&SOURCES[..], &TARGETS, &NOUNS].iter().any(|known| has_word(field, known));
    row.fields.iter().filter(|field| field.len() > 1).filter(is_known).count() >= 2
}

/// The columns of the two names, if the row is surely a heading. `later` are the next few rows.
pub(super) fn columns_named_by(row: &Row, later: &[Row]) -> Option<[usize; 2]> {
    let (first, next) = (row.fields.iter().position(|field| !field.is_empty())?, later.first()?);
    let comes_again = |column: usize| {
        later.iter().any(|other| {
            other.fields != row.fields && other.fields.iter().any(|field| field == row.field(column))
        })
    };
    // pandas and R leave the heading of their index empty.
    let has_index = first > 0 && counts_its_rows(later, first - 1);
    match ends_named_by(row) {
        _ if row.fields.len() < next.fields.len().min(first + 2) => None,
        // A single letter is as likely a vertex's name, and so is `start` in a sentence.
        Some([from, to]) if from.max(to) < next.fields.len() && !comes_again(from) && !comes_again(to) => {
            let is_like_a_name =
                row.field(from).len() == 1 && kind_of(next.field(from)) == kind_of(row.field(from));
            (!is_like_a_name).then_some([from, to])
        }
        _ => has_index.then_some([first, first + 1]),
    }
}

/// Whether the column runs 0, 1, 2 or 1, 2, 3.
pub(super) fn counts_its_rows(rows: &[Row], column: usize) -> bool {
    let counts_from =
        |first: usize| (first..).zip(rows).all(|(index, row)| row.field(column) == index.to_string());
    counts_from(0) || counts_from(1)
}

/// The two fields that most surely name an edge's ends, such as `from_id` and `to_id` beside `start_time`.
fn ends_named_by(row: &Row) -> Option<[usize; 2]> {
    let fields: Vec<Vec<String>> = row.fields.iter().take(MOST_HEADINGS).map(words_of).collect();
    // The rank of the field's word among `ends`, and its other words.
    let split = |column: usize, ends: &[&str]| {
        let rank = ends.iter().position(|end| fields[column].iter().any(|word| word == end))?;
        Some((rank, fields[column].iter().filter(|word| *word != ends[rank]).collect::<Vec<_>>()))
    };
    let doubt = |&[from, to]: &[usize; 2]| {
        let (a, b) = (row.field(from), row.field(to));
        let is_numbered_pair = ["12", "01", "ab", "AB"].iter().any(|marks| {
            a.strip_suffix(&marks[..1]).is_some_and(|stem| {
                stem.starts_with(char::is_alphabetic) && b.strip_suffix(&marks[1..]) == Some(stem)
            })
        });
        // Two such names alone are as likely an edge.
        if is_numbered_pair && row.fields.len() > 2 && row.fields.iter().all(|field| number(field).is_none())
        {
            return Some((false, SURE_SOURCES, false));
        }
        let ((rank, rest), (_, other_rest)) = split(from, &SOURCES).zip(split(to, &TARGETS))?;
        let is_of_a_vertex = rest.iter().all(|word| NOUNS.contains(&word.as_str()));
        let is_by_name = rest.iter().any(|word| *word == "name");
        (rest == other_rest).then_some((
            !is_of_a_vertex,
            rank + usize::from(rank >= SURE_SOURCES),
            is_by_name,
        ))
    };
    let pairs = (0..fields.len()).flat_map(|from| (0..fields.len()).map(move |to| [from, to]));
    pairs
        .filter(|[from, to]| from != to)
        .filter_map(|pair| Some((doubt(&pair)?, pair)))
        .min()
        .map(|(_, pair)| pair)
}

/// What a name is made of, such as `Aa` for `Paris` and `a0` for `node12`.
fn kind_of(name: &str) -> String {
    if number(name).is_some() {
        return "0".into();
    }
    let class = |mark: char| match mark {
        _ if mark.is_numeric() => '0',
        _ if mark.is_uppercase() => 'A',
        _ if mark.is_alphabetic() => 'a',
        _ => '-',
    };
    let mut classes: Vec<char> = name.chars().map(class).collect();
    classes.dedup();
    classes.into_iter().collect()
}

/// The collector has all the rows after these. `below` are the first few of those. Returns how many of the
/// rows, counted from the top, are no edges.
pub(super) fn settle_first_rows(
    rows: &[Row],
    below: &[Row],
    columns: &Columns,
    is_delimited: bool,
    collector: &mut Collector,
) -> Result<usize, FormatError> {
    let (mut notes, mut others) = (Vec::new(), 0);
    for (index, row) in rows.iter().enumerate().rev() {
        // Once a row is no edge, nothing above it is.
        let is_above_the_edges = others > 0;
        let is_known = |field: &str| collector.find(field).is_some();
        let numbers: Option<Vec<usize>> =
            row.fields.iter().filter(|field| !field.is_empty()).map(|field| field.parse().ok()).collect();
        let may_be_first = rows[..index]
            .iter()
            .all(|above| columns.edge(above).map_or(true, |edge| !edge.names.into_iter().any(is_known)));
        let has_known_name = columns.names.iter().any(|&column| is_known(row.field(column)));
        let note = match (numbers, columns.edge(row)) {
            (Some(numbers), _) if may_be_first && is_size(row, &numbers, collector)? => {
                Some(format!("took line {} for the graph's size", row.line))
            }
            (None, _) if !has_known_name && is_above_the_edges => Some(heading_note(row)),
            (None, Err(_)) if !has_known_name && may_be_first => Some(heading_note(row)),
            (_, Err(error)) => return Err(error),
            (_, Ok(_)) if is_above_the_edges => {
                return Err(FormatError::on_line(
                    row.line,
                    "it looks like an edge, but a heading follows it; put # before whichever is no edge",
                ));
            }
            (_, Ok(edge))
                if may_be_first && is_heading(row, edge.names, below, columns, is_delimited, collector)? =>
            {
                Some(heading_note(row))
            }
            (_, Ok(edge)) => {
                if edge.names == ["0", "1"] && is_delimited && index == 0 && collector.find("0").is_none() {
                    notes.push(format!(
                        "took line {} for an edge; remove it if it only numbers the columns",
                        row.line
                    ));
                } else if index == 0
                    && !has_known_name
                    && collector.edge_count() > 0
                    && edge.names[0] != edge.names[1]
                {
                    notes.push(format!(
                        "took line {} for an edge, though its names do not come again; if it is a heading, put # before it",
                        row.line
                    ));
                }
                edge.add_to(collector)?;
                None
            }
        };
        others += usize::from(note.is_some());
        notes.extend(note);
    }
    notes.into_iter().rev().for_each(|note| collector.note(note));
    Ok(others)
}

/// For a row that could also be an edge.
fn is_heading(
    row: &Row,
    names: [&str; 2],
    below: &[Row],
    columns: &Columns,
    is_delimited: bool,
    collector: &Collector,
) -> Result<bool, FormatError> {
    if below.is_empty()
        || names[0] == names[1]
        || names.iter().any(|name| collector.find(name).is_some() || number(name).is_some())
    {
        return Ok(false);
    }
    let kinds_in = |column: usize| below.iter().map(move |row| kind_of(row.field(column)));
    let is_unlike = |(column, field): (usize, &str)| {
        !field.is_empty() && kinds_in(column).all(|kind| kind != kind_of(field))
    };
    let are_numbered_alike = words_of(names[0]) == words_of(names[1])
        && kinds_in(columns.names[0]).all(|kind| kind == kind_of(names[0]));
    let has_nouns = names.iter().any(|name| has_word(name, &NOUNS) || has_word(name, &SOURCES[..7]));
    let are_names_unlike = columns.names.into_iter().zip(names).any(is_unlike);
    let is_data_unlike = row.fields.iter().enumerate().skip(columns.names[1] + 1).any(is_unlike);
    if are_names_unlike || is_data_unlike || has_nouns && !are_numbered_alike {
        return Ok(true);
    }
    if !is_delimited || names.iter().all(|name| name.chars().count() <= 2) {
        return Ok(false);
    }
    Err(FormatError::on_line(
        row.line,
        format!(
            "it is ambiguous whether it is a heading or an edge, since {} and {} do not come again; \
             put # before it, or move it below another edge",
            shown(names[0]),
            shown(names[1])
        ),
    ))
}

/// Whether the row is `VERTICES EDGES`, or one of them, or Matrix Market's `ROWS COLUMNS ENTRIES`. Vertices
/// that it counts and no edge names are added.
fn is_size(row: &Row, numbers: &[usize], collector: &mut Collector) -> Result<bool, FormatError> {
    let (vertices, edges) = match *numbers {
        [only] if only == collector.edge_count() => return Ok(true),
        [vertices] => (vertices, collector.edge_count()),
        [vertices, edges] => (vertices, edges),
        [rows, columns, entries] if rows == columns => (rows, entries),
        _ => return Ok(false),
    };
    let known = [vertices, edges].map(|number| collector.find(&number.to_string()));
    let range = collector.range_of_numbers();
    let is_within = range.is_some_and(|(least, greatest)| greatest < vertices.saturating_add(least.min(1)));
    let has_its_vertices = vertices == collector.vertex_count();
    let has_its_edges = edges == collector.edge_count()
        || has_its_vertices && collector.pairs_if_all_written_twice() == Some(edges);
    let is_pair = numbers.len() == 2;
    let ambiguous = |why: String| {
        let remedy = "put # before it if it is the size, or move it below another edge";
        Err(FormatError::on_line(
            row.line,
            format!("it is ambiguous whether it is the graph's size or an edge, since {why}; {remedy}"),
        ))
    };
    match known {
        _ if collector.edge_count() == 0 => return Ok(false),
        // As an edge, it would hang a vertex with a far higher number on the graph.
        [_, None] if is_pair && has_its_vertices && !has_its_edges && edges.saturating_sub(1) > vertices => {
            return ambiguous(format!("{vertices} vertices follow, but {} edges", collector.edge_count()));
        }
        _ if !has_its_edges || !has_its_vertices && !is_within => return Ok(false),
        [Some(a), Some(b)] if is_pair && (a != b && !collector.are_joined(a, b) || !has_its_vertices) => {
            return ambiguous(format!("{edges} edges follow"));
        }
        [_, Some(_)] if is_pair && !has_its_vertices => return ambiguous(format!("{edges} edges follow")),
        _ => {}
    }
    if let Some((least, _)) = range.filter(|_| !has_its_vertices) {
        collector.all_numbered(least.min(1), vertices)?;
    }
    Ok(true)
}

pub(super) fn heading_note(row: &Row) -> String {
    format!("took line {} for a heading", row.line)
}

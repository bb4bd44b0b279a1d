//! Adjacency lists: a vertex and its neighbours on each line, as in `1: 2 5 6` or NetworkX's `1 2 5 6`.
//! Each edge is listed from both ends, or each from one.

use std::collections::HashSet;

use super::collector::Collector;
use super::names;
use super::rows::{Row, Rows};
use super::words::{
    inside_brackets, is_comment_line, is_space_or_comma, number, unquoted, without_comment, words,
};
use crate::error::{FormatError, FormatErrorKind};

const LINES_TO_SNIFF: usize = 50;
/// Without colons, lists are told from edges by this many fields.
const FIELDS_TO_SNIFF: usize = 200_000;

/// The entries of a Python or JSON dictionary count as lines.
fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let dictionary = inside_brackets(text.trim_end()).filter(|_| text.starts_with('{'));
    let end_of_entry = if dictionary.is_some() { "]," } else { "\n" };
    let lines = (1..).zip(dictionary.unwrap_or(text).lines().map(|line| without_comment(line.trim())));
    let lines = lines.filter(|(_, text)| !is_comment_line(text));
    lines.flat_map(move |(line, text)| {
        text.split_inclusive(end_of_entry).map(move |entry| (line, entry.trim()))
    })
}

/// A vertex, and the text of its neighbours.
fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    let first = words(line, |mark| mark == ':').next()?;
    let rest = line.strip_prefix(first)?.strip_prefix(':')?;
    let is_a_name = words(first, is_space_or_comma).nth(1).is_none() || !first.contains(['{', ',', '\t']);
    // In `12:30 14:00` and `urn:a urn:b` the colons are a part of the names.
    let is_in_a_name = !rest.is_empty() && !rest.starts_with([' ', '\t', '[']) && rest.contains(':');
    (is_a_name && !is_in_a_name)
        .then(|| (unquoted(first.trim()), rest.trim().trim_end_matches([',', ';', '.'])))
}

fn has_colons(text: &str) -> bool {
    let lines: Vec<_> = content_lines(text).take(LINES_TO_SNIFF).collect();
    2 * lines.iter().filter(|(_, line)| split_at_colon(line).is_some()).count() > lines.len()
}

/// Without colons, the rows must each begin with another name, and list only names that have a row.
pub(super) fn has_signature(text: &str) -> Result<bool, FormatError> {
    Rows::check_lines(text)?;
    if has_colons(text) {
        return Ok(true);
    }
    let (mut reader, mut rows, mut firsts, mut fields) =
        (Rows::new(text), Vec::<Row>::new(), HashSet::new(), 0);
    while fields < FIELDS_TO_SNIFF
        && let Some(row) = reader.next()?
    {
        if !firsts.insert(row.field(0).to_owned()) || row.fields.iter().any(|field| field.starts_with('{')) {
            return Ok(false);
        }
        fields += row.fields.len();
        rows.push(row.clone());
    }
    let pairs =
        || rows.iter().flat_map(|row| row.fields.iter().skip(1).map(move |other| (row.field(0), other)));
    let arcs: HashSet<(&str, &str)> = pairs().collect();
    let has_repeats = arcs.len() < pairs().count() || pairs().any(|(from, to)| from == to);
    let is_closed = fields >= FIELDS_TO_SNIFF || pairs().all(|(_, to)| firsts.contains(to));
    let is_even = rows.iter().all(|row| row.fields.len() == rows[0].fields.len());
    // One field alone on the first rows may be a title or the size.
    let above = if rows.iter().take(2).all(|row| row.fields.len() == 1) { 2 } else { 1 };
    let are_pairs = rows.iter().skip(above).all(|row| row.fields.len() == 2);
    if rows.len() < 2 || rows[0].fields.len() < 3 && (is_even || are_pairs) {
        return Ok(false);
    }
    if is_closed && !has_repeats && (!is_even || pairs().all(|(from, to)| arcs.contains(&(to, from)))) {
        return Ok(true);
    }
    // With a first name of its own on each row, a weighted edge list is a path or a ring.
    let seconds: HashSet<&str> = rows.iter().map(|row| row.field(1)).collect();
    let has_heading = number(rows[0].field(2)).is_none()
        && rows[0].fields.iter().all(|name| !seconds.contains(name) || name == rows[0].field(1));
    let is_data = |field: &str| !firsts.contains(field) && !seconds.contains(field);
    let mostly_names =
        2 * rows.iter().filter(|row| row.fields.len() > 2 && !is_data(row.field(2))).count() > rows.len();
    let may_be_weighted = is_even && seconds.len() == rows.len() && (has_repeats || !is_closed);
    if has_heading || rows[0].field(0).is_empty() || !mostly_names || may_be_weighted {
        return Ok(false);
    }
    let text = "it is ambiguous whether its lines are adjacency lists, numbered edges, or edges with weights; \
                add a heading such as id,source,target, or name the format";
    Err(FormatError::new(FormatErrorKind::AmbiguousFormat, text))
}

pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), FormatError> {
    Rows::check_lines(text)?;
    if has_colons(text) {
        read_with_colons(text, collector)?;
    } else {
        let mut rows = Rows::new(text);
        while let Some(row) = rows.next()? {
            let mut fields = row.fields.iter().filter(|field| !field.is_empty());
            add_list(fields.next().unwrap_or_default(), fields, collector)?;
        }
    }
    names::check(collector)?;
    if collector.allow_one_end_only() {
        collector.note("each edge is listed from one end only, and is taken as going both ways");
    }
    Ok(())
}

/// nauty writes the number of vertices above the lists, alone or as `Graph 1, order 10.`
fn read_with_colons(text: &str, collector: &mut Collector) -> Result<(), FormatError> {
    let no_colon = |line: usize| {
        let remedy = "write a vertex and its neighbours as A: B C, and # before a comment";
        FormatError::on_line(line, format!("it has no colon; {remedy}"))
    };
    let mut lines = content_lines(text).peekable();
    let heading = lines.next_if(|(_, text)| split_at_colon(text).is_none());
    for (line, text) in lines {
        let (vertex, rest) = split_at_colon(text).ok_or_else(|| no_colon(line))?;
        add_list(vertex, neighbours(line, rest)?, collector)?;
    }
    let Some((line, heading)) = heading else { return Ok(()) };
    let size = heading.rsplit_once("order ").map_or(heading, |(_, size)| size.trim_end_matches('.'));
    if size.parse() != Ok(collector.vertex_count()) {
        return Err(no_colon(line));
    }
    collector.note(format!("took line {line} for the graph's size"));
    Ok(())
}

/// If commas separate them, a name may hold spaces.
fn neighbours(line: usize, text: &str) -> Result<impl Iterator<Item = &str>, FormatError> {
    let text = inside_brackets(text).filter(|_| !text.starts_with('(')).unwrap_or(text);
    if text.contains(':') {
        return Err(FormatError::on_line(
            line,
            "it has several colons; write one vertex on each line, without weights",
        ));
    }
    let has_commas =
        words(text, char::is_whitespace).any(|word| word.contains(',') && inside_brackets(word).is_none());
    let words = words(text, move |mark| if has_commas { mark == ',' } else { mark.is_whitespace() });
    Ok(words.map(|word| unquoted(word.trim())))
}

fn add_list<'a>(
    vertex: &str,
    mut neighbours: impl Iterator<Item = &'a str>,
    collector: &mut Collector,
) -> Result<(), FormatError> {
    let from = collector.vertex(vertex)?;
    neighbours.try_for_each(|name| {
        let to = collector.vertex(name)?;
        collector.join(from, to, true)
    })
}

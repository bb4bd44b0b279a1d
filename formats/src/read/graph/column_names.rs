//! Finds the two columns of names by the words of a heading, such as `from_id,to_id` or `id,node1,node2`.

use super::rows::Row;
use super::words::number;

/// The surer words come first.
const SOURCES: [&str; 9] = ["source", "from", "src", "start", "origin", "tail", "parent", "u", "i"];
const SURE_SOURCES: usize = 3;
const TARGETS: [&str; 11] =
    ["target", "to", "dst", "dest", "end", "destination", "head", "child", "v", "sink", "j"];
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
pub(super) fn words_of(field: &str) -> Vec<String> {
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

pub(super) fn has_word(field: &str, known: &[&str]) -> bool {
    words_of(field).iter().any(|word| known.contains(&word.as_str()))
}

/// A single letter is as likely a vertex's name.
pub(super) fn is_a_headings_word(field: &str) -> bool {
    let is_source = |word: &String| word.len() > 1 && SOURCES.contains(&word.as_str());
    has_word(field, &NOUNS) || words_of(field).iter().any(is_source)
}

pub(super) fn heads_the_sources(field: &str) -> bool {
    has_word(field, &SOURCES)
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
    let has_index = first > 0 && later.iter().all(|row| !row.field(first - 1).is_empty());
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
pub(super) fn kind_of(name: &str) -> String {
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

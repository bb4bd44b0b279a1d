//! TSPLIB: lines of `KEY : VALUE`, and then a section of numbers. A Hamiltonian cycle problem has its
//! edges there, and a tour its vertices. Both are numbered from 1, and -1 ends a list.

use super::collector::Collector;
use crate::error::FormatError;
use crate::read::limits::MOST_ENTRIES_IN_ALL;
use crate::read::notes::shown;

/// The part before the numbers.
#[derive(Default)]
struct Specification {
    dimension: Option<usize>,
    has_adjacency_lists: bool,
    /// The line of the section's keyword.
    line: usize,
}

fn specification(text: &str, section: &str) -> Result<Specification, FormatError> {
    let mut found = Specification::default();
    for (line, text) in (1..).zip(text.lines()) {
        let (key, value) =
            text.split_once(':').map_or((text.trim(), ""), |(key, value)| (key.trim(), value.trim()));
        found.line = line;
        match (key, value) {
            _ if key == section => return Ok(found),
            ("" | "NAME" | "COMMENT", _) | ("TYPE", "HCP" | "TOUR") | ("EDGE_DATA_FORMAT", "EDGE_LIST") => {}
            ("EDGE_DATA_FORMAT", "ADJ_LIST") => found.has_adjacency_lists = true,
            ("DIMENSION", _) if value.parse::<usize>().is_ok() => found.dimension = value.parse().ok(),
            _ => {
                let remedy = "give a TSPLIB file of TYPE : HCP, which has edges and no distances";
                return Err(FormatError::on_line(
                    line,
                    format!("{} is not understood; {remedy}", shown(text)),
                ));
            }
        }
    }
    Err(FormatError::on_line(found.line.max(1), format!("the file ends before its {section}; complete it")))
}

/// The section's words, each with its line.
fn section<'a>(text: &'a str, specification: &Specification) -> impl Iterator<Item = (usize, &'a str)> {
    let lines = (1..).zip(text.lines()).skip(specification.line);
    lines.flat_map(|(line, text)| text.split_whitespace().map(move |word| (line, word)))
}

pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), FormatError> {
    let specification = specification(text, "EDGE_DATA_SECTION")?;
    let Some(vertices) = specification.dimension else {
        return Err(FormatError::on_line(specification.line, "no DIMENSION comes before it; add one"));
    };
    collector.all_numbered(1, vertices)?;
    let (mut from, mut is_ended, mut last_line) = (None, false, specification.line);
    for (line, word) in section(text, &specification) {
        let vertex = word.parse::<usize>().ok().filter(|vertex| (1..=vertices).contains(vertex));
        match (word, from, vertex.map(|vertex| vertex as u32 - 1)) {
            ("-1", Some(_), _) if specification.has_adjacency_lists => from = None,
            ("-1" | "EOF", None, _) => is_ended = true,
            (_, None, Some(vertex)) if !is_ended => from = Some(vertex),
            (_, Some(first), Some(vertex)) => {
                collector.join(first, vertex, false)?;
                from = from.filter(|_| specification.has_adjacency_lists);
            }
            _ if word.starts_with("FIXED_EDGES") => {
                return Err(FormatError::on_line(
                    line,
                    "it fixes edges, which no count here can keep; remove that section to count all tours",
                ));
            }
            _ => {
                return Err(FormatError::on_line(
                    line,
                    format!(
                        "{} does not belong here; write pairs from 1 to {vertices}, and then -1",
                        shown(word)
                    ),
                ));
            }
        }
        last_line = line;
    }
    if is_ended {
        Ok(())
    } else {
        Err(FormatError::on_line(
            last_line,
            "the file ends without -1 or EOF, so it may be cut off; complete it",
        ))
    }
}

/// Its first line, and its vertices.
type Tour<'a> = (usize, Vec<&'a str>);

/// `None` unless the text is a TSPLIB tour.
pub(crate) fn tour(text: &str) -> Option<Result<Vec<Tour<'_>>, FormatError>> {
    text.lines().take(50).any(|line| line.trim_start().starts_with("TOUR_SECTION")).then(|| {
        let specification = specification(text, "TOUR_SECTION")?;
        let (mut tours, mut is_in_a_tour) = (Vec::<Tour<'_>>::new(), false);
        for (count, (line, word)) in section(text, &specification).enumerate() {
            if count > MOST_ENTRIES_IN_ALL {
                return Err(FormatError::too_large());
            }
            let is_vertex = !["-1", "EOF"].contains(&word);
            match tours.last_mut() {
                Some((_, tour)) if is_vertex && is_in_a_tour => tour.push(word),
                _ if is_vertex => tours.push((line, vec![word])),
                _ => {}
            }
            is_in_a_tour = is_vertex;
        }
        Ok(tours)
    })
}

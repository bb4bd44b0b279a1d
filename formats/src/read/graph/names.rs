//! The signs that a table's line was cut in the wrong places, so that a name holds more than a name.

use super::collector::Collector;
use crate::error::{FormatError, FormatErrorKind};
use crate::read::notes::shown;

const ARROWS: [&str; 3] = [" -> ", " -- ", " → "];
const COMMENT_SIGNS: [&str; 2] = ["#", "//"];

pub(super) fn check(collector: &Collector) -> Result<(), FormatError> {
    let is_a_vertex = |name: &str| collector.find(name.trim()).is_some();
    let in_braces = || collector.words().map(|(name, _)| name).filter(|name| name.starts_with('{'));
    // Sets such as `{1,2}` are names, and then so is `{}`.
    let are_braces_data = in_braces().all(|name| name == "{}" || name.contains(':'));
    let times_written = collector.times_written();
    let fault = |name: &str, is_alone: bool| {
        let ends_in_a_comment = |sign: &&str| {
            name.split_once(sign).is_some_and(|(start, rest)| !rest.is_empty() && is_a_vertex(start))
        };
        if name.starts_with('{') && are_braces_data {
            Some("an edge's data; write two names on each line, before any data")
        } else if name.starts_with('(') && !name.contains(')') {
            Some("a part of one; put each name in quotes, or separate them by tabs")
        } else if ARROWS.iter().any(|arrow| name.contains(arrow)) {
            Some("an edge; write one edge on each line")
        } else if name.contains([',', ';']) && name.split_terminator([',', ';']).all(is_a_vertex) {
            Some("a list of vertices; write a vertex and its neighbours as A: B C")
        } else if is_alone && COMMENT_SIGNS.iter().any(ends_in_a_comment) {
            Some("one with a comment; write the comment as \" # …\", or rename the vertex")
        } else {
            None
        }
    };
    let faults = collector
        .words()
        .filter_map(|(name, cell)| Some((cell, name, fault(name, times_written[cell as usize] == 1)?)));
    let Some((_, name, other)) = faults.min() else { return Ok(()) };
    let text = format!("it is ambiguous whether {} is a name or {other}", shown(name));
    Err(FormatError::new(FormatErrorKind::Malformed, text))
}

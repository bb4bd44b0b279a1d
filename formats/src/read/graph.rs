//! Reads a graph: one pair of names a line, or DIMACS.

use leapcount_puzzle::Graph;

use super::lines::{Line, fields};
use crate::error::FormatError;

const MAX_DIMACS_VERTICES: usize = 1_000_000;
const HEADERS: [[&str; 2]; 2] = [["source", "target"], ["from", "to"]];

/// Reads one pair of names a line, or DIMACS. With `apart`, consecutive numbers must not be on
/// joined vertices.
pub fn read_graph(text: &str, apart: bool) -> Result<Graph, FormatError> {
    let lines: Vec<Line<'_>> = (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%']))
        .collect();
    let is_problem_line = |line: &str| line.starts_with('p') && matches!(words(line)[..], ["p", _, _, _]);
    match lines.iter().find(|(_, line)| is_problem_line(line)) {
        Some(&problem) => read_dimacs(&lines, problem, apart),
        None => read_pairs(&lines, apart),
    }
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

fn read_pairs(lines: &[Line<'_>], apart: bool) -> Result<Graph, FormatError> {
    let (mut edges, mut lone) = (Vec::new(), Vec::new());
    for (index, &(number, line)) in lines.iter().enumerate() {
        let mut names = match ['\t', ';', ',', '|'].into_iter().find(|&separator| line.contains(separator)) {
            Some(separator) => fields(line, separator).collect(),
            None => words(line),
        };
        names.retain(|name| !name.is_empty());
        match names[..] {
            [] => {}
            [a, b] if index == 0 && HEADERS.contains(&[&a.to_lowercase(), &b.to_lowercase()]) => {}
            [a, b] if a == b => lone.push(a),
            [a, b] => edges.push((a, b)),
            // One word is more often a title or a broken edge than a vertex with no edges.
            _ => {
                return Err(FormatError::on_line(
                    number,
                    format!(
                        "an edge is two names, but this line has {}; write A B for an edge, \
                         A A for a vertex with no edges, and # before a comment",
                        names.len()
                    ),
                ));
            }
        }
    }
    Ok(Graph::new(&edges, &lone, apart)?)
}

fn read_dimacs(lines: &[Line<'_>], problem: Line<'_>, apart: bool) -> Result<Graph, FormatError> {
    let header = words(problem.1);
    let vertices = header[2].parse().ok().filter(|count| (1..=MAX_DIMACS_VERTICES).contains(count));
    let (Some(vertices), Ok(promised)) = (vertices, header[3].parse::<usize>()) else {
        let remedy = format!("write p edge VERTICES EDGES, with 1 to {MAX_DIMACS_VERTICES} vertices");
        return Err(FormatError::on_line(problem.0, format!("the sizes cannot be used; {remedy}")));
    };
    let names: Vec<String> = (1..=vertices).map(|vertex| vertex.to_string()).collect();
    let mut edges = Vec::new();
    for &(number, line) in lines.iter().filter(|(number, _)| *number != problem.0) {
        let vertex = |word: &str| {
            let name = word.parse::<usize>().ok().and_then(|vertex| names.get(vertex.checked_sub(1)?));
            name.map(String::as_str).ok_or_else(|| {
                FormatError::on_line(number, format!("{word:?} is not a vertex; use 1 to {vertices}"))
            })
        };
        match words(line)[..] {
            ["c" | "n", ..] => {}
            ["e", a, b] | ["e", a, b, _] | [a, b] => edges.push((vertex(a)?, vertex(b)?)),
            _ => {
                return Err(FormatError::on_line(
                    number,
                    "it is not an edge; write e A B, or c for a comment",
                ));
            }
        }
    }
    // Published files count an edge once or once in each direction.
    if ![edges.len(), 2 * edges.len()].contains(&promised) && 2 * promised != edges.len() {
        return Err(FormatError::on_line(
            problem.0,
            format!("it promises {promised} edges but the file has {}; complete the file", edges.len()),
        ));
    }
    Ok(Graph::new(&edges, &names.iter().map(String::as_str).collect::<Vec<_>>(), apart)?)
}

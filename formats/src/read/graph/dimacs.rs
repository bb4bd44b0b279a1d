//! DIMACS: `p edge VERTICES EDGES`, and then `e A B` for each edge, or `a A B` for one with a direction.
//! Vertices are numbered from 1, and `c` begins a comment.

use super::collector::Collector;
use crate::error::FormatError;
use crate::read::notes::{counted, shown};

pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), FormatError> {
    Collector::admit_lines(text)?;
    let (mut problem, mut weights) = (None, 0);
    for (line, text) in (1..).zip(text.lines()) {
        let fault = |text: &str| Err(FormatError::on_line(line, text));
        let mut words = text.split_whitespace();
        let (kind, a, b, rest) = match [(); 5].map(|()| words.next().unwrap_or("")) {
            ["" | "c", ..] => continue,
            [first, ..] if first.starts_with(['#', '%']) => continue,
            ["p", _, vertices, edges, ""] if problem.is_none() => {
                let (Ok(vertices @ 1..), Ok(edges)) = (vertices.parse(), edges.parse::<usize>()) else {
                    return fault("the sizes cannot be used; write p edge VERTICES EDGES");
                };
                collector.all_numbered(1, vertices)?;
                problem = Some((line, edges));
                continue;
            }
            _ if problem.is_none() => {
                return fault("no problem line comes before it; begin with p edge VERTICES EDGES");
            }
            ["n" | "v", ..] => {
                weights += 1;
                continue;
            }
            ["l" | "t", ..] => {
                return fault(
                    "it asks for the short paths between terminals, and leapcount counts those through every vertex; remove the l and t lines, and name the ends as a start and an end",
                );
            }
            [kind @ ("e" | "a"), a, b, weight, ""] => (kind, a, b, weight),
            [a, b, "", ..] if !b.is_empty() => ("e", a, b, ""),
            _ => return fault("it is not an edge; write e A B, or c for a comment"),
        };
        let vertices = collector.vertex_count();
        let vertex = |word: &str| {
            let number =
                word.parse::<u32>().ok().filter(|&number| (1..=vertices).contains(&(number as usize)));
            number.map(|number| number - 1).ok_or_else(|| {
                FormatError::on_line(line, format!("{} is not a vertex; use 1 to {vertices}", shown(word)))
            })
        };
        collector.join(vertex(a)?, vertex(b)?, kind == "a")?;
        weights += usize::from(!rest.is_empty());
    }
    if weights > 0 {
        collector.note(format!("left out the weights or labels on {}", counted(weights, "line")));
    }
    let Some((line, promised)) = problem else { return Ok(()) };
    // Published files that write each edge both ways round count it once or twice.
    let found = collector.edge_count();
    if promised == found || collector.pairs_if_all_written_twice() == Some(promised) && found > promised {
        return Ok(());
    }
    let missing =
        promised.checked_sub(found).map_or(String::new(), |missing| format!(", so {missing} are missing"));
    Err(FormatError::on_line(
        line,
        format!(
            "it promises {promised} edges but the file has {found}{missing}; complete the file, or correct that number"
        ),
    ))
}

//! The graphs of Connected Numbers, where no line may join two consecutive numbers.

use crate::cell::Cell;
use crate::graph::Graph;

/// The edges that each level adds, between circles laid out as
///
/// ```text
///       A
///    B  C  D
/// E           F
///    G  H  I
///       J
/// ```
const EDGES: [&str; 3] =
    ["AB AC AD BC BE BG BH CD CG CH CI DF DH DI EG FI GH GJ HI HJ IJ", "AH AJ BD CJ GI", "AE AF EJ FJ"];
/// The images of `ABCDEFGHIJ` when the drawing is flipped left to right, top to bottom, and both.
const FLIPS: [&str; 3] = ["ADCBFEIHGJ", "JGHIEFBCDA", "JIHGFEDCBA"];

const CENTRES: [(f64, f64); 10] = [
    (3.2, 0.5),
    (1.75, 1.75),
    (3.2, 2.15),
    (4.65, 1.75),
    (0.5, 3.0),
    (5.9, 3.0),
    (1.75, 4.25),
    (3.2, 3.85),
    (4.65, 4.25),
    (3.2, 5.5),
];

/// The graph with the edges of the first `levels` levels.
pub(crate) fn graph(levels: usize) -> Graph {
    let pairs = EDGES[..levels].iter().flat_map(|level| level.split(' '));
    let edges: Vec<(&str, &str)> = pairs.map(|pair| pair.split_at(1)).collect();
    let flips = FLIPS.map(|images| images.bytes().map(|name| Cell::from(name - b'A')).collect());
    let graph = Graph::new(&edges, &[], true).and_then(|graph| graph.with_flips(flips.into()));
    graph.expect("the flips keep the edges")
}

/// Where the circles are drawn, as (x, y) in widths of a cell. `None` for any other graph.
pub(crate) fn centres(drawn: &Graph) -> Option<Vec<(f64, f64)>> {
    let is_a_level = || (1..=EDGES.len()).any(|levels| graph(levels) == *drawn);
    (drawn.names().len() == CENTRES.len() && is_a_level()).then(|| CENTRES.into())
}

//! Boards that have a name.

use super::{Board, Cell, Graph, Grid, Moves};

pub const PRESET_NAMES: [&str; 4] = ["hopido", "connected-loose", "connected-tight", "connected-tightest"];

const HOPIDO: [&str; 6] = [".##.##.", "#######", "#######", ".#####.", "..###..", "...#..."];

/// The edges that each level of Connected Numbers adds, between circles laid out as
///
/// ```text
///       A
///    B  C  D
/// E           F
///    G  H  I
///       J
/// ```
const CONNECTED_EDGES: [&str; 3] =
    ["AB AC AD BC BE BG BH CD CG CH CI DF DH DI EG FI GH GJ HI HJ IJ", "AH AJ BD CJ GI", "AE AF EJ FJ"];
/// The images of `ABCDEFGHIJ` when the drawing is flipped left to right, top to bottom, and both.
const CONNECTED_FLIPS: [&str; 3] = ["ADCBFEIHGJ", "JGHIEFBCDA", "JIHGFEDCBA"];

const CONNECTED_CENTRES: [(f64, f64); 10] = [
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

/// Where a preset graph's circles are drawn, as (x, y) in widths of a cell.
pub(super) fn preset_centres(graph: &Graph) -> Option<Vec<(f64, f64)>> {
    let is_preset = |levels| matches!(connected_numbers(levels), Board::Graph(preset) if preset == *graph);
    (graph.names().len() == CONNECTED_CENTRES.len() && (1..=CONNECTED_EDGES.len()).any(is_preset))
        .then(|| CONNECTED_CENTRES.into())
}

/// The board with one of the [`PRESET_NAMES`].
pub fn preset(name: &str) -> Option<Board> {
    match PRESET_NAMES.iter().position(|known| *known == name)? {
        0 => Some(hopido()),
        levels => Some(connected_numbers(levels)),
    }
}

fn hopido() -> Board {
    let shape = HOPIDO.map(|row| row.chars().map(|mark| mark == '#').collect());
    Board::Grid(Grid::shaped(&shape, Moves::default()).expect("the drawing has cells"))
}

fn connected_numbers(levels: usize) -> Board {
    let pairs = CONNECTED_EDGES[..levels].iter().flat_map(|level| level.split(' '));
    let edges: Vec<(&str, &str)> = pairs.map(|pair| pair.split_at(1)).collect();
    let flips = CONNECTED_FLIPS.map(|images| images.bytes().map(|name| Cell::from(name - b'A')).collect());
    let graph = Graph::new(&edges, &[], true).and_then(|graph| graph.with_flips(flips.into()));
    Board::Graph(graph.expect("the flips keep the edges"))
}

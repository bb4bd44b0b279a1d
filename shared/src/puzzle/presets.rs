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

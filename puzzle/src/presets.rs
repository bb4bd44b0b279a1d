//! Boards that have a name.

use crate::board::Board;
use crate::connected_numbers;
use crate::grid::Grid;
use crate::moves::Moves;

/// The names that [`preset`] knows.
pub const PRESET_NAMES: [&str; 4] = ["hopido", "connected-loose", "connected-tight", "connected-tightest"];

const HOPIDO: [&str; 6] = [".##.##.", "#######", "#######", ".#####.", "..###..", "...#..."];

/// The board with one of the [`PRESET_NAMES`].
pub fn preset(name: &str) -> Option<Board> {
    match PRESET_NAMES.iter().position(|known| *known == name)? {
        0 => Some(hopido()),
        levels => Some(connected_numbers::graph(levels).into()),
    }
}

fn hopido() -> Board {
    let shape = HOPIDO.map(|row| row.chars().map(|mark| mark == '#').collect());
    Board::Grid(Grid::shaped(&shape, Moves::default()).expect("the drawing has cells"))
}

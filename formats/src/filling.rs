//! Finds the grids in a document, in whichever form they are written.

use super::blocks::blocks;
use super::tables::table;
use super::{Document, FormatError, Mark, directions, layout, lists};
use leapcount_puzzle::{Grid, Moves};

/// (row, column) from 0. It may be off the board.
pub(super) type Place = (i64, i64);

pub(super) const USUAL_SIZE: (usize, usize) = (10, 10);
const MOST_GRIDS: usize = 100_000;

/// What is known of the board before the file is read.
#[derive(Clone, Debug)]
pub(super) struct Expected {
    pub(super) size: Option<(usize, usize)>,
    pub(super) has_holes: bool,
    pub(super) offsets: Vec<Place>,
}

impl Expected {
    /// `moves` are for when no grid is named.
    pub(super) fn new(named: Option<&Grid>, moves: &Moves) -> Self {
        let offsets = named.map_or(moves, Grid::moves).offsets();
        Self {
            size: named.map(|grid| (grid.rows(), grid.columns())),
            has_holes: named.is_some_and(|grid| grid.cell_count() < grid.rows() * grid.columns()),
            offsets: offsets.into_iter().map(|(down, right)| (down.into(), right.into())).collect(),
        }
    }

    pub(super) fn is_move(&self, from: Place, to: Place) -> bool {
        self.offsets.contains(&(to.0 - from.0, to.1 - from.1))
    }
}

/// Numbers on a grid, as written: they need not keep the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Filling {
    /// Where it begins in its file.
    pub(super) line: usize,
    /// (rows, columns).
    pub(super) size: (usize, usize),
    pub(super) numbers: Vec<(u32, Place)>,
    /// Each reading that had to be chosen.
    pub(super) notes: Vec<String>,
}

impl Filling {
    pub(super) fn marks(&self, grid: &Grid) -> Result<Vec<Mark>, FormatError> {
        let (rows, columns) = self.size;
        if self.size != (grid.rows(), grid.columns()) {
            return Err(FormatError::on_line(
                self.line,
                format!(
                    "the grid is {rows}x{columns} but the board is {}x{}; make them the same size",
                    grid.rows(),
                    grid.columns()
                ),
            ));
        }
        let mark = |&(number, (row, column)): &(u32, Place)| {
            let cell = usize::try_from(row)
                .ok()
                .zip(usize::try_from(column).ok())
                .and_then(|(row, column)| grid.cell_at(row, column));
            Mark { number, cell: cell.ok_or_else(|| format!("{},{}", row + 1, column + 1)) }
        };
        Ok(self.numbers.iter().map(mark).collect())
    }
}

/// Every grid in the document; there is at least one.
pub(super) fn read_fillings(document: &Document, expected: &Expected) -> Result<Vec<Filling>, FormatError> {
    if let Some(walks) = directions::walks(&document.text, expected) {
        return walks.and_then(at_least_one);
    }
    let (blocks, mut skipped) = blocks(&document.text, expected.size.is_some_and(|(rows, _)| rows == 1))?;
    if blocks.len() > MOST_GRIDS {
        return Err(FormatError(format!("it holds over {MOST_GRIDS} grids; split it")));
    }
    let has_grids = blocks.iter().any(|block| block.len() > 2);
    let mut fillings = Vec::new();
    for block in blocks {
        // Beside real grids, a few numbers or blanks on their own are a log line or a margin.
        if has_grids
            && block.iter().flat_map(|row| &row.entries).filter(|entry| entry.is_cell()).count() < 5
            && block.len() <= 2
        {
            skipped.extend(
                block
                    .iter()
                    .filter(|row| row.entries.iter().any(|entry| entry.is_cell()))
                    .map(|row| row.line),
            );
            continue;
        }
        let mut table = table(block, expected.is_move((0, 0), (0, 1)))?;
        if table.rows.is_empty() {
            continue;
        }
        table.is_open_ended |= document.is_workbook;
        match lists::lists(&table, expected) {
            Some(lists) => fillings.extend(lists?),
            None => {
                for table in layout::split_stacked(table, expected) {
                    fillings.extend(
                        Some(layout::grid(table, expected)?)
                            .filter(|filling| filling.size.0 * filling.size.1 > 0),
                    );
                }
            }
        }
    }
    if let Some((first, line)) = fillings.first_mut().zip(skipped.iter().min()) {
        first.notes.push(match skipped.len() {
            1 => format!("skipped line {line}, which is no part of a grid"),
            lines => format!("skipped {lines} lines that are no part of a grid, from line {line} on"),
        });
    }
    at_least_one(fillings)
}

fn at_least_one(fillings: Vec<Filling>) -> Result<Vec<Filling>, FormatError> {
    let remedy = "write one row of the board on each line, or name the --preset or --graph that pairs like A=1 belong to";
    let none = || FormatError(format!("it holds no grid; {remedy}"));
    Some(fillings).filter(|fillings| !fillings.is_empty()).ok_or_else(none)
}

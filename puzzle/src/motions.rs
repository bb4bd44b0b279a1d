//! Every motion that maps a board onto itself. A cylinder or a torus can also slide, which gives a
//! torus of n cells up to 8n motions. So they are kept as formulas, and not as lists of cells.

use std::collections::HashSet;

use crate::board::Board;
use crate::cell::Cell;
use crate::grid::Grid;
use crate::wrap::Wrap;

/// Distinct permutations of the cells. The identity is first.
#[derive(Clone, Debug)]
pub(crate) enum Motions {
    Listed(Vec<Vec<Cell>>),
    Sliding(Grid, Vec<Slide>),
}

/// Perhaps swaps row and column, and then maps each by its own [`AxisMap`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slide {
    is_transposed: bool,
    axes: [AxisMap; 2],
}

/// Takes `x` to `offset + x`, or to `offset - x` if it is mirrored, modulo the side.
#[derive(Clone, Copy, Debug)]
struct AxisMap {
    is_mirrored: bool,
    offset: usize,
    side: usize,
}

impl AxisMap {
    /// `first` and `last` are where the cells begin and end, which only matters between edges.
    fn all(side: usize, wraps: bool, first: usize, last: usize) -> Vec<Self> {
        let map = |is_mirrored, offset| Self { is_mirrored, offset, side };
        if wraps {
            (0..side).flat_map(|offset| [map(false, offset), map(true, offset)]).collect()
        } else {
            vec![map(false, 0), map(true, (first + last) % side)]
        }
    }

    fn image(self, x: usize) -> usize {
        (self.offset + if self.is_mirrored { self.side - x } else { x }) % self.side
    }

    fn source(self, x: usize) -> usize {
        if self.is_mirrored { self.image(x) } else { (x + self.side - self.offset) % self.side }
    }
}

impl Slide {
    fn image(self, grid: &Grid, (row, column): (usize, usize)) -> Option<Cell> {
        let (row, column) = if self.is_transposed { (column, row) } else { (row, column) };
        grid.cell_at(self.axes[0].image(row), self.axes[1].image(column))
    }

    fn source(self, grid: &Grid, (row, column): (usize, usize)) -> Option<Cell> {
        let (row, column) = (self.axes[0].source(row), self.axes[1].source(column));
        if self.is_transposed { grid.cell_at(column, row) } else { grid.cell_at(row, column) }
    }
}

impl Motions {
    pub(crate) fn of(board: &Board) -> Self {
        match board {
            Board::Grid(grid) if grid.wrap().is_some() => Self::sliding(grid),
            _ => Self::Listed(board.symmetries()),
        }
    }

    fn sliding(grid: &Grid) -> Self {
        let slides = slides_that_keep_the_shape(grid);
        // On a thin board, several formulas give one permutation.
        let with_repeats = Self::Sliding(grid.clone(), slides.clone());
        let (base, mut seen) = (with_repeats.base(grid.cell_count()), HashSet::new());
        let is_new = |&(motion, _): &(usize, Slide)| {
            seen.insert(base.iter().map(|&cell| with_repeats.image(motion, cell)).collect::<Vec<_>>())
        };
        Self::Sliding(grid.clone(), slides.into_iter().enumerate().filter(is_new).map(|(_, it)| it).collect())
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Listed(permutations) => permutations.len(),
            Self::Sliding(_, slides) => slides.len(),
        }
    }

    pub(crate) fn image(&self, motion: usize, cell: Cell) -> Cell {
        match self {
            Self::Listed(permutations) => permutations[motion][cell as usize],
            Self::Sliding(grid, slides) => {
                slides[motion].image(grid, grid.place(cell)).expect("it keeps the shape")
            }
        }
    }

    /// The cell whose image this one is.
    pub(crate) fn source(&self, motion: usize, cell: Cell) -> Cell {
        let source = match self {
            Self::Listed(permutations) => {
                permutations[motion].iter().position(|&image| image == cell).map(|index| index as Cell)
            }
            Self::Sliding(grid, slides) => slides[motion].source(grid, grid.place(cell)),
        };
        source.expect("a motion is a permutation")
    }

    /// A few cells whose images tell any two different motions apart.
    pub(crate) fn base(&self, cells: usize) -> Vec<Cell> {
        let mut still: Vec<usize> = (0..self.len()).collect();
        let moves_under_one = |&cell: &Cell| {
            let before = still.len();
            still.retain(|&motion| self.image(motion, cell) == cell);
            still.len() < before
        };
        (0..cells as Cell).filter(moves_under_one).collect()
    }
}

fn slides_that_keep_the_shape(grid: &Grid) -> Vec<Slide> {
    let ([rows_wrap, columns_wrap], ((top, left), (bottom, right))) =
        (Wrap::axes(grid.wrap()), grid.bounds());
    let row_maps = AxisMap::all(grid.rows(), rows_wrap, top, bottom);
    let column_maps = AxisMap::all(grid.columns(), columns_wrap, left, right);
    let places = (0..grid.rows()).flat_map(|row| (0..grid.columns()).map(move |column| (row, column)));
    let (cells, holes): (Vec<_>, Vec<_>) =
        places.partition(|&(row, column)| grid.cell_at(row, column).is_some());
    let keeps_the_shape = |slide: &Slide| match holes.len() < cells.len() {
        true => holes.iter().all(|&hole| slide.image(grid, hole).is_none()),
        false => cells.iter().all(|&cell| slide.image(grid, cell).is_some()),
    };
    let mut slides = Vec::new();
    for is_transposed in [false, true].into_iter().filter(|&is| !is || grid.can_be_transposed()) {
        for &row_map in &row_maps {
            let slide = |&column_map: &AxisMap| Slide { is_transposed, axes: [row_map, column_map] };
            slides.extend(column_maps.iter().map(slide).filter(keeps_the_shape));
        }
    }
    slides
}

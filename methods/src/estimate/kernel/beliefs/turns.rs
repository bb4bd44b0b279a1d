//! The order in which cells choose their moves, and which messages are refreshed before each.
//! All lanes follow one order, which is what lets them share instructions.
//!
//! The next cell is one with few choices left, near the last few; finding it takes a pass over the
//! cells. On this board of one-step moves, the order is 0 3 4 1 2 5:
//!
//! ```text
//! 0 1 2
//! 3 4 5
//! ```
//!
//! Refreshing every message at every turn would cost a pass over the board for each cell. So the
//! refreshes are planned once, by a rough model: a turn changes the chooser's neighbours, a refresh
//! passes a cell's change on, and a cell is refreshed only if its change matters to the chooser.

use std::collections::BTreeMap;
use std::ops::Range;

use leapcount_puzzle::Puzzle;

/// The share of a change at a cell that reaches its neighbours. These three were tuned on 10×10.
const DECAY: f64 = 0.8;
/// What a refresh is worth to later turns, where a neighbour of the chooser has influence 1.
const LASTING_INFLUENCE: f64 = 0.1;
const COST_OF_A_LINK: f64 = 0.02;
/// In choosing the next cell, one choice fewer counts as much as being touched this many turns later.
const TURNS_PER_CHOICE: i64 = 10;
/// Influence is followed this many moves beyond the chooser's neighbours.
const INFLUENCE_REACH: usize = 3;
/// A cell with more links than this hardly feels any one of them.
const MOST_LINKS_FELT: usize = 16;

/// Resampling takes a pass over the rest of the board, so it is done this many turns apart, or more
/// on a large board.
const TURNS_BETWEEN_RESAMPLINGS: usize = 20;
const MOST_RESAMPLINGS: usize = 16;
/// Before this turn the samples hardly differ.
const FIRST_RESAMPLED_TURN: usize = 10;

/// One direction of a move. Its index is also that of the message that arrives along it.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) neighbour: u32,
    /// The same move, seen from the neighbour.
    pub(super) back: u32,
}

/// A cell, and its links to the cells that have not had their turn.
#[derive(Clone, Copy)]
pub(super) struct CellLinks {
    pub(super) cell: u32,
    first_link: u32,
    links: u32,
}

impl CellLinks {
    #[inline(always)]
    pub(super) fn first(self, links: usize) -> Self {
        Self { links: links as u32, ..self }
    }

    #[inline(always)]
    pub(super) fn links(self) -> Range<usize> {
        self.first_link as usize..self.first_link as usize + self.links as usize
    }
}

pub(super) struct Turn {
    /// The chooser and all later cells, if the turn begins by resampling. Otherwise it is empty.
    pub(super) resampled: Vec<CellLinks>,
    /// The cells that send new messages before the choice, the most influential last.
    pub(super) refreshed: Vec<CellLinks>,
    pub(super) chooser: CellLinks,
    /// The later cells that have a neighbour among this and earlier ones.
    pub(super) frontier: Vec<u32>,
}

/// Cells are numbered by their turns here.
pub(super) struct TurnOrder {
    pub(super) turn_of: Vec<usize>,
    pub(super) links: Vec<Link>,
    /// Each cell with all its links, latest neighbour first, so that the links left are a prefix.
    pub(super) cells: Vec<CellLinks>,
    pub(super) turns: Vec<Turn>,
}

impl TurnOrder {
    pub(super) fn new(puzzle: &Puzzle, resamples: bool) -> Self {
        let order = greedy_order(puzzle);
        let mut turn_of = vec![0; order.len()];
        order.iter().enumerate().for_each(|(turn, &cell)| turn_of[cell] = turn);
        let mut neighbours: Vec<Vec<usize>> = order
            .iter()
            .map(|&cell| puzzle.neighbours(cell as u32).iter().map(|&next| turn_of[next as usize]).collect())
            .collect();
        let mut cells = Vec::new();
        let mut first_link = 0;
        for (cell, list) in (0..).zip(&mut neighbours) {
            list.sort_unstable_by(|a, b| b.cmp(a));
            cells.push(CellLinks { cell, first_link, links: list.len() as u32 });
            first_link += list.len() as u32;
        }
        let link = |cell: usize, neighbour: usize| Link {
            neighbour: neighbour as u32,
            back: cells[neighbour].first_link
                + neighbours[neighbour].partition_point(|&other| other > cell) as u32,
        };
        let links =
            neighbours.iter().enumerate().flat_map(|(cell, list)| list.iter().map(move |&next| (cell, next)));
        let links = links.map(|(cell, next)| link(cell, next)).collect();
        let turns = turns(neighbours, &cells, resamples);
        Self { turn_of, links, cells, turns }
    }
}

/// Greedily takes a cell with few choices left, and prefers one near the last few.
fn greedy_order(puzzle: &Puzzle) -> Vec<usize> {
    let mut choices: Vec<i64> = puzzle.cells().map(|cell| puzzle.neighbours(cell).len() as i64).collect();
    let mut touched_at = vec![0; choices.len()];
    let mut waiting: Vec<usize> = (0..choices.len()).collect();
    let mut order = Vec::new();
    while let Some((index, _)) = waiting
        .iter()
        .enumerate()
        .min_by_key(|&(_, &cell)| TURNS_PER_CHOICE * choices[cell] - touched_at[cell])
    {
        let cell = waiting.remove(index);
        order.push(cell);
        for &next in puzzle.neighbours(cell as u32) {
            choices[next as usize] -= 1;
            touched_at[next as usize] = order.len() as i64;
        }
    }
    order
}

/// Refreshes a cell when its unsent change, times its influence on the chooser, is worth its links.
fn turns(mut neighbours: Vec<Vec<usize>>, cells: &[CellLinks], resamples: bool) -> Vec<Turn> {
    let mut unsent_change = vec![0.0; cells.len()];
    let mut frontier: Vec<u32> = Vec::new();
    let turn = |chooser: usize| {
        let links_left = |cell: usize| cells[cell].first(neighbours[cell].len());
        let resampled = match resamples && is_time_to_resample(chooser, cells.len()) {
            true => (chooser..cells.len()).map(links_left).collect(),
            false => Vec::new(),
        };
        let mut influences: Vec<(usize, f64)> = influences(&neighbours, chooser).into_iter().collect();
        influences.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut refreshed = Vec::new();
        for &(cell, influence) in &influences {
            let links = neighbours[cell].len() as f64;
            if unsent_change[cell] * (influence + LASTING_INFLUENCE) > COST_OF_A_LINK * links {
                refreshed.push(links_left(cell));
                let passed_on = std::mem::take(&mut unsent_change[cell]) * DECAY / links;
                neighbours[cell].iter().for_each(|&next| unsent_change[next] += passed_on);
            }
        }
        let chooser = links_left(chooser);
        for next in std::mem::take(&mut neighbours[chooser.cell as usize]) {
            // The chooser is the earliest cell left, so it is last in each list.
            neighbours[next].pop();
            unsent_change[next] += 1.0;
            frontier.push(next as u32);
        }
        frontier.sort_unstable();
        frontier.dedup();
        frontier.retain(|&cell| cell > chooser.cell);
        Turn { resampled, refreshed, chooser, frontier: frontier.clone() }
    };
    (0..cells.len()).map(turn).collect()
}

fn is_time_to_resample(turn: usize, turns: usize) -> bool {
    let apart = TURNS_BETWEEN_RESAMPLINGS.max(turns / MOST_RESAMPLINGS);
    turn >= FIRST_RESAMPLED_TURN && (turns - turn).is_multiple_of(apart)
}

/// Roughly how much each nearby cell's messages matter to the chooser.
fn influences(neighbours: &[Vec<usize>], chooser: usize) -> BTreeMap<usize, f64> {
    let mut wave: BTreeMap<usize, f64> = neighbours[chooser].iter().map(|&cell| (cell, 1.0)).collect();
    let mut total = wave.clone();
    for _ in 0..INFLUENCE_REACH {
        for (cell, influence) in std::mem::take(&mut wave)
            .into_iter()
            .filter(|(cell, _)| neighbours[*cell].len() <= MOST_LINKS_FELT)
        {
            for &next in neighbours[cell].iter().filter(|&&next| next != chooser) {
                *wave.entry(next).or_default() += influence * DECAY / neighbours[cell].len() as f64;
            }
        }
        wave.iter().for_each(|(&cell, influence)| *total.entry(cell).or_default() += influence);
    }
    total
}

//! Random small puzzles, most of which have solutions and many of which have symmetries.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use leapcount_engine::{Count, Crew, Options, naive, prepare, run_locally};
use leapcount_ledger::Tiling;
use leapcount_methods::{MethodKind, Tuning};
use leapcount_shared::{Board, Clue, Graph, Grid, Group, Job, MethodSettings, Puzzle, Totals, Wrap};
use num_bigint::BigUint;

static NEVER: AtomicBool = AtomicBool::new(false);
pub(crate) const GO_ON: &AtomicBool = &NEVER;
const MOVES: [&str; 8] =
    ["wazir", "wazir", "king", "knight+wazir", "1,1+2,1", "1,0+2,0", "1,0+2,2", "1,1+2,0+3,0"];

pub(crate) fn rectangle(rows: usize, columns: usize, moves: &str, closed: bool) -> Puzzle {
    let grid = Grid::rectangle(rows, columns, moves.parse().unwrap()).unwrap();
    Puzzle::new(Board::Grid(grid), Vec::new(), closed).unwrap()
}

/// The settings of a new job of a method that sweeps. `None` if it does not take the puzzle.
pub(crate) fn latest(
    method: &MethodKind,
    puzzle: &Puzzle,
    seed: u64,
    unit_bytes: u64,
) -> Option<MethodSettings> {
    let mut tuning = Tuning::default();
    for (flag, value) in [("seed", seed), ("order-seed", seed), ("unit-memory", unit_bytes)] {
        tuning.set(flag, value);
    }
    Some(Job::choose(method, puzzle, &tuning, Crew::alone(GO_ON)).ok()?.method().clone())
}

/// Runs a whole job, and checks that its units tile the search.
pub(crate) fn totals(puzzle: &Puzzle, settings: MethodSettings) -> Totals {
    let job = Job::new(puzzle.clone(), settings);
    let mut ledger = BTreeMap::new();
    let totals = run_locally(prepare(&job).unwrap().as_ref(), Crew::alone(GO_ON), |unit, outcome, _| {
        assert!(ledger.insert(unit.key.clone(), (unit.clone(), outcome.finding.clone())).is_none());
    });
    let mut tiling = Tiling::new(&job);
    ledger.values().for_each(|(unit, finding)| tiling.add(unit, Some(finding)).unwrap());
    assert_eq!(tiling.finish(), Ok(()), "{puzzle:?}");
    totals.unwrap()
}

pub(crate) fn graph(edges: &[(usize, usize)], vertices: usize) -> Board {
    let names: Vec<String> = (0..vertices).map(|vertex| vertex.to_string()).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let edges: Vec<_> = edges.iter().map(|&(a, b)| (names[a], names[b])).collect();
    Board::Graph(Graph::new(&edges, &names, false).unwrap())
}

pub(crate) fn random_puzzle(rng: &mut Rng) -> Puzzle {
    small_puzzle(rng, |rng| if rng.u8(..5) == 0 { random_graph(rng) } else { random_shape(rng) })
}

pub(crate) fn random_wrapped_puzzle(rng: &mut Rng) -> Puzzle {
    small_puzzle(rng, |rng| {
        let Board::Grid(grid) = random_shape(rng) else { unreachable!() };
        grid.wrapped(rng.choice([Wrap::Rows, Wrap::Columns, Wrap::Both]).unwrap()).unwrap().into()
    })
}

fn small_puzzle(rng: &mut Rng, random_board: impl Fn(&mut Rng) -> Board) -> Puzzle {
    let closed = rng.u8(..3) == 0;
    let bare = loop {
        let puzzle = Puzzle::new(random_board(rng), Vec::new(), closed).unwrap();
        let log_size: f64 =
            puzzle.cells().map(|cell| (puzzle.neighbours(cell).len().max(1) as f64).ln()).sum();
        if log_size < 18.0 {
            break puzzle;
        }
    };
    if rng.bool() { bare } else { with_clues(rng, bare) }
}

fn random_graph(rng: &mut Rng) -> Board {
    let vertices = rng.usize(1..=13);
    let mut edges: Vec<_> =
        (0..rng.usize(..3 * vertices)).map(|_| (rng.usize(..vertices), rng.usize(..vertices))).collect();
    if rng.bool() {
        edges.extend((0..vertices).map(|vertex| (0, vertex)));
    }
    graph(&edges, vertices)
}

fn random_shape(rng: &mut Rng) -> Board {
    loop {
        let (rows, columns) = (rng.usize(1..=5), rng.usize(1..=5));
        let mut shape = vec![vec![true; columns]; rows];
        let (mirror, turn) = (rng.bool(), rng.bool());
        for _ in 0..rng.usize(..4) {
            let (row, column) = (rng.usize(..rows), rng.usize(..columns));
            shape[row][column] = false;
            shape[row][columns - 1 - column] &= !mirror;
            shape[rows - 1 - row][columns - 1 - column] &= !turn;
        }
        if let Ok(grid) = Grid::shaped(&shape, rng.choice(MOVES).unwrap().parse().unwrap()) {
            return Board::Grid(grid);
        }
    }
}

/// Clues from a real solution if there is one, and often with their images under a symmetry.
fn with_clues(rng: &mut Rng, bare: Puzzle) -> Puzzle {
    let length = bare.cell_count();
    let solution = rng.choice(naive::solutions(&bare)).unwrap_or_else(|| bare.cells().collect());
    let group = Group::of_board(&bare);
    let with = |motion| group.renumberings(motion).into_iter().map(move |renumbering| (motion, renumbering));
    let members: Vec<_> = group.motions().flat_map(with).collect();
    loop {
        let (motion, renumbering) = *rng.choice(&members).unwrap();
        let mut clues = Vec::new();
        for _ in 0..rng.usize(1..=2) {
            let position = [0, length - 1, rng.usize(..length)][rng.usize(..3)];
            let cell = solution[position];
            clues.push(Clue { number: position as u32 + 1, cell });
            if rng.bool() {
                let number = renumbering.apply(position, length) as u32 + 1;
                clues.push(Clue { number, cell: group.image(motion, cell) });
            }
        }
        if let Ok(puzzle) = Puzzle::new(bare.board().clone(), clues, bare.is_closed()) {
            return puzzle;
        }
    }
}

/// Checks that the tiling fails with any one unit dropped or doubled. Returns the number of units.
pub(crate) fn check_every_unit_is_needed(job: &Job) -> usize {
    let mut ledger = Vec::new();
    run_locally(prepare(job).unwrap().as_ref(), Crew::alone(GO_ON), |unit, outcome, _| {
        ledger.push((unit.clone(), outcome.finding.clone()));
    })
    .unwrap();
    ledger.sort_by(|a, b| a.0.key.cmp(&b.0.key));
    for (odd, copies) in (0..ledger.len()).flat_map(|index| [0, 1, 2].map(|copies| (index, copies))) {
        let mut tiling = Tiling::new(job);
        let mut rows = ledger
            .iter()
            .enumerate()
            .flat_map(|(index, row)| std::iter::repeat_n(row, if index == odd { copies } else { 1 }));
        let added = rows.try_for_each(|(unit, finding)| tiling.add(unit, Some(finding)));
        assert_eq!(added.and_then(|()| tiling.finish()).is_ok(), copies == 1, "{copies} of unit {odd}");
    }
    ledger.len()
}

/// Cliques in a ring, each of which shares one vertex with the next. A cycle crosses each from one
/// shared vertex to the other, and may take the rest in any order.
pub(crate) fn ring_of_cliques(cliques: usize, size: usize) -> (Puzzle, BigUint) {
    let vertices = cliques * (size - 1);
    let mut edges = Vec::new();
    for first in (0..vertices).step_by(size - 1) {
        edges.extend((first..first + size).flat_map(|b| (first..b).map(move |a| (a, b % vertices))));
    }
    let orders_inside: BigUint = (1..=size - 2).product();
    (Puzzle::new(graph(&edges, vertices), Vec::new(), true).unwrap(), orders_inside.pow(cliques as u32))
}

/// Counts by one method, or by any with `auto`, and compares every total with the naive counter's.
pub(crate) fn check_count(puzzle: &Puzzle, method: &str) -> Count {
    let count = Options::new().threads(1).memory(64 << 20).method(method).count(puzzle).unwrap();
    let expected = naive::totals(puzzle);
    assert_eq!(
        (count.solutions(), Some(count.up_to_symmetry()), count.canonical(), count.cycles()),
        (
            &expected.solutions,
            expected.up_to_symmetry.as_ref(),
            expected.canonical.as_ref(),
            expected.cycles.as_ref()
        ),
        "{puzzle:?} by {method}"
    );
    count
}

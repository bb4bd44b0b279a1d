//! Checks a DFS job's symmetry reduction by undoing it: the trunks' images must be the whole
//! tree. The group is worked out afresh here, as explicit permutations.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::dfs::units::{EndWeights, Pin, Term, Trunk};
use leapcount_puzzle::{Cell, Puzzle, Symmetry};

type Permutation = Vec<usize>;

/// Where a symmetry sends each cell and each position.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Action {
    cells: Permutation,
    positions: Permutation,
}

pub(super) fn check_trunks(puzzle: &Puzzle, trunks: &[Trunk]) -> Result<(), String> {
    let length = puzzle.cell_count();
    if puzzle.is_closed() && length < 3 {
        return if trunks.is_empty() {
            Ok(())
        } else {
            Err("a tour of under three cells has no trunks".into())
        };
    }
    let (mut main, mut symmetric) = (Vec::new(), Vec::new());
    for trunk in trunks {
        match &trunk.term {
            Term::All(ends) if trunk.stem.iter().all(|&cell| (cell as usize) < length) => {
                main.push((trunk, ends))
            }
            Term::FixedBy(symmetry) if trunk.stem.is_empty() => symmetric.push((*symmetry, trunk.weight)),
            _ => return Err("a trunk has an impossible stem".into()),
        }
    }
    let group = group(puzzle);
    let pin = Pin::of(puzzle);
    let keeps_pin = |action: &&Action| {
        pin.is_none_or(|Pin { cell, position }| {
            action.cells[cell as usize] == cell as usize && action.positions[position] == position
        })
    };
    let (plain, reversing): (Vec<&Action>, Vec<&Action>) =
        group.iter().filter(keeps_pin).partition(|action| action.positions.is_sorted());
    check_stems(puzzle, &plain, &main)?;
    check_end_weights(&plain, reversing.first().copied(), &main)?;
    check_burnside_terms(puzzle, &group, &symmetric)
}

/// Every motion with every renumbering that keeps the moves and the clues.
fn group(puzzle: &Puzzle) -> Vec<Action> {
    let length = puzzle.cell_count();
    let mut renumberings = BTreeSet::new();
    for turn in 0..if puzzle.is_closed() { length } else { 1 } {
        let mut positions: Permutation = (0..length).collect();
        positions.rotate_left(turn);
        renumberings.extend([positions.iter().rev().copied().collect(), positions]);
    }
    let clues: HashSet<(usize, usize)> =
        puzzle.clues().iter().map(|clue| (clue.position(), clue.cell as usize)).collect();
    let mut group = Vec::new();
    for motion in puzzle.board().symmetries() {
        let keeps_moves = |a: Cell| {
            puzzle.neighbours(a).iter().all(|&b| puzzle.is_move(motion[a as usize], motion[b as usize]))
        };
        let cells: Permutation = motion.iter().map(|&cell| cell as usize).collect();
        if puzzle.cells().all(keeps_moves) {
            let keeps_clues = |positions: &&Permutation| {
                clues.iter().all(|&(at, on)| clues.contains(&(positions[at], cells[on])))
            };
            let action =
                |positions: &Permutation| Action { cells: cells.clone(), positions: positions.clone() };
            group.extend(renumberings.iter().filter(keeps_clues).map(action));
        }
    }
    group
}

fn check_stems(puzzle: &Puzzle, plain: &[&Action], main: &[(&Trunk, &EndWeights)]) -> Result<(), String> {
    let length = puzzle.cell_count();
    let numberings = if puzzle.is_closed() && puzzle.clues().is_empty() { length } else { 1 };
    let mut stems: BTreeSet<Vec<usize>> = BTreeSet::new();
    for (Trunk { stem, weight, .. }, _) in main {
        let images: BTreeSet<Vec<usize>> = plain
            .iter()
            .map(|action| stem.iter().map(|&cell| action.cells[cell as usize]).collect())
            .collect();
        if *weight as usize != images.len() * numberings {
            return Err(format!(
                "stem {stem:?} has weight {weight} but stands for {}",
                images.len() * numberings
            ));
        }
        if stem.is_empty() || !images.into_iter().all(|image| stems.insert(image)) {
            return Err(format!("stem {stem:?} is searched twice"));
        }
    }
    let pin = Pin::of(puzzle);
    let mut pending = vec![Vec::new()];
    while let Some(path) = pending.pop() {
        if stems.remove(&path) {
            continue;
        }
        if !path.is_empty() && !stems.range(path.clone()..).next().is_some_and(|stem| stem.starts_with(&path))
        {
            return Err(format!("no stem covers the paths that begin {path:?}"));
        }
        let position = pin.map_or(path.len(), |pin| (pin.position + 1 + path.len()) % length);
        let head = path.last().map(|&head| head as Cell).or(pin.map(|pin| pin.cell));
        let can_follow = |&cell: &Cell| {
            head.is_none_or(|head| puzzle.is_move(head, cell))
                && !path.contains(&(cell as usize))
                && pin.is_none_or(|pin| pin.cell != cell)
                && puzzle.clues().iter().all(|clue| (clue.cell == cell) == (clue.position() == position))
        };
        pending.extend(puzzle.cells().filter(can_follow).map(|cell| [&path[..], &[cell as usize]].concat()));
    }
    stems.first().map_or(Ok(()), |stem| Err(format!("stem {stem:?} lies inside another or breaks the rules")))
}

/// A path and its reversed image must together count twice.
fn check_end_weights(
    plain: &[&Action],
    reversal: Option<&Action>,
    main: &[(&Trunk, &EndWeights)],
) -> Result<(), String> {
    let mut weights = HashMap::new();
    for ((trunk, ends), action) in
        main.iter().flat_map(|trunk| plain.iter().map(move |action| (trunk, action)))
    {
        for (end, &image) in (0..).zip(&action.cells) {
            let weight = ends.of(end);
            if *weights.entry((action.cells[trunk.stem[0] as usize], image)).or_insert(weight) != weight {
                return Err(format!("the end weights of stem {:?} are not symmetric", trunk.stem));
            }
        }
    }
    let is_right = |(&(start, end), &weight): (&(usize, usize), &u8)| match reversal {
        None => weight == 1,
        Some(Action { cells, .. }) => {
            weights.get(&(cells[end], cells[start])).is_none_or(|other| weight + other == 2)
        }
    };
    if weights.iter().all(is_right) {
        Ok(())
    } else {
        Err("a path and its reverse do not count twice in all".into())
    }
}

/// Each symmetry that can fix a solution must be conjugate to exactly one trunk's.
fn check_burnside_terms(puzzle: &Puzzle, group: &[Action], terms: &[(Symmetry, u32)]) -> Result<(), String> {
    let length = puzzle.cell_count();
    let motions = puzzle.board().symmetries();
    let can_fix =
        |action: &&Action| !action.cells.is_sorted() && periods(&action.cells) == periods(&action.positions);
    let mut uncovered: HashSet<&Action> = group.iter().filter(can_fix).collect();
    for &(symmetry, weight) in terms {
        let motion =
            motions.get(usize::from(symmetry.motion)).ok_or("a trunk names no motion of the board")?;
        let cells: Permutation = motion.iter().map(|&cell| cell as usize).collect();
        let positions: Permutation =
            (0..length).map(|position| symmetry.renumbering.apply(position, length)).collect();
        let conjugate = |by: &Action| Action {
            cells: relabel(&cells, &by.cells),
            positions: relabel(&positions, &by.positions),
        };
        let class: HashSet<Action> = group.iter().map(conjugate).collect();
        if class.len() != weight as usize || !class.iter().all(|action| uncovered.remove(action)) {
            return Err(format!("the solutions fixed by {symmetry:?} have the wrong weight"));
        }
    }
    if uncovered.is_empty() {
        Ok(())
    } else {
        Err("the solutions that some symmetry fixes have no trunk".into())
    }
}

/// How many steps bring each point home, sorted.
fn periods(permutation: &[usize]) -> Vec<usize> {
    let period = |home| {
        std::iter::successors(Some(home), |&at| Some(permutation[at]).filter(|&next| next != home)).count()
    };
    let mut periods: Vec<usize> = (0..permutation.len()).map(period).collect();
    periods.sort_unstable();
    periods
}

fn relabel(permutation: &[usize], names: &[usize]) -> Permutation {
    let mut relabelled = vec![0; permutation.len()];
    for (from, &to) in permutation.iter().enumerate() {
        relabelled[names[from]] = names[to];
    }
    relabelled
}

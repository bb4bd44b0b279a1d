//! The reference counter: it lists every solution, with no pruning and no use of symmetry.

use std::collections::HashSet;

use leapcount_shared::{Cell, ExactTotals, Group, Path, Puzzle, Renumbering};

/// Every solution of a small puzzle.
pub fn solutions(puzzle: &Puzzle) -> Vec<Path> {
    let mut found = Vec::new();
    for start in puzzle.cells() {
        extend(puzzle, &mut vec![start], &mut found);
    }
    found
}

fn extend(puzzle: &Puzzle, path: &mut Path, found: &mut Vec<Path>) {
    if path.len() == puzzle.cell_count() && puzzle.check_solution(path).is_ok() {
        found.push(path.clone());
    }
    for &next in puzzle.neighbours(path[path.len() - 1]) {
        if !path.contains(&next) {
            path.push(next);
            extend(puzzle, path, found);
            path.pop();
        }
    }
}

/// The totals of a small puzzle, by collecting one member of each class.
pub fn totals(puzzle: &Puzzle) -> ExactTotals {
    let solutions = solutions(puzzle);
    let group = Group::of_puzzle(puzzle);
    let classes = |least: &dyn Fn(&Path) -> Path| solutions.iter().map(least).collect::<HashSet<_>>().len();
    let up_to_symmetry = classes(&|path| {
        let plain = group.motions().filter(|&motion| group.has(motion, Renumbering::default()));
        let image = |motion| path.iter().map(|&cell| group.image(motion, cell)).collect();
        plain.map(image).min().expect("the identity is plain")
    });
    let canonical = classes(&|path| group.least_image(path));
    let cycles = classes(&|path| {
        let edge = |(&a, &b): (&Cell, &Cell)| a.min(b) << 16 | a.max(b);
        let mut edges: Vec<u32> = path.iter().zip(path.iter().cycle().skip(1)).map(edge).collect();
        edges.sort_unstable();
        edges
    });
    ExactTotals {
        solutions: solutions.len().into(),
        up_to_symmetry: Some(up_to_symmetry.into()),
        canonical: Some(canonical.into()),
        canonical_at_least: canonical.into(),
        cycles: puzzle.is_closed().then(|| cycles.into()),
    }
}

//! Finds one solution inside a slice, to keep beside its count, and takes a solution back to its
//! cycle so that it can be checked against the slice.
//!
//! The counts are gone by then, but the patterns remain. Undoing a random choice at each step, from
//! the last layer to the first, costs one binary search for each choice. Patterns know nothing of
//! pairings, so on six vertices this may give two triangles; it then tries again.

use leapcount_puzzle::{Cell, Path, Puzzle};

use super::adjacency::Adjacency;
use super::sweep::Sweep;
use crate::toolkit::Random;

const ATTEMPTS: usize = 200;

/// Any route back through the live patterns gives every vertex two edges. This tries random
/// routes until one is a single cycle.
pub(super) fn find_solution(sweep: &Sweep<'_>, puzzle: &Puzzle) -> Option<Path> {
    let mut random = Random::new([sweep.states(), 0, 0]);
    let cycle = (0..ATTEMPTS).find_map(|_| random_cycle(sweep, &mut random))?;
    let mut path: Path =
        cycle.into_iter().filter(|&vertex| vertex < puzzle.cell_count()).map(|cell| cell as Cell).collect();
    // The clues decide the direction and, on a closed tour, the first cell.
    for _ in 0..2 {
        for _ in 0..if puzzle.is_closed() { path.len() } else { 1 } {
            if puzzle.check_solution(&path).is_ok() {
                return Some(path);
            }
            path.rotate_left(puzzle.is_closed().into());
        }
        path.reverse();
    }
    None
}

/// It begins at the last vertex, which is outside the board unless the cycle is a closed tour.
fn random_cycle(sweep: &Sweep<'_>, random: &mut Random) -> Option<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); sweep.steps.len()];
    let mut pattern = *sweep.layers.last()?.patterns.first()?;
    for (step, before) in sweep.steps.iter().zip(&sweep.layers).rev() {
        let mut choices = step.choices.iter().filter(|choice| {
            choice.after.allows(pattern)
                && before.patterns.binary_search(&pattern.wrapping_add(choice.undo)).is_ok()
        });
        let choice = choices.nth(random.below(choices.clone().count()))?;
        pattern = pattern.wrapping_add(choice.undo);
        for other in choice.neighbours.into_iter().flatten().map(usize::from) {
            neighbours[other].push(usize::from(step.vertex));
            neighbours[usize::from(step.vertex)].push(other);
        }
    }
    let mut cycle = vec![neighbours.len() - 1];
    while let Some(&next) = neighbours[cycle[cycle.len() - 1]].iter().find(|next| !cycle.contains(next)) {
        cycle.push(next);
    }
    (cycle.len() == neighbours.len()).then_some(cycle)
}

/// The solution's cells followed by the vertices that close it, if the network has that cycle.
pub(super) fn cycle_of(network: &Adjacency, solution: &[Cell]) -> Option<Vec<usize>> {
    let mut cycle: Vec<usize> =
        solution.iter().map(|&cell| cell as usize).chain(solution.len()..network.len()).collect();
    // At most two vertices close a solution, so there are at most two orders of them.
    for _ in 0..2 {
        let is_edge = |(&a, &b): (&usize, &usize)| network.edges[a].iter().any(|edge| edge.to == b);
        if cycle.iter().zip(cycle.iter().cycle().skip(1)).all(is_edge) {
            return Some(cycle);
        }
        cycle[solution.len()..].reverse();
    }
    None
}

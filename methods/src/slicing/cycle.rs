//! Finds one solution inside a slice, to keep beside its count, and checks that one is inside.
//!
//! The search forces a random edge at a vertex with few choices, lets the rules of `reduction.rs`
//! run, and so on. It starts again if it gets stuck, and gives up after some tries.

use leapcount_puzzle::{Cell, Path, Puzzle};

use super::network::{EdgeId, Network, Vertex};
use super::reduction::{NoCycle, Reduction, Use};
use super::units::Cut;
use crate::toolkit::Random;

/// It tries until it has been through about this many vertices in all.
const VERTICES_IN_ALL: usize = 30_000;
/// It chooses among this many vertices, the first of the order that still have a choice.
const VERTICES_IN_VIEW: usize = 64;

/// The network's first vertices must be the puzzle's cells, and its cycles the solutions.
pub(crate) fn find_solution(
    puzzle: &Puzzle,
    network: &Network,
    answers: &[(Cut, u8)],
    order: &[Vertex],
) -> Option<Path> {
    let mut start = Reduction::of(network, answers)?;
    start.simplify().ok()?;
    let mut random = Random::new([answers.len() as u64, order.len() as u64, 0]);
    let tries = VERTICES_IN_ALL.div_ceil(network.vertices);
    let decided = (0..tries).find_map(|_| decide_every_edge(start.clone(), order, &mut random).ok())?;
    solution_along(puzzle, network, settled_edges(network, &decided))
}

/// The network's edges that every cycle with these answers uses, some of which their graph no longer has.
pub(crate) fn forced_edges(network: &Network, answers: &[(Cut, u8)]) -> Option<Vec<EdgeId>> {
    let mut reduction = Reduction::of(network, answers)?;
    reduction.simplify().ok()?;
    Some(settled_edges(network, &reduction).collect())
}

fn settled_edges(network: &Network, reduction: &Reduction) -> impl Iterator<Item = EdgeId> {
    (0..network.edges.len() as EdgeId)
        .filter(|&edge| matches!(reduction.edges[edge as usize].1, Use::Forced | Use::Merged))
}

/// A solution that goes round the cycle of these edges.
pub(crate) fn solution_along(
    puzzle: &Puzzle,
    network: &Network,
    edges: impl Iterator<Item = EdgeId>,
) -> Option<Path> {
    let mut neighbours = vec![Vec::new(); network.vertices];
    for edge in edges {
        let [a, b] = network.edges[edge as usize].ends.map(usize::from);
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    // It begins at the last vertex, which is outside the board unless the cycle is a closed tour.
    let first = network.vertices - 1;
    let walk = std::iter::successors(Some((first, *neighbours[first].first()?)), |&(before, at)| {
        Some((at, *neighbours[at].iter().find(|&&next| next != before)?))
    });
    let cells =
        walk.take(network.vertices).map(|(vertex, _)| vertex).filter(|&vertex| vertex < puzzle.cell_count());
    numbered_by_the_clues(puzzle, cells.map(|cell| cell as Cell).collect())
}

fn decide_every_edge(
    mut reduction: Reduction,
    mut order: &[Vertex],
    random: &mut Random,
) -> Result<Reduction, NoCycle> {
    loop {
        let choices = |vertex: Vertex| reduction.optional_edges(vertex).count();
        order = &order[order.iter().take_while(|&&vertex| choices(vertex) == 0).count()..];
        let in_view = order.iter().copied().filter(|&vertex| choices(vertex) > 0).take(VERTICES_IN_VIEW);
        let Some(vertex) = in_view.min_by_key(|&vertex| choices(vertex)) else { return Ok(reduction) };
        // Neighbours with few choices are the likeliest to be stranded.
        let urgency = |&edge: &EdgeId| choices(reduction.other_end(edge, vertex)) + random.below(3);
        let edge = reduction.optional_edges(vertex).min_by_key(urgency).expect("it has a choice");
        reduction.set(edge, Use::Forced);
        reduction.simplify()?;
    }
}

/// The clues decide the direction and, on a closed tour, the first cell.
pub(crate) fn numbered_by_the_clues(puzzle: &Puzzle, path: Path) -> Option<Path> {
    let reversed = path.iter().rev().copied().collect();
    [path, reversed].into_iter().find_map(|mut path: Path| {
        if let Some(clue) = puzzle.clues().first().filter(|_| puzzle.is_closed()) {
            let place = path.iter().position(|&cell| cell == clue.cell)?;
            path.rotate_left(place);
            path.rotate_right(clue.position());
        }
        puzzle.check_solution(&path).is_ok().then_some(path)
    })
}

/// Whether a solution, with the vertices that close it, is a cycle of the network that gives these answers.
pub(crate) fn gives_answers(network: &Network, solution: &[Cell], answers: &[(Cut, u8)]) -> bool {
    let closing = solution.len()..network.vertices;
    // At most two vertices close a solution, so there are at most two orders of them.
    [closing.clone().collect::<Vec<_>>(), closing.rev().collect()].into_iter().any(|closing| {
        let mut places = vec![0; network.vertices];
        for (place, vertex) in solution.iter().map(|&cell| cell as usize).chain(closing).enumerate() {
            places[vertex] = place;
        }
        let is_used = |edge: usize| {
            let [a, b] = network.edges[edge].ends.map(|end| places[usize::from(end)]);
            [1, network.vertices - 1].contains(&a.abs_diff(b))
        };
        let answer_to = |cut: &Cut| cut.edges.iter().filter(|&&edge| is_used(edge as usize)).count();
        (0..network.edges.len()).filter(|&edge| is_used(edge)).count() == network.vertices
            && answers.iter().all(|(cut, answer)| answer_to(cut) == usize::from(*answer))
    })
}

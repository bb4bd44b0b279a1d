//! The sum, over all symmetries but the identity, of the solutions that each one fixes.
//!
//! Two kinds of motion can fix a solution. One of order 2 can do so while the numbers are reversed, and
//! `frontier/terms.rs` has its quotient. One whose cycles of cells are all equally long can fix a closed
//! tour while the numbers go round, and `plain_sweep/turns.rs` counts those.
//!
//! A ring of 6 cells has 12 closed solutions, and 12 motions with 12 renumberings each. Every motion
//! maps the ring onto itself, and so fixes each solution under just one renumbering: the sum is 11 × 12,
//! and there are (12 + 132) / 144 = 1 classes.

use leapcount_puzzle::{Cell, Group, Puzzle, Renumbering, Symmetry};
use num_bigint::BigUint;
use num_integer::Integer;
use rustc_hash::FxHashSet;

use super::search::count_fixed;
use crate::Crew;
use crate::frontier::kernel::slicer::pricing;
use crate::frontier::terms::{MIN_CELLS, WeightedNetwork, fixed_solutions as reversed_quotient};
use crate::plain_sweep::{PlainEdge, Stopped, count_cycles};
use crate::slicing::{Graph, Link, Network, find_order};
use crate::toolkit::EndClues;

/// The effort of the search for an order, and the memory that it aims at.
const ORDER_VISITS: f64 = 1e7;
const ORDER_BYTES: u64 = 1 << 30;

pub(super) fn fixed_solutions(puzzle: &Puzzle, group: &Group, crew: Crew<'_>) -> Result<BigUint, Stopped> {
    let (length, clues) =
        (puzzle.cell_count(), EndClues::of(puzzle).filter(|_| puzzle.cell_count() >= MIN_CELLS));
    let mut sum = BigUint::ZERO;
    for (motion, alike) in kinds_of_motion(puzzle, group) {
        let images: Vec<Cell> = puzzle.cells().map(|cell| group.image(motion, cell)).collect();
        let renumberings = group.renumberings(motion);
        let Some(clues) = clues else {
            for renumbering in renumberings.into_iter().filter(|&it| (motion, it) != Default::default()) {
                sum += BigUint::from(count_fixed(puzzle, &images, renumbering, crew.cancel)?) * alike;
            }
            continue;
        };
        let order = order_of(group, motion, &group.base());
        let still = puzzle.cells().filter(|&cell| images[cell as usize] == cell).count();
        let still_positions = |it: &Renumbering| match length % 2 {
            1 => 1,
            _ => 2 * usize::from(it.shift.is_multiple_of(2)),
        };
        let reversals: Vec<_> =
            renumberings.into_iter().filter(|it| it.reversed && still_positions(it) == still).collect();
        if let (2, Some(&renumbering)) = (order, reversals.first()) {
            let WeightedNetwork { network, weight } =
                reversed_quotient(puzzle, clues, &images, Symmetry { motion: 0, renumbering });
            sum +=
                cycles(&network, &vec![0; network.edges.len()], 1, crew)? * weight * reversals.len() * alike;
        }
        if order > 1 && puzzle.is_closed() && puzzle.clues().is_empty() {
            sum += turned_tours(puzzle, &images, order, crew)? * length * alike;
        }
    }
    Ok(sum)
}

/// Whether a clue in mid-path leaves symmetric solutions to be found one by one.
pub(crate) fn needs_search(puzzle: &Puzzle) -> bool {
    let group = Group::of_puzzle(puzzle);
    EndClues::of(puzzle).is_none()
        && group.motions().skip(1).any(|motion| !group.renumberings(motion).is_empty())
}

/// Motions, each with the number of those that fix as many solutions: its conjugates, and their powers
/// of the same order. Clues leave so few symmetries that each stands alone.
fn kinds_of_motion(puzzle: &Puzzle, group: &Group) -> Vec<(usize, usize)> {
    if !puzzle.clues().is_empty() {
        return group.motions().filter(|&it| !group.renumberings(it).is_empty()).map(|it| (it, 1)).collect();
    }
    let base = group.base();
    let after = |motion: usize, cells: &[Cell]| -> Vec<Cell> {
        cells.iter().map(|&cell| group.image(motion, cell)).collect()
    };
    let (mut seen, mut kinds) = (FxHashSet::<Vec<Cell>>::default(), Vec::new());
    for motion in group.motions() {
        let (before, order) = (seen.len(), order_of(group, motion, &base));
        if seen.contains(&after(motion, &base)) {
            continue;
        }
        for by in group.motions() {
            let conjugate = |cell: &Cell| group.image(by, group.image(motion, group.source(by, *cell)));
            let mut power: Vec<Cell> = base.iter().map(conjugate).collect();
            if !seen.contains(&power) {
                for exponent in 1..=order {
                    seen.extend((exponent.gcd(&order) == 1).then(|| power.clone()));
                    power = power.iter().map(conjugate).collect();
                }
            }
        }
        kinds.push((motion, seen.len() - before));
    }
    kinds
}

fn order_of(group: &Group, motion: usize, base: &[Cell]) -> usize {
    let cycle_length = |&first: &Cell| {
        std::iter::successors(Some(first), |&cell| Some(group.image(motion, cell)).filter(|&it| it != first))
            .count()
    };
    base.iter().map(cycle_length).fold(1, |order, length| order.lcm(&length))
}

/// The tours, each in both directions, that a motion maps onto themselves without turning them round.
fn turned_tours(puzzle: &Puzzle, images: &[Cell], order: usize, crew: Crew<'_>) -> Result<BigUint, Stopped> {
    // Each cell's orbit, and the turns that lead to it from the orbit's first cell.
    let (mut places, mut leaders) = (vec![None; images.len()], Vec::new());
    for leader in puzzle.cells() {
        if places[leader as usize].is_none() {
            let orbit = std::iter::successors(Some(leader), |&cell| Some(images[cell as usize]));
            orbit
                .zip(0..order as u16)
                .for_each(|(cell, turns)| places[cell as usize] = Some((leaders.len(), turns)));
            leaders.push(leader);
        }
    }
    if leaders.len() * order != images.len() {
        return Ok(BigUint::ZERO);
    }
    let moves_of = |leader: Cell| puzzle.neighbours(leader).iter().filter_map(|&next| places[next as usize]);
    if let [only] = leaders[..] {
        return Ok(moves_of(only).filter(|&(_, turns)| usize::from(turns).gcd(&order) == 1).count().into());
    }
    let (mut network, mut all_turns) = (Network::new(leaders.len()), Vec::new());
    for (a, &leader) in leaders.iter().enumerate() {
        for (b, turns) in moves_of(leader).filter(|&(b, _)| a < b) {
            network.join(a, b, false);
            all_turns.push(turns);
        }
    }
    Ok(cycles(&network, &all_turns, order as u16, crew)? * 2u32)
}

/// `turns` has a number for each of the network's edges.
fn cycles(network: &Network, turns: &[u16], full_circle: u16, crew: Crew<'_>) -> Result<BigUint, Stopped> {
    let graph = Graph::unreduced(network);
    if graph.vertices().filter(|&vertex| graph.links_of(vertex).len() >= 2).count() < network.vertices {
        return Ok(BigUint::ZERO);
    }
    let order = find_order(&graph, &[], &pricing(ORDER_BYTES, 1.0), ORDER_VISITS, 0, crew);
    let edge = |(_, link): (_, Link)| PlainEdge {
        ends: network.edges[link.edge as usize].ends.map(usize::from),
        is_forced: false,
        turns: turns[link.edge as usize],
    };
    let edges: Vec<PlainEdge> = graph.links_in_order(&order).into_iter().map(edge).collect();
    count_cycles(network.vertices, &edges, full_circle, crew.cancel)
}

//! The sweep and the cuts against a plain search, on random networks.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use num_bigint::BigUint;

use super::sweep::{Limits, Swept, Unswept, sweep};
use crate::Crew;
use crate::slicing::units::Cut;
use crate::slicing::{Graph, Network, Vertex};

/// It may have parallel and twisted edges, as a quotient has.
fn random_network(rng: &mut Rng, vertices: usize, edges: usize) -> Network {
    let mut network = Network::new(vertices);
    network.is_twisted = rng.bool();
    for index in 0..edges {
        let a = index % vertices;
        let b = (a + if index < vertices { 1 } else { rng.usize(1..vertices) }) % vertices;
        network.join(a, b, network.is_twisted && rng.bool());
    }
    network
}

/// Each cycle once, as its edges.
fn cycles(network: &Network) -> Vec<Vec<u32>> {
    fn extend(network: &Network, path: &mut Vec<Vertex>, edges: &mut Vec<u32>, found: &mut Vec<Vec<u32>>) {
        let head = path[path.len() - 1];
        for (id, edge) in (0..).zip(&network.edges).filter(|(_, edge)| edge.ends.contains(&head)) {
            let next = edge.ends[0] + edge.ends[1] - head;
            edges.push(id);
            if path.len() == network.vertices && next == 0 && edges[0] < id {
                found.push(edges.clone());
            } else if !path.contains(&next) {
                path.push(next);
                extend(network, path, edges, found);
                path.pop();
            }
            edges.pop();
        }
    }
    let mut found = Vec::new();
    extend(network, &mut vec![0], &mut Vec::new(), &mut found);
    let twists =
        |cycle: &Vec<u32>| cycle.iter().filter(|&&edge| network.edges[edge as usize].is_twisted).count();
    found.retain(|cycle| (twists(cycle) % 2 == 1) == network.is_twisted);
    found
}

fn giving(cycles: &[Vec<u32>], answers: &[(Cut, u8)]) -> BigUint {
    let answer_of =
        |cycle: &Vec<u32>, cut: &Cut| cut.edges.iter().filter(|edge| cycle.contains(edge)).count() as u8;
    cycles
        .iter()
        .filter(|cycle| answers.iter().all(|(cut, answer)| answer_of(cycle, cut) == *answer))
        .count()
        .into()
}

fn swept(
    graph: &Graph,
    order: &[Vertex],
    most_bytes: u64,
    may_use_vectors: bool,
    threads: usize,
) -> Result<Swept, Unswept> {
    let never = AtomicBool::new(false);
    let limits = Limits { most_bytes, trial_bytes: None, may_use_vectors };
    sweep(graph, order, limits, &|_| (), Crew::new(NonZeroUsize::new(threads).unwrap(), &never))
}

fn shuffled(graph: &Graph, rng: &mut Rng) -> Vec<Vertex> {
    let mut order: Vec<Vertex> = graph.vertices().collect();
    rng.shuffle(&mut order);
    order
}

#[test]
fn any_cuts_in_any_order_leave_just_the_cycles_that_give_their_answers() {
    let (mut rng, mut with_cycles) = (Rng::with_seed(1), 0);
    for _ in 0..600 {
        let vertices = rng.usize(3..=10);
        let edges = rng.usize(vertices..=3 * vertices);
        let network = random_network(&mut rng, vertices, edges);
        let (cycles, mut answers) = (cycles(&network), Vec::new());
        loop {
            let Ok(graph) = Graph::of(&network, &answers).unwrap() else {
                assert_eq!(giving(&cycles, &answers), BigUint::ZERO, "{network:?} {answers:?}");
                break;
            };
            let order = shuffled(&graph, &mut rng);
            let count = swept(&graph, &order, 1 << 30, rng.bool(), 1).unwrap().count;
            assert_eq!(count, giving(&cycles, &answers), "{network:?} {answers:?} {order:?}");
            with_cycles += usize::from(count.bits() > 0 && !answers.is_empty());
            let some_edges = |vertex| {
                let optional = graph.links_of(vertex).iter().filter(|link| !link.is_forced);
                Some(graph.cut(vertex, optional.filter(|_| rng.bool()).map(|link| link.edge)))
                    .filter(|cut| !cut.edges.is_empty())
            };
            let Some(cut) = order.iter().copied().find_map(some_edges) else { break };
            answers.push((cut, rng.choice([0, 1, 1, 2]).unwrap()));
        }
    }
    assert!(with_cycles > 400, "{with_cycles}");
}

#[test]
fn a_sweep_that_fills_its_memory_counts_the_part_that_it_names() {
    let (mut rng, mut cut_down) = (Rng::with_seed(2), 0);
    for _ in 0..60 {
        let network = random_network(&mut rng, 22, 54);
        let Ok(graph) = Graph::of(&network, &[]).unwrap() else { continue };
        let order = shuffled(&graph, &mut rng);
        let most_bytes = swept(&graph, &order, 1 << 30, true, 1).unwrap().largest_layer / rng.u64(1..6);
        let Ok(part) = swept(&graph, &order, most_bytes, true, 1) else { continue };
        assert!(part.peak_bytes <= most_bytes);
        let alone = Graph::of(&network, &part.answers).unwrap();
        let expected =
            alone.map(|graph| swept(&graph, &shuffled(&graph, &mut rng), 1 << 30, true, 1).unwrap().count);
        assert_eq!(part.count, expected.unwrap_or_default());
        let again = swept(&graph, &order, most_bytes, false, 3).unwrap();
        assert_eq!((&again.count, &again.answers, again.entries), (&part.count, &part.answers, part.entries));
        cut_down += usize::from(!part.answers.is_empty() && part.count.bits() > 0);
    }
    assert!(cut_down > 10, "{cut_down}");
}

/// Its vertices take several steps each, and with doubled edges its sums pass 32 bits.
#[test]
fn a_complete_bipartite_graph_has_its_formulas_cycles() {
    let side = 8;
    for copies in [1usize, 2] {
        let mut network = Network::new(2 * side);
        for index in 0..side * side * copies {
            network.join(index % side, side + index / side % side, false);
        }
        let graph = Graph::of(&network, &[]).unwrap().unwrap();
        let order: Vec<Vertex> = graph.vertices().collect();
        let factorial = |n: usize| (1..=n).product::<BigUint>();
        let expected = factorial(side) * factorial(side - 1) / 2u32 * copies.pow(2 * side as u32);
        for may_use_vectors in [false, true] {
            assert_eq!(swept(&graph, &order, 1 << 30, may_use_vectors, 2).unwrap().count, expected);
        }
    }
}

//! Finds the order of a sweep, which decides its cost by many powers of ten.

use std::collections::VecDeque;

use super::annealer::{Annealer, HEAT, WINDOW};
use super::graph::Graph;
use super::network::Vertex;
use super::profile::{Model, Pricing, Profile};
use crate::Crew;
use crate::toolkit::Random;

const ATTEMPTS_PER_ROUND: u64 = 4;
/// A move visits each place once, in some 40 ns. The search ends once its visits have taken about
/// a fiftieth of the sweep's forecast time, or are as many as the caller allows.
const NANOSECONDS_PER_VISIT: f64 = 2000.0;
/// No annealing brings a frontier with this many vertices within any kernel's reach.
const HOPELESS_WIDTH: usize = 48;
const MOST_MOVES_PER_VERTEX: usize = 128;
/// A vertex with more edges than this joins the paths' ends, and says nothing of where a cell lies.
const MOST_LOCAL_EDGES: usize = 32;

/// The same arguments always give the same order. It costs no more than `hint`, which may be empty,
/// or an order of a larger graph.
pub(crate) fn find_order(
    graph: &Graph,
    hint: &[Vertex],
    pricing: &Pricing<'_, impl Model>,
    most_visits: f64,
    seed: u64,
    crew: Crew<'_>,
) -> Vec<Vertex> {
    let annealer = Annealer::new(graph);
    let layer_cost = |profile: Profile| pricing.layer_cost(profile);
    let price = |order: &[Vertex]| pricing.price(annealer.profiles(order).flatten());
    let mut best: Vec<Vertex> = graph.vertices().collect();
    best.sort_by_cached_key(|vertex| hint.iter().position(|hinted| hinted == vertex));
    let (mut best_price, mut visits, mut moves_per_vertex) = (price(&best), 0.0, 0);
    for round in 0.. {
        let attempts = crew.map((0..ATTEMPTS_PER_ROUND).collect(), |attempt| {
            let mut random = Random::new([seed, round, attempt]);
            // One attempt polishes the best order so far, and the rest start afresh.
            let (mut order, heat) = match attempt {
                0 if round > 0 => (best.clone(), HEAT / 3.0),
                _ => (greedy(graph, &annealer, layer_cost, attempt % 2 == 1, &mut random), HEAT),
            };
            annealer.anneal(&mut order, layer_cost, moves_per_vertex, heat, &mut random, crew.cancel);
            (price(&order), order)
        });
        for (price, order) in attempts {
            if price < best_price {
                (best_price, best) = (price, order);
            }
        }
        moves_per_vertex = (2 * moves_per_vertex).clamp(2, MOST_MOVES_PER_VERTEX);
        visits += (best.len().min(WINDOW) * best.len() * moves_per_vertex) as f64 * ATTEMPTS_PER_ROUND as f64;
        let is_hopeless = annealer.profiles(&best).flatten().any(|profile| profile.width() > HOPELESS_WIDTH);
        if visits * NANOSECONDS_PER_VISIT > best_price
            || visits > most_visits
            || is_hopeless
            || crew.is_cancelled()
        {
            break;
        }
    }
    best
}

/// Always sweeps a vertex that gives about the cheapest next layer, among those near the swept ones.
/// A long board is best begun at one end, so with `from_afar` it begins far from a random vertex.
pub(super) fn greedy(
    graph: &Graph,
    annealer: &Annealer,
    layer_cost: impl Fn(Profile) -> f64,
    from_afar: bool,
    random: &mut Random,
) -> Vec<Vertex> {
    let vertices: Vec<Vertex> = graph.vertices().collect();
    let local = |vertex: Vertex| {
        annealer.neighbours(vertex).filter(move |_| graph.links_of(vertex).len() <= MOST_LOCAL_EDGES)
    };
    let mut first = vertices[random.below(vertices.len())];
    if from_afar {
        let (mut is_seen, mut queue) = (vec![false; graph.links.len()], VecDeque::from([first]));
        while let Some(vertex) = queue.pop_front() {
            first = vertex;
            queue.extend(
                local(vertex).filter(|&next| !std::mem::replace(&mut is_seen[usize::from(next)], true)),
            );
        }
    }
    let (mut prefix, mut order) = (annealer.prefix(), Vec::with_capacity(vertices.len()));
    let (mut is_listed, mut near) = (vec![false; graph.links.len()], Vec::new());
    let mut unlisted = [first].into_iter().chain(vertices.iter().copied());
    while order.len() < vertices.len() {
        if near.is_empty() {
            near.extend(
                unlisted.find(|&vertex| !std::mem::replace(&mut is_listed[usize::from(vertex)], true)),
            );
        }
        let cost = |&vertex: &Vertex| match vertex {
            _ if prefix.is_decided(vertex) => 0.0,
            _ if near.len() > 1 && graph.links_of(vertex).len() > MOST_LOCAL_EDGES => f64::INFINITY,
            _ => layer_cost(prefix.profile_after(vertex)) * (1.0 + 0.5 * random.fraction()),
        };
        let (index, _) =
            near.iter().map(cost).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).expect("a vertex is near");
        let vertex = near.swap_remove(index);
        prefix.sweep(vertex);
        order.push(vertex);
        let two_away = local(vertex).flat_map(|next| local(next).chain([next]));
        near.extend(two_away.filter(|&next| !std::mem::replace(&mut is_listed[usize::from(next)], true)));
    }
    order
}

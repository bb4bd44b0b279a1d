//! Prices orders of a graph's vertices by a model, and improves them.
//!
//! A *move* takes one vertex out of the order, prices every place for it in one pass over the
//! edges, and puts it back in a random place that is nearly the best. A long order is improved one
//! window at a time, so a move costs the same on any graph.

use std::sync::atomic::{AtomicBool, Ordering};

use super::graph::{Degree, Graph};
use super::network::Vertex;
use super::profile::Profile;
use crate::toolkit::Random;

pub(super) const WINDOW: usize = 320;
/// How much worse than the best place a vertex may be put, at first.
pub(super) const HEAT: f64 = 0.4;

/// The layer after each vertex of an order; `None` for a vertex that takes no step.
pub(crate) fn profiles(graph: &Graph, order: &[Vertex]) -> Vec<Option<Profile>> {
    Annealer::new(graph).profiles(order).collect()
}

/// Each vertex's part of a profile for every set of its edges, and how a sweep moves through them.
pub(super) struct Annealer {
    /// Each vertex has a run of these, by its decided forced and optional edges.
    pub(super) parts: Vec<Profile>,
    /// By vertex: where its run begins, and the index for when it is swept.
    pub(super) first_part: Vec<u32>,
    pub(super) last_part: Vec<u32>,
    /// By vertex: each neighbour once, and how far their edges advance it in its run.
    pub(super) neighbours: Vec<Vec<(Vertex, u32)>>,
}

/// A set of swept vertices.
#[derive(Clone)]
pub(super) struct Prefix<'a> {
    annealer: &'a Annealer,
    /// Each vertex's index into the parts.
    at: Vec<u32>,
    pub(super) profile: Profile,
}

impl Prefix<'_> {
    /// Where a neighbour gets to. One that is swept has all its edges decided already.
    #[inline(always)]
    fn advanced(&self, neighbour: Vertex, advance: u32) -> u32 {
        (self.at[usize::from(neighbour)] + advance).min(self.annealer.last_part[usize::from(neighbour)])
    }

    #[inline(always)]
    fn change(&self, vertex: Vertex, to: u32) -> Profile {
        self.annealer.parts[to as usize] - self.annealer.parts[self.at[usize::from(vertex)] as usize]
    }

    /// The profile if this vertex were swept next.
    #[inline(always)]
    pub(super) fn profile_after(&self, vertex: Vertex) -> Profile {
        let own = self.profile + self.change(vertex, self.annealer.last_part[usize::from(vertex)]);
        let neighbours = self.annealer.neighbours[usize::from(vertex)].iter();
        neighbours
            .fold(own, |profile, &(next, advance)| profile + self.change(next, self.advanced(next, advance)))
    }

    #[inline(always)]
    pub(super) fn sweep(&mut self, vertex: Vertex) {
        let annealer = self.annealer;
        self.move_to(vertex, annealer.last_part[usize::from(vertex)]);
        for &(next, advance) in &annealer.neighbours[usize::from(vertex)] {
            self.move_to(next, self.advanced(next, advance));
        }
    }

    #[inline(always)]
    fn move_to(&mut self, vertex: Vertex, to: u32) {
        self.profile = self.profile + self.change(vertex, to);
        self.at[usize::from(vertex)] = to;
    }

    /// Whether the vertex has no undecided edge, so that sweeping it takes no step.
    #[inline(always)]
    pub(super) fn is_decided(&self, vertex: Vertex) -> bool {
        self.at[usize::from(vertex)] == self.annealer.last_part[usize::from(vertex)]
    }
}

impl Annealer {
    pub(super) fn new(graph: &Graph) -> Self {
        let degrees: Vec<Degree> =
            (0..graph.links.len()).map(|vertex| graph.degree(vertex as Vertex)).collect();
        let mut annealer =
            Self { parts: Vec::new(), first_part: Vec::new(), last_part: Vec::new(), neighbours: Vec::new() };
        for (&all, links) in degrees.iter().zip(&graph.links) {
            annealer.first_part.push(annealer.parts.len() as u32);
            for forced in 0..=all.forced {
                let part = |optional| {
                    if links.is_empty() {
                        Profile::default()
                    } else {
                        Profile::of_vertex(Degree { forced, optional }, all)
                    }
                };
                annealer.parts.extend((0..=all.optional).map(part));
            }
            annealer.last_part.push(annealer.parts.len() as u32 - 1);
            let advance = |to: Vertex, is_forced| {
                if is_forced { degrees[usize::from(to)].optional as u32 + 1 } else { 1 }
            };
            let mut edges: Vec<(Vertex, u32)> =
                links.iter().map(|link| (link.to, advance(link.to, link.is_forced))).collect();
            edges.sort_unstable();
            let together = |parallel: &[(Vertex, u32)]| {
                (parallel[0].0, parallel.iter().map(|(_, advance)| advance).sum())
            };
            annealer.neighbours.push(edges.chunk_by(|a, b| a.0 == b.0).map(together).collect());
        }
        annealer
    }

    pub(super) fn prefix(&self) -> Prefix<'_> {
        Prefix { annealer: self, at: self.first_part.clone(), profile: Profile::default() }
    }

    pub(super) fn neighbours(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> {
        self.neighbours[usize::from(vertex)].iter().map(|&(next, _)| next)
    }

    /// The layer after each vertex; `None` for a vertex that takes no step.
    pub(super) fn profiles(&self, order: &[Vertex]) -> impl Iterator<Item = Option<Profile>> {
        let mut prefix = self.prefix();
        order.iter().map(move |&vertex| {
            let takes_a_step = !prefix.is_decided(vertex);
            prefix.sweep(vertex);
            takes_a_step.then_some(prefix.profile)
        })
    }

    /// Makes about `moves_per_vertex` moves for each vertex. At first a place may be worse than the
    /// best by the share `heat`, and by the end not at all.
    pub(super) fn anneal(
        &self,
        order: &mut [Vertex],
        layer_cost: impl Fn(Profile) -> f64 + Copy,
        moves_per_vertex: usize,
        heat: f64,
        random: &mut Random,
        cancel: &AtomicBool,
    ) {
        let (mut prefix, mut start) = (self.prefix(), 0);
        loop {
            let end = (start + WINDOW).min(order.len());
            let moves = moves_per_vertex * (end - start);
            anneal_window(&prefix, &mut order[start..end], layer_cost, moves, heat, random, cancel);
            if end == order.len() {
                return;
            }
            // Windows overlap, so that a vertex can cross from one to the next.
            let next = end - WINDOW / 4;
            order[start..next].iter().for_each(|&vertex| prefix.sweep(vertex));
            start = next;
        }
    }
}

pub(super) fn anneal_window(
    start: &Prefix<'_>,
    best: &mut [Vertex],
    layer_cost: impl Fn(Profile) -> f64 + Copy,
    moves: usize,
    heat: f64,
    random: &mut Random,
    cancel: &AtomicBool,
) {
    let mut prefix = start.clone();
    let mut best_cost = best.iter().fold(0.0, |cost, &vertex| {
        let takes_a_step = !prefix.is_decided(vertex);
        prefix.sweep(vertex);
        cost + if takes_a_step { layer_cost(prefix.profile) } else { 0.0 }
    });
    let mut window = Window::new(start, best);
    for done in (0..moves).take_while(|_| !cancel.load(Ordering::Relaxed)) {
        let cooling = 1.0 - done as f64 / moves as f64;
        let cost = window.make_move(layer_cost, heat * cooling * cooling, random);
        if cost < best_cost {
            best_cost = cost;
            best.copy_from_slice(&window.order);
        }
    }
}

/// A stretch of an order, and the room that a move within it needs.
pub(super) struct Window<'a> {
    start: &'a Prefix<'a>,
    pub(super) order: Vec<Vertex>,
    prefix: Prefix<'a>,
    /// Its vertices and their neighbours.
    affected: Vec<Vertex>,
    /// By place: the cost of the layers up to the moved vertex's own.
    totals: Vec<f64>,
    /// By place: the cost of the layer that the vertex there makes if the moved one is before it.
    later: Vec<f64>,
}

impl<'a> Window<'a> {
    pub(super) fn new(start: &'a Prefix<'a>, order: &[Vertex]) -> Self {
        let mut affected: Vec<Vertex> =
            order.iter().flat_map(|&vertex| start.annealer.neighbours(vertex).chain([vertex])).collect();
        affected.sort_unstable();
        affected.dedup();
        let costs = vec![0.0; order.len()];
        Self {
            start,
            order: order.to_vec(),
            prefix: start.clone(),
            affected,
            totals: costs.clone(),
            later: costs,
        }
    }

    /// The new place may be worse than the best by the share `heat`. Returns the new order's cost.
    pub(super) fn make_move(
        &mut self,
        layer_cost: impl Fn(Profile) -> f64,
        heat: f64,
        random: &mut Random,
    ) -> f64 {
        let Self { start, order, prefix, affected, totals, later } = self;
        let annealer = start.annealer;
        let vertex = order.remove(random.below(order.len()));
        prefix.profile = start.profile;
        affected.iter().for_each(|&vertex| prefix.at[usize::from(vertex)] = start.at[usize::from(vertex)]);
        let (mut earlier, mut with_vertex) = (0.0, layer_cost(prefix.profile_after(vertex)));
        for place in 0..=order.len() {
            totals[place] = earlier + if prefix.is_decided(vertex) { 0.0 } else { with_vertex };
            let Some(&next) = order.get(place) else { break };
            let takes_a_step = !prefix.is_decided(next);
            // If its only undecided edges lead to the moved vertex, that one's step decides them.
            let shared = annealer.neighbours[usize::from(vertex)].iter().find(|&&(other, _)| other == next);
            let would_take_a_step = prefix.advanced(next, shared.map_or(0, |&(_, advance)| advance))
                != annealer.last_part[usize::from(next)];
            prefix.sweep(next);
            if takes_a_step {
                earlier += layer_cost(prefix.profile);
                with_vertex = layer_cost(prefix.profile_after(vertex));
            }
            later[place] = if would_take_a_step { with_vertex } else { 0.0 };
        }
        let mut rest = 0.0;
        for (total, later) in totals.iter_mut().zip(&*later).rev().skip(1) {
            rest += later;
            *total += rest;
        }
        let bar = totals.iter().copied().fold(f64::INFINITY, f64::min) * (1.0 + heat * random.fraction());
        let mut places = (0..totals.len()).filter(|&place| totals[place] <= bar);
        let place = places.nth(random.below(places.clone().count())).expect("the best place passes the bar");
        order.insert(place, vertex);
        totals[place]
    }
}

//! A network whose edges come and go, with an order that follows them.

use std::sync::atomic::AtomicBool;

use super::annealer::{Annealer, HEAT, Window, anneal_window};
use super::graph::{Degree, Graph};
use super::network::{Network, Vertex};
use super::order::greedy;
use super::profile::{Model, Pricing, Profile};
use crate::toolkit::Random;

pub(crate) struct Thinning<'a, M> {
    annealer: Annealer,
    pricing: &'a Pricing<'a, M>,
    /// By degree: where the annealer's parts for such a vertex begin.
    runs: Vec<u32>,
    /// Of all the network's vertices.
    pub(crate) order: Vec<Vertex>,
}

impl<'a, M: Model> Thinning<'a, M> {
    /// Begins with all the edges, of which none may be parallel, and with a greedy order.
    pub(crate) fn new(network: &Network, pricing: &'a Pricing<'a, M>, random: &mut Random) -> Self {
        let graph = Graph::unreduced(network);
        let neighbours = graph.links.iter().map(|links| {
            let mut neighbours: Vec<(Vertex, u32)> = links.iter().map(|link| (link.to, 1)).collect();
            neighbours.sort_unstable();
            neighbours
        });
        let (mut parts, mut runs) = (Vec::new(), Vec::new());
        for all in 0..=graph.links.iter().map(Vec::len).max().unwrap_or(0) {
            let degree = |optional| Degree { forced: 0, optional };
            // No cycle passes a vertex with under two edges, so it has no states.
            let part = |decided| match all {
                0 | 1 => Profile::default(),
                _ => Profile::of_vertex(degree(decided), degree(all)),
            };
            runs.push(parts.len() as u32);
            parts.extend((0..=all).map(part));
        }
        let unset = vec![0; network.vertices];
        let annealer =
            Annealer { parts, first_part: unset.clone(), last_part: unset, neighbours: neighbours.collect() };
        let mut thinning = Self { annealer, pricing, runs, order: Vec::new() };
        (0..network.vertices).for_each(|vertex| thinning.follow_degree(vertex));
        if !network.edges.is_empty() {
            thinning.order =
                greedy(&graph, &thinning.annealer, |layer| pricing.layer_cost(layer), false, random);
        }
        thinning
            .order
            .extend((0..network.vertices as Vertex).filter(|&vertex| graph.links_of(vertex).is_empty()));
        thinning
    }

    fn follow_degree(&mut self, vertex: usize) {
        let degree = self.annealer.neighbours[vertex].len();
        self.annealer.first_part[vertex] = self.runs[degree];
        self.annealer.last_part[vertex] = self.runs[degree] + degree as u32;
    }

    /// Takes one of the network's edges out, or puts it back.
    pub(crate) fn toggle(&mut self, [a, b]: [Vertex; 2]) {
        for (vertex, other) in [(usize::from(a), b), (usize::from(b), a)] {
            let neighbours = &mut self.annealer.neighbours[vertex];
            match neighbours.binary_search(&(other, 1)) {
                Ok(index) => drop(neighbours.remove(index)),
                Err(index) => neighbours.insert(index, (other, 1)),
            }
            self.follow_degree(vertex);
        }
    }

    /// The model's nanoseconds for a sweep in the present order.
    pub(crate) fn price(&self) -> f64 {
        self.pricing.price(self.annealer.profiles(&self.order).flatten())
    }

    /// Keeps the best order that it meets.
    pub(crate) fn anneal(&mut self, moves: usize, random: &mut Random) {
        let layer_cost = |layer| self.pricing.layer_cost(layer);
        anneal_window(
            &self.annealer.prefix(),
            &mut self.order,
            layer_cost,
            moves,
            HEAT,
            random,
            &AtomicBool::new(false),
        );
    }

    /// Keeps the last order, though it may be worse, so that it can leave a shape that the edges suit.
    pub(crate) fn wander(&mut self, moves: usize, heat: f64, random: &mut Random) {
        let start = self.annealer.prefix();
        let mut window = Window::new(&start, &self.order);
        for _ in 0..moves {
            window.make_move(|layer| self.pricing.layer_cost(layer), heat, random);
        }
        self.order = window.order;
    }
}

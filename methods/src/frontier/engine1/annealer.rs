//! Prices orders by the model, and improves them by simulated annealing.
//!
//! An order's price is the sum of its layers' states. A layer's states depend only on how many
//! two-way and three-way vertices it has, and sweeping a vertex changes those only at its
//! neighbours. So one pass over the edges prices an order, or every place for one vertex in it.
//!
//! For the square 0-1-2-3-0, where a vertex with no unswept neighbour has no choice left:
//!
//! ```text
//! order     two-way vertices in each layer   states
//! 0 1 2 3   2 2 0 0                          18 + 18 + 9 + 9 = 54
//! 0 2 1 3   2 0 0 0                          18 +  9 + 9 + 9 = 45
//! ```

use std::sync::LazyLock;

use super::adjacency::{Adjacency, Edge};
use super::model::states;
use super::schedule::MAX_SLOTS;
use crate::toolkit::Random;

/// How much worse than the best place a vertex may be put, at first.
pub(crate) const HEAT: f64 = 0.4;
const SIDE: usize = MAX_SLOTS + 1;

/// The model's states, by the numbers of two-way and three-way vertices.
static STATES: LazyLock<[[f64; SIDE]; SIDE]> = LazyLock::new(|| {
    std::array::from_fn(|two_way| std::array::from_fn(|three_way| states(0, two_way, three_way)))
});

#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub(crate) vertices: Vec<u16>,
    /// The model's states in all layers.
    pub(crate) states: f64,
}

/// The kinds of a frontier's vertices: the two-way count in the low half, the three-way in the high.
type Kinds = u32;

/// A layer's states. Past the table they keep rising, so that annealing is led back.
fn cost(kinds: Kinds) -> f64 {
    let (two_way, three_way) = (kinds as u16 as usize, (kinds >> 16) as usize);
    let excess = (two_way.saturating_sub(MAX_SLOTS) + three_way.saturating_sub(MAX_SLOTS)) as f64;
    STATES[two_way.min(MAX_SLOTS)][three_way.min(MAX_SLOTS)] * (1.0 + excess * excess * excess)
}

/// What a vertex with this many edges adds to the kinds, by its number of edges to swept vertices.
fn kinds(edges: usize) -> Vec<Kinds> {
    let kind = |edges_in: usize| match (edges_in, edges - edges_in) {
        (0, _) | (_, 0) => 0,
        (1, _) | (_, 1) => 1,
        _ => 1 << 16,
    };
    (0..=edges).map(kind).collect()
}

#[derive(Clone)]
pub(crate) struct Annealer {
    pub(crate) neighbours: Vec<Vec<u16>>,
    /// What each vertex adds to the frontier's kinds, by its number of edges to swept vertices.
    kinds: Vec<Vec<Kinds>>,
}

/// A set of swept vertices.
struct Prefix<'a> {
    annealer: &'a Annealer,
    /// Each vertex's edges to swept vertices; `None` once it is swept itself.
    edges_in: Vec<Option<u16>>,
    kinds: Kinds,
}

impl Prefix<'_> {
    /// The frontier's kinds if `vertex` were swept next.
    #[inline(always)]
    fn kinds_after(&self, vertex: u16) -> Kinds {
        let kind = |vertex: u16, more: usize| {
            self.edges_in[usize::from(vertex)]
                .map_or(0, |edges| self.annealer.kinds[usize::from(vertex)][usize::from(edges) + more])
        };
        let neighbours = self.annealer.neighbours[usize::from(vertex)].iter();
        neighbours.fold(self.kinds - kind(vertex, 0), |kinds, &next| kinds + kind(next, 1) - kind(next, 0))
    }

    #[inline(always)]
    fn sweep(&mut self, vertex: u16) {
        self.kinds = self.kinds_after(vertex);
        self.edges_in[usize::from(vertex)] = None;
        for &next in &self.annealer.neighbours[usize::from(vertex)] {
            self.edges_in[usize::from(next)] = self.edges_in[usize::from(next)].map(|edges| edges + 1);
        }
    }
}

impl Annealer {
    pub(crate) fn new(network: &Adjacency) -> Self {
        let distinct = |edges: &Vec<Edge>| {
            let mut neighbours: Vec<u16> = edges.iter().map(|edge| edge.to as u16).collect();
            neighbours.sort_unstable();
            neighbours.dedup();
            neighbours
        };
        let neighbours: Vec<Vec<u16>> = network.edges.iter().map(distinct).collect();
        Self { kinds: neighbours.iter().map(|list| kinds(list.len())).collect(), neighbours }
    }

    /// Removes an edge that is there, or adds one that is not.
    pub(crate) fn toggle(&mut self, [a, b]: [u16; 2]) {
        for (vertex, other) in [(usize::from(a), b), (usize::from(b), a)] {
            let list = &mut self.neighbours[vertex];
            match list.binary_search(&other) {
                Ok(index) => drop(list.remove(index)),
                Err(index) => list.insert(index, other),
            }
            self.kinds[vertex] = kinds(list.len());
        }
    }

    /// The model's states in all layers.
    pub(crate) fn states(&self, order: &[u16]) -> f64 {
        let mut prefix = self.prefix();
        order.iter().fold(0.0, |states, &vertex| {
            prefix.sweep(vertex);
            states + cost(prefix.kinds)
        })
    }

    /// A vertex whose neighbours are all swept costs no states, so annealing may put it off for
    /// long; but it holds a slot. If too many do, this sweeps each as soon as it can.
    pub(crate) fn free_slots(&self, order: &mut [u16]) {
        let mut turns = vec![0; order.len()];
        order.iter().enumerate().for_each(|(turn, &vertex)| turns[usize::from(vertex)] = turn);
        let around = |vertex: usize| self.neighbours[vertex].iter().map(|&next| turns[usize::from(next)]);
        let holds_slot =
            |vertex: usize, turn: usize| turn <= turns[vertex] && around(vertex).any(|other| other <= turn);
        if (0..order.len())
            .any(|turn| (0..order.len()).filter(|&vertex| holds_slot(vertex, turn)).count() >= MAX_SLOTS)
        {
            order.sort_by_key(|&vertex| {
                (2 * turns[usize::from(vertex)]).min(2 * around(vertex.into()).max().unwrap_or(0) + 1)
            });
        }
    }

    fn prefix(&self) -> Prefix<'_> {
        Prefix { annealer: self, edges_in: vec![Some(0); self.neighbours.len()], kinds: 0 }
    }

    /// Sweeps next the vertex that leaves the cheapest layer, give or take some noise.
    pub(crate) fn greedy(&self, random: &mut Random) -> Vec<u16> {
        let mut waiting: Vec<u16> = (0..self.neighbours.len() as u16).collect();
        let (mut prefix, mut order) = (self.prefix(), Vec::new());
        while !waiting.is_empty() {
            // So much noise makes the first vertex nearly a random one.
            let noise = if order.is_empty() { 1e3 } else { 0.5 };
            let costs = waiting
                .iter()
                .map(|&vertex| cost(prefix.kinds_after(vertex)) * (1.0 + noise * random.fraction()));
            let (index, _) = costs.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).expect("a vertex waits");
            order.push(waiting.swap_remove(index));
            prefix.sweep(order[order.len() - 1]);
        }
        order
    }

    /// Each move takes a vertex out, prices every place for it in one pass, and puts it back in a
    /// random place that is nearly the best.
    pub(crate) fn anneal(&self, mut order: Vec<u16>, moves: usize, heat: f64, random: &mut Random) -> Order {
        let mut best = Order { vertices: order.clone(), states: f64::INFINITY };
        let (mut before, mut after) = (vec![0.0; order.len()], vec![0.0; order.len()]);
        for done in 0..moves {
            let vertex = order.remove(random.below(order.len()));
            // A place costs the layers before it, without the vertex, and those after it, with it.
            let (mut prefix, mut sum) = (self.prefix(), 0.0);
            for place in 0..=order.len() {
                sum += cost(prefix.kinds);
                (before[place], after[place]) = (sum, cost(prefix.kinds_after(vertex)));
                order.get(place).inspect(|&&next| prefix.sweep(next));
            }
            let (totals, mut rest) = (&mut before, 0.0);
            for (total, after) in totals.iter_mut().zip(&after).rev() {
                rest += after;
                *total += rest;
            }
            let cooling = 1.0 - done as f64 / moves as f64;
            let bar = totals.iter().copied().fold(f64::INFINITY, f64::min)
                * (1.0 + heat * cooling * cooling * random.fraction());
            let mut places = (0..totals.len()).filter(|&place| totals[place] <= bar);
            let place =
                places.nth(random.below(places.clone().count())).expect("the best place passes the bar");
            order.insert(place, vertex);
            if totals[place] < best.states {
                best = Order { vertices: order.clone(), states: totals[place] };
            }
        }
        best
    }
}

//! Chooses the cut of a slice that is too large, and an order for each of its parts.
//!
//! The cuts worth trying ask a vertex on one of the widest frontiers about the edges that are
//! decided there, so that in each part it has one value instead of two or three. Each cut is priced
//! with the slice's own order; the best few are annealed a little, and the best of those some more.

use super::annealer::{Annealer, HEAT, WINDOW};
use super::graph::Graph;
use super::network::{Network, Vertex};
use super::profile::{Model, Pricing};
use super::units::{Approach, Cut, Slice, Split};
use crate::Crew;
use crate::toolkit::Random;

/// The frontiers whose vertices are tried.
const WIDEST_LAYERS: usize = 5;
/// How many cuts go on to each round of annealing, and its moves as a share of the last round's.
const ROUNDS: [(usize, f64); 3] = [(8, 0.125), (3, 0.5), (1, 1.0)];
/// The last round's moves take about this share of the slice's forecast time, within these limits.
const SHARE_OF_TIME: f64 = 0.002;
const MOST_MOVES_PER_VERTEX: f64 = 24.0;
const NANOSECONDS_PER_VISIT: f64 = 40.0;

pub(crate) struct Cutter<'a, M> {
    pub(crate) network: &'a Network,
    pub(crate) slice: &'a Slice,
    /// The slice's graph.
    pub(crate) graph: &'a Graph,
    pub(crate) pricing: Pricing<'a, M>,
    /// From 0 to 1: how much of the usual annealing to do. Only a forecast does less.
    pub(crate) effort: f64,
    pub(crate) crew: Crew<'a>,
}

/// One answer's graph and order.
#[derive(Default)]
struct Part {
    /// `None` if no cycle gives the answer.
    annealer: Option<Annealer>,
    order: Vec<Vertex>,
    price: f64,
}

impl<M: Model> Cutter<'_, M> {
    /// `None` if the graph has no optional edge, or the work is cancelled.
    pub(crate) fn best_split(&self) -> Option<Split> {
        let own = Annealer::new(self.graph);
        let moves =
            self.moves_per_vertex(self.pricing.price(own.profiles(&self.slice.approach.order).flatten()));
        let parts_of = |cut: &Cut| Cut::ANSWERS.map(|answer| self.part(&[(cut.clone(), answer)]));
        let price = |parts: &[Part; 3]| parts.iter().map(|part| part.price).sum::<f64>();
        // A large graph's parts are too large to keep for every candidate.
        let mut priced = self.crew.map(self.candidates(&own), |cut| (price(&parts_of(&cut)), cut));
        priced.sort_by(|a, b| a.0.total_cmp(&b.0));
        priced.truncate(ROUNDS[0].0);
        let mut tried = self.crew.map(priced, |(_, cut)| {
            let parts = parts_of(&cut);
            (cut, parts)
        });
        for (round, (cuts, share)) in (0..).zip(ROUNDS) {
            tried.sort_by(|a, b| price(&a.1).total_cmp(&price(&b.1)));
            tried.truncate(cuts);
            let parts = tried.iter_mut().flat_map(|(_, parts)| parts).collect();
            self.crew.map(parts, |part| self.anneal(part, (moves * share) as usize, round));
        }
        let (cut, parts) = tried.pop().filter(|_| !self.crew.is_cancelled())?;
        let whole = price(&parts);
        Some(Split { cut, kept: None, approaches: parts.map(|part| part.approach(whole)).into() })
    }

    /// The splits of a sweep that went on with these answers, and left the others.
    pub(crate) fn splits_beside(&self, kept: &[(Cut, u8)]) -> Vec<Split> {
        let others = kept.iter().enumerate().flat_map(|(index, (cut, own))| {
            let answers = Cut::ANSWERS.into_iter().filter(move |answer| answer != own);
            answers.map(move |answer| [&kept[..index], &[(cut.clone(), answer)]].concat())
        });
        let parts = self.crew.map(others.collect(), |answers| {
            let mut part = self.part(&answers);
            let moves = self.moves_per_vertex(part.price) as usize;
            self.anneal(&mut part, moves, 0);
            part
        });
        // The sweep has done its own share of the work.
        let own_price = if kept.is_empty() { 0.0 } else { self.part(&[]).price };
        let whole = own_price + parts.iter().map(|part| part.price).sum::<f64>();
        let mut approaches = parts.into_iter().map(|part| part.approach(whole));
        let split = |(cut, own): &(Cut, u8)| Split {
            cut: cut.clone(),
            kept: Some(*own),
            approaches: approaches.by_ref().take(2).collect(),
        };
        kept.iter().map(split).collect()
    }

    fn moves_per_vertex(&self, price: f64) -> f64 {
        let vertices = self.slice.approach.order.len();
        let visits = price * SHARE_OF_TIME / NANOSECONDS_PER_VISIT;
        self.effort * (visits / (vertices * vertices.min(WINDOW)) as f64).min(MOST_MOVES_PER_VERTEX)
    }

    fn candidates(&self, annealer: &Annealer) -> Vec<Cut> {
        let (graph, order) = (self.graph, &self.slice.approach.order);
        let turns = graph.turns(order).expect("the order was checked");
        let bytes =
            |(turn, profile): (usize, Option<_>)| Some((turn, self.pricing.model.work_and_bytes(profile?).1));
        let mut layers: Vec<(usize, f64)> = annealer.profiles(order).enumerate().filter_map(bytes).collect();
        layers.sort_by(|a, b| b.1.total_cmp(&a.1));
        let optional = |vertex: Vertex| graph.links_of(vertex).iter().filter(|link| !link.is_forced);
        let mut cuts = Vec::new();
        for &(turn, _) in layers.iter().take(WIDEST_LAYERS) {
            for &vertex in &order[turn + 1..] {
                let decided = optional(vertex).filter(|link| turns[usize::from(link.to)] <= turn);
                let cut = graph.cut(vertex, decided.map(|link| link.edge));
                if (1..optional(vertex).count()).contains(&cut.edges.len()) && !cuts.contains(&cut) {
                    cuts.push(cut);
                }
            }
        }
        if cuts.is_empty() {
            cuts.extend(
                order.iter().find_map(|&vertex| Some(graph.cut(vertex, [optional(vertex).next()?.edge]))),
            );
        }
        cuts
    }

    fn part(&self, more: &[(Cut, u8)]) -> Part {
        let answers = [&self.slice.answers, more].concat();
        let Ok(graph) = Graph::of(self.network, &answers).expect("the cuts are the graph's own") else {
            return Part::default();
        };
        let (annealer, order) = (Annealer::new(&graph), adapted(&self.slice.approach.order, &graph));
        Part {
            price: self.pricing.price(annealer.profiles(&order).flatten()),
            annealer: Some(annealer),
            order,
        }
    }

    fn anneal(&self, part: &mut Part, moves_per_vertex: usize, round: u64) {
        let Some(annealer) = part.annealer.as_ref().filter(|_| moves_per_vertex > 0) else { return };
        let (mut order, mut random) = (part.order.clone(), Random::new([part.price.to_bits(), round, 0]));
        annealer.anneal(
            &mut order,
            |profile| self.pricing.layer_cost(profile),
            moves_per_vertex,
            HEAT / 2.0,
            &mut random,
            self.crew.cancel,
        );
        let price = self.pricing.price(annealer.profiles(&order).flatten());
        if price < part.price {
            (part.order, part.price) = (order, price);
        }
    }
}

impl Part {
    fn approach(self, whole_price: f64) -> Approach {
        Approach { order: self.order, share: self.price / whole_price.max(1.0) }
    }
}

/// An earlier order, for a graph that has lost some vertices and gained others. A new one, such as
/// a part that was split off, comes as soon as its optional edges are all decided.
fn adapted(earlier: &[Vertex], graph: &Graph) -> Vec<Vertex> {
    let mut turns = vec![None; graph.links.len()];
    for (turn, &vertex) in earlier.iter().enumerate() {
        turns[usize::from(vertex)] = Some(2 * turn);
    }
    let turn_of = |vertex: Vertex| turns[usize::from(vertex)];
    let mut order: Vec<Vertex> = graph.vertices().collect();
    order.sort_by_cached_key(|&vertex| {
        let optional = graph.links_of(vertex).iter().filter(|link| !link.is_forced);
        turn_of(vertex).or_else(|| optional.filter_map(|link| turn_of(link.to)).max().map(|turn| turn + 1))
    });
    order
}

//! The graph of one slice, which a kernel sweeps.

use std::ops::RangeInclusive;

use super::network::{Edge, EdgeId, Network, Vertex};
use super::reduction::{NoCycle, Reduction, Use};
use super::units::Cut;

/// An edge, seen from one end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) to: Vertex,
    pub(crate) edge: EdgeId,
    /// Every cycle uses it.
    pub(crate) is_forced: bool,
    pub(crate) is_twisted: bool,
}

/// Its Hamiltonian cycles correspond one to one with those cycles of the network that give the
/// slice's answers.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    /// By vertex. A vertex that is not in the graph has none.
    pub(crate) links: Vec<Vec<Link>>,
    /// Whether a cycle must use an odd number of twisted edges, rather than an even one.
    pub(crate) is_twisted: bool,
}

/// How many of a vertex's edges there are, of each sort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Degree {
    pub(crate) forced: usize,
    pub(crate) optional: usize,
}

impl Degree {
    pub(crate) fn add(&mut self, link: &Link) {
        *if link.is_forced { &mut self.forced } else { &mut self.optional } += 1;
    }

    /// How many of these edges a cycle may use, at a vertex that has `all` edges.
    pub(crate) fn may_use(self, all: Self) -> RangeInclusive<u8> {
        let (forced_later, optional_later) = (all.forced - self.forced, all.optional - self.optional);
        let least = self.forced.max(2usize.saturating_sub(forced_later + optional_later));
        least as u8..=(self.forced + self.optional).min(2 - forced_later) as u8
    }
}

impl Graph {
    /// `None` if a cut does not fit the network.
    pub(crate) fn of(network: &Network, answers: &[(Cut, u8)]) -> Option<Result<Self, NoCycle>> {
        let mut reduction = Reduction::of(network, answers)?;
        Some(reduction.simplify().map(|()| Self::left_by(&reduction)))
    }

    /// The network as it is, with every edge optional.
    pub(crate) fn unreduced(network: &Network) -> Self {
        let mut links = vec![Vec::new(); network.vertices];
        for (edge, &Edge { ends: [a, b], is_twisted }) in (0..).zip(&network.edges) {
            let link = |to| Link { to, edge, is_forced: false, is_twisted };
            links[usize::from(a)].push(link(b));
            links[usize::from(b)].push(link(a));
        }
        Self { links, is_twisted: network.is_twisted }
    }

    fn left_by(reduction: &Reduction) -> Self {
        let mut links = vec![Vec::new(); reduction.is_present.len()];
        for (edge, &(ends, used)) in (0..).zip(&reduction.edges) {
            if matches!(used, Use::Optional | Use::Forced) {
                let [a, b] = ends.ends;
                let link =
                    |to| Link { to, edge, is_forced: used == Use::Forced, is_twisted: ends.is_twisted };
                links[usize::from(a)].push(link(b));
                links[usize::from(b)].push(link(a));
            }
        }
        Self { links, is_twisted: reduction.is_twisted }
    }

    pub(crate) fn vertices(&self) -> impl Iterator<Item = Vertex> {
        (0..self.links.len() as Vertex).filter(|&vertex| !self.links_of(vertex).is_empty())
    }

    pub(crate) fn links_of(&self, vertex: Vertex) -> &[Link] {
        &self.links[usize::from(vertex)]
    }

    pub(crate) fn degree(&self, vertex: Vertex) -> Degree {
        let mut degree = Degree::default();
        self.links_of(vertex).iter().for_each(|link| degree.add(link));
        degree
    }

    /// The network's vertex that this one is, or is a part of.
    pub(crate) fn origin(&self, vertex: Vertex) -> Vertex {
        vertex % (self.links.len() / 2) as Vertex
    }

    /// The cut that asks about these optional edges of a vertex.
    pub(crate) fn cut(&self, vertex: Vertex, edges: impl IntoIterator<Item = EdgeId>) -> Cut {
        let mut edges: Vec<EdgeId> = edges.into_iter().collect();
        edges.sort_unstable();
        Cut { vertex: self.origin(vertex), edges }
    }

    /// Each edge once, from the end that comes first in an order of all the vertices.
    pub(crate) fn links_in_order(&self, order: &[Vertex]) -> Vec<(Vertex, Link)> {
        let turns = self.turns(order).expect("the order is of this graph");
        let turn = |vertex: Vertex| turns[usize::from(vertex)];
        let all = order.iter().flat_map(|&from| self.links_of(from).iter().map(move |&link| (from, link)));
        let mut links: Vec<_> = all.filter(|(from, link)| turn(*from) < turn(link.to)).collect();
        links.sort_by_key(|(from, link)| (turn(*from), turn(link.to)));
        links
    }

    /// Each vertex's place in an order. `None` unless the order has every vertex once, and no other.
    pub(crate) fn turns(&self, order: &[Vertex]) -> Option<Vec<usize>> {
        let mut turns = vec![usize::MAX; self.links.len()];
        for (turn, &vertex) in order.iter().enumerate() {
            *turns.get_mut(usize::from(vertex))? = turn;
        }
        let is_whole = self.vertices().all(|vertex| turns[usize::from(vertex)] != usize::MAX);
        (is_whole && self.vertices().count() == order.len()).then_some(turns)
    }
}

//! A network as a list of edges for each vertex.

use crate::slicing::Network;

/// An edge, seen from one end. Edges may be parallel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) to: usize,
    /// On a quotient, whether the edge leads an odd number of turns on: see `terms.rs`.
    pub(crate) is_twisted: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Adjacency {
    pub(crate) edges: Vec<Vec<Edge>>,
    /// Whether a cycle must use an odd number of twisted edges, rather than an even one.
    pub(crate) is_twisted: bool,
}

impl Adjacency {
    pub(crate) fn new(vertices: usize) -> Self {
        Self { edges: vec![Vec::new(); vertices], is_twisted: false }
    }

    pub(crate) fn len(&self) -> usize {
        self.edges.len()
    }

    pub(crate) fn join(&mut self, a: usize, b: usize, is_twisted: bool) {
        self.edges[a].push(Edge { to: b, is_twisted });
        self.edges[b].push(Edge { to: a, is_twisted });
    }
}

impl From<&Network> for Adjacency {
    fn from(network: &Network) -> Self {
        let mut adjacency = Self { is_twisted: network.is_twisted, ..Self::new(network.vertices) };
        for edge in &network.edges {
            adjacency.join(edge.ends[0].into(), edge.ends[1].into(), edge.is_twisted);
        }
        adjacency
    }
}

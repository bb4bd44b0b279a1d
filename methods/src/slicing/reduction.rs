//! Turns the answers to cuts into a smaller graph that has just those cycles.
//!
//! Say that a cut asks about the edges a and b of a vertex v, whose other edges are c and d:
//!
//! ```text
//!  a   c        answer 0          answer 1           answer 2
//!   \ /               c          a         c          a
//!    v               /            \       /            \
//!   / \             v              v'====v              v
//!  b   d             \            /       \            /
//!                     d          b         d          b
//! ```
//!
//! `====` is a *forced* edge, which every cycle uses. Three rules then run until none applies: a
//! vertex with two edges uses both; one with two forced edges loses its others, and gives way to a
//! single forced edge; and an edge beside a forced one would close a short loop, so it goes.
//! Where short loops are allowed, vertices only gain forced edges and lose optional ones.

use std::collections::VecDeque;

use super::network::{Edge, EdgeId, Network, Vertex};
use super::units::Cut;

/// Fewer vertices than this would need parallel edges to hold a cycle.
const FEWEST_VERTICES: usize = 3;

/// No cycle gives these answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NoCycle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Use {
    Optional,
    Forced,
    /// Forced, and now a part of another forced edge.
    Merged,
    Deleted,
}

/// A network on its way to a smaller graph. The part of vertex `v` that a cut splits off is vertex
/// `v + n`, where `n` is the network's number of vertices.
#[derive(Clone, Debug)]
pub(crate) struct Reduction {
    pub(super) edges: Vec<(Edge, Use)>,
    /// It may list edges that are gone.
    incident: Vec<Vec<EdgeId>>,
    pub(super) is_present: Vec<bool>,
    present: usize,
    to_examine: VecDeque<Vertex>,
    is_waiting: Vec<bool>,
    pub(super) is_twisted: bool,
    allows_many_loops: bool,
    has_no_cycle: bool,
}

impl Reduction {
    /// `None` if a cut is not about edges at its vertex, or at one part of it.
    pub(crate) fn of(network: &Network, answers: &[(Cut, u8)]) -> Option<Self> {
        let vertices = network.vertices;
        let mut incident = vec![Vec::new(); 2 * vertices];
        for (id, edge) in (0..).zip(&network.edges) {
            edge.ends.iter().for_each(|&end| incident[usize::from(end)].push(id));
        }
        let mut reduction = Self {
            edges: network.edges.iter().map(|&edge| (edge, Use::Optional)).collect(),
            incident,
            is_present: (0..2 * vertices).map(|vertex| vertex < vertices).collect(),
            present: vertices,
            to_examine: VecDeque::new(),
            is_waiting: vec![false; 2 * vertices],
            is_twisted: network.is_twisted,
            allows_many_loops: network.allows_many_loops,
            has_no_cycle: vertices < FEWEST_VERTICES,
        };
        for (cut, answer) in answers {
            let is_at_vertex = |&id: &EdgeId| {
                network.edges.get(id as usize).is_some_and(|edge| edge.ends.contains(&cut.vertex))
            };
            let is_sound = cut.edges.is_sorted_by(|a, b| a < b) && cut.edges.iter().all(is_at_vertex);
            is_sound.then(|| reduction.apply(cut, *answer))??;
        }
        (0..2 * vertices).for_each(|vertex| reduction.examine_later(vertex as Vertex));
        Some(reduction)
    }

    /// No rule has run yet, so the only forced edges are those between the parts of a vertex.
    fn apply(&mut self, cut: &Cut, answer: u8) -> Option<()> {
        let split_off = cut.vertex + (self.incident.len() / 2) as Vertex;
        let holds_all = |part: &Vertex| {
            let mut live =
                cut.edges.iter().map(|&id| self.edges[id as usize]).filter(|(_, used)| *used != Use::Deleted);
            live.all(|(edge, _)| edge.ends.contains(part))
        };
        let part = [cut.vertex, split_off].into_iter().find(holds_all).filter(|_| !cut.edges.is_empty())?;
        let needed = if self.is_present[usize::from(split_off)] { 1 } else { 2 };
        let (inside, outside): (Vec<EdgeId>, Vec<EdgeId>) =
            self.optional_edges(part).partition(|id| cut.edges.binary_search(id).is_ok());
        match answer {
            0 => inside.into_iter().for_each(|id| self.set(id, Use::Deleted)),
            _ if answer > needed => self.has_no_cycle = true,
            _ if answer == needed => outside.into_iter().for_each(|id| self.set(id, Use::Deleted)),
            _ => self.split(part, split_off, inside),
        }
        Some(())
    }

    fn split(&mut self, vertex: Vertex, split_off: Vertex, mut moved: Vec<EdgeId>) {
        self.incident[usize::from(vertex)].retain(|id| !moved.contains(id));
        moved.iter().for_each(|&id| self.move_end(id, vertex, split_off));
        let between = self.edges.len() as EdgeId;
        self.edges.push((Edge { ends: [vertex, split_off], is_twisted: false }, Use::Forced));
        self.incident[usize::from(vertex)].push(between);
        moved.push(between);
        self.incident[usize::from(split_off)] = moved;
        self.is_present[usize::from(split_off)] = true;
        self.present += 1;
    }

    /// Runs the rules until none applies.
    pub(crate) fn simplify(&mut self) -> Result<(), NoCycle> {
        while let Some(vertex) = self.to_examine.pop_front().filter(|_| !self.has_no_cycle) {
            self.is_waiting[usize::from(vertex)] = false;
            if self.is_present[usize::from(vertex)] {
                self.has_no_cycle = self.examine(vertex).is_err();
            }
        }
        if self.has_no_cycle { Err(NoCycle) } else { Ok(()) }
    }

    fn examine(&mut self, vertex: Vertex) -> Result<(), NoCycle> {
        let edges = &self.edges;
        self.incident[usize::from(vertex)]
            .retain(|&id| matches!(edges[id as usize].1, Use::Optional | Use::Forced));
        let (forced, optional): (Vec<EdgeId>, Vec<EdgeId>) =
            self.incident[usize::from(vertex)].iter().partition(|&&id| edges[id as usize].1 == Use::Forced);
        match (&forced[..], optional.len()) {
            ([_, _, _, ..], _) | ([], 0 | 1) | ([_], 0) => return Err(NoCycle),
            ([], 2) | ([_], 1) => optional.into_iter().for_each(|id| self.set(id, Use::Forced)),
            ([_, _], 1..) => optional.into_iter().for_each(|id| self.set(id, Use::Deleted)),
            _ if self.allows_many_loops => {}
            (&[first, second], 0) => self.bypass(vertex, first, second)?,
            (&[only], _) => {
                for id in optional {
                    if self.other_end(id, vertex) == self.other_end(only, vertex) {
                        self.set(id, Use::Deleted);
                    }
                }
            }
            ([], _) => {}
        }
        Ok(())
    }

    /// Replaces a vertex and its two forced edges by one forced edge.
    fn bypass(&mut self, vertex: Vertex, kept: EdgeId, merged: EdgeId) -> Result<(), NoCycle> {
        let [before, after] = [kept, merged].map(|id| self.other_end(id, vertex));
        if before == after {
            return Err(NoCycle);
        }
        if self.present > FEWEST_VERTICES {
            self.set(merged, Use::Merged);
            self.edges[kept as usize].0.is_twisted ^= self.edges[merged as usize].0.is_twisted;
            self.move_end(kept, vertex, after);
            self.incident[usize::from(after)].push(kept);
            self.examine_later(before);
            self.is_present[usize::from(vertex)] = false;
            self.present -= 1;
        }
        Ok(())
    }

    pub(super) fn optional_edges(&self, vertex: Vertex) -> impl Iterator<Item = EdgeId> {
        self.incident[usize::from(vertex)]
            .iter()
            .copied()
            .filter(|&id| self.edges[id as usize].1 == Use::Optional)
    }

    pub(super) fn other_end(&self, id: EdgeId, vertex: Vertex) -> Vertex {
        let [a, b] = self.edges[id as usize].0.ends;
        if a == vertex { b } else { a }
    }

    pub(super) fn set(&mut self, id: EdgeId, used: Use) {
        self.edges[id as usize].1 = used;
        self.edges[id as usize].0.ends.into_iter().for_each(|end| self.examine_later(end));
    }

    fn move_end(&mut self, id: EdgeId, from: Vertex, to: Vertex) {
        self.edges[id as usize].0.ends = [self.other_end(id, from), to];
    }

    fn examine_later(&mut self, vertex: Vertex) {
        if !std::mem::replace(&mut self.is_waiting[usize::from(vertex)], true) {
            self.to_examine.push_back(vertex);
        }
    }
}

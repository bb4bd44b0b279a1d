//! The steps of a sweep. Each decides a few optional edges of one vertex.
//!
//! A vertex's *value* is how many of its decided optional edges are used. Only the values that can
//! still meet its need are kept. For a vertex that needs two of four edges:
//!
//! ```text
//! decided   0   1     2       3     4
//! values    0   0 1   0 1 2   1 2   2
//! ```

use crate::slicing::{Graph, Vertex};

/// A step's table grows as 3 to the power of its edges.
const MOST_EDGES: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Values {
    pub(super) least: usize,
    pub(super) count: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct AxisChange {
    pub(super) vertex: Vertex,
    pub(super) before: Values,
    pub(super) after: Values,
}

#[derive(Debug)]
pub(super) struct Step {
    /// The vertex whose edges they are comes first.
    pub(super) changes: Vec<AxisChange>,
    /// Each edge's other end, as an index into the changes.
    pub(super) other_ends: Vec<usize>,
}

impl Step {
    pub(super) fn touches(&self, vertex: Vertex) -> bool {
        self.changes.iter().any(|change| change.vertex == vertex)
    }

    /// The sets of its edges that may be used together: none, one or two.
    pub(super) fn choices(&self) -> impl Iterator<Item = u32> {
        (0..1u32 << self.other_ends.len()).filter(|edges| edges.count_ones() <= 2)
    }

    /// How many of the chosen edges are at the vertex of this change.
    pub(super) fn used_at(&self, change: usize, choice: u32) -> usize {
        let is_there =
            |(edge, &other): (usize, &usize)| choice >> edge & 1 == 1 && (change == 0 || change == other);
        self.other_ends.iter().enumerate().filter(|&edge| is_there(edge)).count()
    }
}

pub(super) fn steps(graph: &Graph, order: &[Vertex]) -> Vec<Step> {
    let (mut decided, mut is_swept) = (vec![0; graph.links.len()], vec![false; graph.links.len()]);
    let degrees: Vec<_> = (0..graph.links.len()).map(|vertex| graph.degree(vertex as Vertex)).collect();
    let values = |vertex: Vertex, decided: usize| {
        let degree = degrees[usize::from(vertex)];
        let need = 2 - degree.forced;
        let least = need.saturating_sub(degree.optional - decided);
        Values { least, count: need.min(decided) + 1 - least }
    };
    let mut steps = Vec::new();
    for &vertex in order {
        let undecided =
            graph.links_of(vertex).iter().filter(|link| !link.is_forced && !is_swept[usize::from(link.to)]);
        let others: Vec<Vertex> = undecided.map(|link| link.to).collect();
        for others in others.chunks(MOST_EDGES) {
            let mut vertices = [&[vertex], others].concat();
            vertices[1..].sort_unstable();
            vertices.dedup();
            let change = |&own: &Vertex| {
                let decided = &mut decided[usize::from(own)];
                let before = values(own, *decided);
                *decided += others.iter().filter(|&&other| own == vertex || own == other).count();
                AxisChange { vertex: own, before, after: values(own, *decided) }
            };
            let index = |other: &Vertex| vertices.iter().position(|own| own == other).expect("it was listed");
            steps.push(Step {
                changes: vertices.iter().map(change).collect(),
                other_ends: others.iter().map(index).collect(),
            });
        }
        is_swept[usize::from(vertex)] = true;
    }
    steps
}

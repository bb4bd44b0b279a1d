//! The complete search: backtracking over edges, with restarts.
//!
//! It chooses an edge at the vertex that has the least choice for its *blame*, which grows with each
//! conflict there. After a conflict it removes the edge that it last chose. When a budget of
//! failures runs out it starts afresh, but keeps the blame, and the edges removed before any choice.
//! A step scans every vertex, and the number of steps can be exponential.
//!
//! For example, let v have one chosen edge, and open edges to a and b. The search chooses v-a, which
//! removes v-b. If that ends in a conflict, it undoes both and removes v-a, which chooses v-b. If
//! that fails too, an earlier choice was wrong; with none to undo, there is no solution.

use std::ops::ControlFlow;

use leapcount_methods::toolkit::Random;

use super::edges::{Conflict, Edges, Kept, State};
use super::limit::{Ending, Limit};
use super::numbers::Inference;
use super::ring::{Edge, Vertex};

/// Recent conflicts count for more.
const BLAME_GROWTH: f32 = 1.02;

pub(super) struct Search<'a, N> {
    pub(super) edges: Edges<'a>,
    numbers: N,
    blame: Vec<f32>,
    fresh_blame: f32,
}

impl<'a, N: Inference> Search<'a, N> {
    pub(super) fn new(mut edges: Edges<'a>, mut numbers: N, random: &mut Random) -> Result<Self, Conflict> {
        numbers.settle(&mut edges, 0)?;
        let blame = edges.ring.vertices().map(|_| 4.0 + random.fraction() as f32).collect();
        Ok(Self { edges, numbers, blame, fresh_blame: 1.0 })
    }

    /// Shows `visit` each cycle that it meets. Returns `None` after `failures` dead ends, ready to
    /// run again; a later run may meet the same cycles. If it `avoids_repeats`, it goes on to the end
    /// once it has met one.
    pub(super) fn run(
        &mut self,
        mut failures: u64,
        avoids_repeats: bool,
        random: &mut Random,
        limit: Limit<'_>,
        mut visit: impl FnMut(&[[Vertex; 2]]) -> ControlFlow<()>,
    ) -> Option<Ending> {
        let mut choices: Vec<(Edge, usize, usize)> = Vec::new();
        while !limit.is_reached() {
            let mut is_kept = match self.pick(random) {
                Some(edge) => {
                    choices.push((edge, self.edges.mark(), self.numbers.mark()));
                    self.decide(Edges::choose, edge)
                }
                None if visit(&self.edges.links()).is_break() => return Some(Ending::Stopped),
                None => {
                    failures = if avoids_repeats { u64::MAX } else { failures };
                    false
                }
            };
            while !is_kept {
                let Some((edge, edges, numbers)) = choices.pop() else { return Some(Ending::Exhausted) };
                self.edges.undo(edges);
                self.numbers.undo(numbers);
                is_kept = self.decide(Edges::remove, edge);
                failures = failures.saturating_sub(1);
            }
            if failures == 0 {
                if let Some(&(_, edges, numbers)) = choices.first() {
                    self.edges.undo(edges);
                    self.numbers.undo(numbers);
                }
                return None;
            }
        }
        Some(Ending::OutOfTime)
    }

    fn decide(&mut self, act: fn(&mut Edges<'a>, Edge) -> Kept, edge: Edge) -> bool {
        let mark = self.edges.mark();
        let kept = act(&mut self.edges, edge)
            .and_then(|()| self.edges.settle())
            .and_then(|()| self.numbers.settle(&mut self.edges, mark));
        let Err(Conflict(vertex)) = kept else { return true };
        for vertex in self.edges.ring.ends[edge as usize].into_iter().chain([vertex]) {
            self.blame[vertex as usize] += self.fresh_blame;
        }
        self.fresh_blame *= BLAME_GROWTH;
        if self.fresh_blame > 1e20 {
            self.blame
                .iter_mut()
                .chain([&mut self.fresh_blame])
                .for_each(|blame| *blame = (*blame * 1e-20).max(1e-10));
        }
        false
    }

    /// `None` when every edge is decided.
    fn pick(&self, random: &mut Random) -> Option<Edge> {
        let edges = &self.edges;
        let choices = |vertex| match (edges.chosen(vertex), edges.live(vertex) as f32) {
            (0, live) => live * (live - 1.0) / 2.0,
            (_, live) => live - 1.0,
        };
        let cost = |vertex| {
            choices(vertex) * (self.numbers.freedom(vertex) as f32).sqrt() / self.blame[vertex as usize]
        };
        let undecided = edges.ring.vertices().filter(|&vertex| edges.chosen(vertex) < 2);
        let (_, vertex) =
            undecided.map(|vertex| (cost(vertex), vertex)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let open = edges.ring.spokes(vertex).iter().filter(|&&(_, edge)| edges.state(edge) == State::Open);
        let need =
            |other| f64::from(2 - edges.chosen(other)) / f64::from(edges.live(other) - edges.chosen(other));
        let appeals = open.map(|&(other, edge)| (need(other) + 0.2 * random.fraction(), edge));
        appeals.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, edge)| edge)
    }
}

//! The quick way to a solution, in nearly linear time. It proves nothing when it fails.
//!
//! 1. *Cover* the ring with cycles: give every vertex two links, by walks that add and drop links
//!    in turn, as in a matching.
//! 2. *Join* two cycles wherever a link of each makes a quadrilateral with two open edges.
//! 3. If several cycles are left, *shake* them: link each to another by force, and cover again.
//!
//! ```text
//! p = a - b = r            p = a = b = r
//! ‖   ‖   ‖   ‖    join    ‖           ‖      = is a link, and - an open edge.
//! q = c - d = s            q = c = d = s
//! ```

use std::collections::VecDeque;

use leapcount_methods::toolkit::Random;

use super::edges::{Edges, State};
use super::limit::Limit;
use super::ring::Vertex;

const NONE: Vertex = Vertex::MAX;
const ROUNDS: usize = 24;
/// A walk that reaches the hub of a large board must not try every cell.
const WIDEST_STEP: usize = 128;

struct Patcher<'a> {
    edges: &'a Edges<'a>,
    random: &'a mut Random,
    links: Vec<[Vertex; 2]>,
    /// The links that must stay.
    locks: Vec<[Vertex; 2]>,
    /// Vertices that may lack a link.
    wanting: Vec<Vertex>,
    /// For each vertex that a walk reached: the walk's number, the vertex before it, and the one between.
    reached: Vec<(usize, Vertex, Vertex)>,
    walks: usize,
}

/// One cycle through every vertex, within what `edges` allows.
pub(super) fn patch(edges: &Edges<'_>, random: &mut Random, limit: Limit<'_>) -> Option<Vec<[Vertex; 2]>> {
    let (links, length) = (edges.links(), edges.ring.len());
    let mut wanting: Vec<Vertex> = edges.ring.vertices().collect();
    wanting.sort_by_cached_key(|&vertex| std::cmp::Reverse((edges.live(vertex), random.below(1 << 16))));
    let mut patcher = Patcher {
        edges,
        random,
        locks: links.clone(),
        links,
        wanting,
        reached: vec![(0, NONE, NONE); length],
        walks: 0,
    };
    for _ in 0..ROUNDS {
        patcher.cover(limit)?;
        let mut cycles = patcher.cycles();
        while patcher.join(&mut cycles) {}
        if cycles.count == 1 {
            return Some(patcher.links);
        }
        patcher.shake(&mut cycles);
    }
    None
}

/// A union-find forest.
struct Cycles {
    parents: Vec<Vertex>,
    count: usize,
}

impl Cycles {
    fn of(&mut self, mut vertex: Vertex) -> Vertex {
        while self.parents[vertex as usize] != vertex {
            self.parents[vertex as usize] = self.parents[self.parents[vertex as usize] as usize];
            vertex = self.parents[vertex as usize];
        }
        vertex
    }
}

impl<'a> Patcher<'a> {
    fn has(&self, vertex: Vertex, link: Vertex) -> bool {
        self.links[vertex as usize].contains(&link)
    }

    fn relink(&mut self, vertex: Vertex, old: Vertex, new: Vertex) {
        let links = &mut self.links[vertex as usize];
        links[usize::from(links[0] != old)] = new;
    }

    fn link(&mut self, a: Vertex, b: Vertex) {
        self.relink(a, NONE, b);
        self.relink(b, NONE, a);
    }

    fn unlink(&mut self, a: Vertex, b: Vertex) {
        self.relink(a, b, NONE);
        self.relink(b, a, NONE);
    }

    fn loose_links(&self, vertex: Vertex) -> impl Iterator<Item = Vertex> + use<> {
        let locks = self.locks[vertex as usize];
        self.links[vertex as usize].into_iter().filter(move |link| *link != NONE && !locks.contains(link))
    }

    /// From a random one onward.
    fn neighbours(&mut self, vertex: Vertex) -> impl Iterator<Item = Vertex> + use<'a> {
        let (edges, spokes) = (self.edges, self.edges.ring.spokes(vertex));
        let (early, late) = spokes.split_at(self.random.below(spokes.len()));
        late.iter()
            .chain(early)
            .filter(|&&(_, edge)| edges.state(edge) == State::Open)
            .map(|&(other, _)| other)
    }

    /// Gives every vertex two links.
    fn cover(&mut self, limit: Limit<'_>) -> Option<()> {
        let most_walks = self.walks + 4 * self.wanting.len() + 16;
        while let Some(&vertex) = self.wanting.last() {
            if !self.has(vertex, NONE) {
                self.wanting.pop();
            } else if self.walks == most_walks || self.walks.is_multiple_of(64) && limit.is_reached() {
                return None;
            } else {
                let steps = self.find_walk(vertex)?;
                self.follow(steps);
            }
        }
        Some(())
    }

    /// The shortest walk to another vertex that lacks a link, by adding and dropping links in turn.
    fn find_walk(&mut self, start: Vertex) -> Option<Vec<[Vertex; 3]>> {
        self.walks += 1;
        self.reached[start as usize] = (self.walks, NONE, NONE);
        let (mut queue, mut from) = (VecDeque::new(), start);
        loop {
            for to in self.neighbours(from).take(WIDEST_STEP) {
                if self.has(from, to) {
                    continue;
                }
                if self.has(to, NONE) && (to != start || self.links[start as usize] == [NONE; 2]) {
                    let before = |&[at, ..]: &[Vertex; 3]| {
                        let (_, from, via) = self.reached[at as usize];
                        (from != NONE).then_some([from, via, at])
                    };
                    return Some(std::iter::successors(Some([from, to, NONE]), before).collect());
                }
                for dropped in self.loose_links(to) {
                    if self.reached[dropped as usize].0 != self.walks {
                        self.reached[dropped as usize] = (self.walks, from, to);
                        queue.push_back(dropped);
                    }
                }
            }
            from = queue.pop_front()?;
        }
    }

    /// The steps are last first. A walk that uses an edge twice is followed up to there.
    fn follow(&mut self, steps: Vec<[Vertex; 3]>) {
        for [from, to, dropped] in steps.into_iter().rev() {
            if self.has(from, to) || !self.has(to, dropped) {
                return self.wanting.push(from);
            }
            if dropped != NONE {
                self.unlink(to, dropped);
            }
            self.link(from, to);
        }
    }

    fn cycles(&self) -> Cycles {
        let mut cycles = Cycles { parents: vec![NONE; self.links.len()], count: 0 };
        for first in self.edges.ring.vertices() {
            let (mut before, mut at) = (NONE, first);
            cycles.count += usize::from(cycles.parents[first as usize] == NONE);
            while cycles.parents[at as usize] == NONE {
                cycles.parents[at as usize] = first;
                let links = self.links[at as usize];
                (before, at) = (at, links[usize::from(links[0] == before)]);
            }
        }
        cycles
    }

    /// Joins two cycles wherever a link of each makes a quadrilateral. False if there is no such place.
    fn join(&mut self, cycles: &mut Cycles) -> bool {
        let before = cycles.count;
        for a in self.edges.ring.vertices() {
            for b in self.neighbours(a) {
                let (of_a, of_b) = (cycles.of(a), cycles.of(b));
                if of_a == of_b {
                    continue;
                }
                let mut pairs = self
                    .loose_links(a)
                    .flat_map(|next_a| self.loose_links(b).map(move |next_b| (next_a, next_b)));
                let is_open = |&(x, y): &(Vertex, Vertex)| {
                    self.edges.ring.edge(x, y).is_some_and(|edge| self.edges.state(edge) == State::Open)
                };
                if let Some((next_a, next_b)) = pairs.find(is_open) {
                    self.unlink(a, next_a);
                    self.unlink(b, next_b);
                    self.link(a, b);
                    self.link(next_a, next_b);
                    cycles.parents[of_a as usize] = of_b;
                    cycles.count -= 1;
                }
            }
        }
        cycles.count < before && cycles.count > 1
    }

    /// Links each cycle to another by force, which leaves a few vertices wanting.
    fn shake(&mut self, cycles: &mut Cycles) {
        let length = self.links.len();
        let (mut is_shaken, first) = (vec![false; length], self.random.below(length));
        for a in (first..length).chain(0..first).map(|vertex| vertex as Vertex) {
            let cycle = cycles.of(a);
            let Some(b) = self.neighbours(a).find(|&b| !is_shaken[cycle as usize] && cycles.of(b) != cycle)
            else {
                continue;
            };
            let side = self.random.below(2);
            let drop = |vertex| self.loose_links(vertex).take(1 + side).last();
            if let Some((next_a, next_b)) = drop(a).zip(drop(b)).filter(|_| !self.has(a, b)) {
                self.unlink(a, next_a);
                self.unlink(b, next_b);
                self.link(a, b);
                self.wanting.extend([next_a, next_b]);
                is_shaken[cycle as usize] = true;
            }
        }
    }
}

//! Which edges of the ring are chosen or ruled out, with all that follows from three rules: a
//! vertex has two edges, no cycle closes early, and the rest stays in one piece.
//!
//! Chosen edges form paths, whose ends know each other, so a decision and its undoing cost only a
//! look at the spokes nearby. The last rule takes a depth-first search of the whole ring.
//!
//! ```text
//! a === b === c     With a-b and b-c chosen, b has its two edges, so b-d is removed.
//!       |           An edge a-c would close a cycle early, so it is removed too.
//! e --- d --- f     Now d has only two edges left, so both are chosen.
//! ```

use super::ring::{Edge, Ring, Vertex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Open,
    Chosen,
    Removed,
}

/// The rules cannot be kept at this vertex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conflict(pub(super) Vertex);

pub(super) type Kept = Result<(), Conflict>;

pub(super) struct Edges<'a> {
    pub(super) ring: &'a Ring<'a>,
    states: Vec<State>,
    chosen: Vec<u8>,
    /// Each vertex's edges that are not removed.
    live: Vec<u32>,
    /// For the end of a chosen path, its other end.
    mates: Vec<Vertex>,
    chosen_in_all: usize,
    /// Each decided edge, and for a chosen one the far ends of the two paths that it joined.
    trail: Vec<(Edge, [Vertex; 2])>,
    unsettled: Vec<Vertex>,
}

impl<'a> Edges<'a> {
    /// With the steps that the clues fix.
    pub(super) fn new(ring: &'a Ring<'a>) -> Result<Self, Conflict> {
        let mut edges = Self {
            ring,
            states: vec![State::Open; ring.ends.len()],
            chosen: vec![0; ring.len()],
            live: ring.vertices().map(|vertex| ring.spokes(vertex).len() as u32).collect(),
            mates: ring.vertices().collect(),
            chosen_in_all: 0,
            trail: Vec::new(),
            unsettled: ring.vertices().collect(),
        };
        ring.fixed_steps().try_for_each(|(a, b)| edges.choose(ring.edge(a, b).ok_or(Conflict(a))?))?;
        edges.settle().map(|()| edges)
    }

    #[inline]
    pub(super) fn state(&self, edge: Edge) -> State {
        self.states[edge as usize]
    }

    #[inline]
    pub(super) fn chosen(&self, vertex: Vertex) -> u32 {
        self.chosen[vertex as usize].into()
    }

    #[inline]
    pub(super) fn live(&self, vertex: Vertex) -> u32 {
        self.live[vertex as usize]
    }

    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    pub(super) fn decided_since(&self, mark: usize) -> impl Iterator<Item = Edge> {
        self.trail[mark..].iter().map(|&(edge, _)| edge)
    }

    /// Each vertex's chosen neighbours, with `Vertex::MAX` for those that it lacks.
    pub(super) fn links(&self) -> Vec<[Vertex; 2]> {
        let links = |vertex| {
            let mut chosen =
                self.ring.spokes(vertex).iter().filter(|&&(_, edge)| self.state(edge) == State::Chosen);
            [(); 2].map(|()| chosen.next().map_or(Vertex::MAX, |&(other, _)| other))
        };
        self.ring.vertices().map(links).collect()
    }

    pub(super) fn choose(&mut self, edge: Edge) -> Kept {
        let ends @ [a, b] = self.ring.ends[edge as usize];
        let far @ [far_a, far_b] = ends.map(|end| self.mates[end as usize]);
        let left = self.ring.len() - self.chosen_in_all;
        match self.state(edge) {
            State::Chosen => return Ok(()),
            State::Open if self.chosen(a) < 2 && self.chosen(b) < 2 && (far_a != b || left == 1) => {}
            _ => return Err(Conflict(if self.chosen(b) == 2 { b } else { a })),
        }
        self.states[edge as usize] = State::Chosen;
        ends.iter().for_each(|&end| self.chosen[end as usize] += 1);
        self.chosen_in_all += 1;
        (self.mates[far_a as usize], self.mates[far_b as usize]) = (far_b, far_a);
        self.trail.push((edge, far));
        self.unsettled.extend(ends);
        match self.ring.edge(far_a, far_b) {
            Some(closing) if left > 2 && self.state(closing) == State::Open => self.remove(closing),
            _ => Ok(()),
        }
    }

    pub(super) fn remove(&mut self, edge: Edge) -> Kept {
        let ends = self.ring.ends[edge as usize];
        match self.state(edge) {
            State::Removed => return Ok(()),
            State::Chosen => return Err(Conflict(ends[0])),
            State::Open => {}
        }
        self.states[edge as usize] = State::Removed;
        ends.iter().for_each(|&end| self.live[end as usize] -= 1);
        self.trail.push((edge, ends));
        self.unsettled.extend(ends);
        Ok(())
    }

    pub(super) fn settle(&mut self) -> Kept {
        while let Some(vertex) = self.unsettled.pop() {
            let decide = match (self.chosen(vertex), self.live(vertex)) {
                (_, 0 | 1) => return Err(Conflict(vertex)),
                (2, 3..) => Self::remove,
                (0 | 1, 2) => Self::choose,
                _ => continue,
            };
            for &(_, edge) in self.ring.spokes(vertex) {
                if self.state(edge) == State::Open {
                    decide(self, edge)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn undo(&mut self, mark: usize) {
        self.unsettled.clear();
        for (edge, far) in self.trail.drain(mark..).rev() {
            let was_chosen = std::mem::replace(&mut self.states[edge as usize], State::Open) == State::Chosen;
            self.chosen_in_all -= usize::from(was_chosen);
            for (end, far) in self.ring.ends[edge as usize].into_iter().zip(far) {
                if was_chosen {
                    self.chosen[end as usize] -= 1;
                    self.mates[far as usize] = end;
                } else {
                    self.live[end as usize] += 1;
                }
            }
        }
    }

    /// A cycle through every vertex survives the loss of any one, so the live edges must too.
    pub(super) fn check_cut_vertices(&self) -> Kept {
        let mut depths = vec![u32::MAX; self.ring.len()];
        depths[0] = 0;
        // Each vertex on the way down, its spokes still to try, and the least depth reached from below it.
        let mut way = vec![(0, self.ring.spokes(0).iter(), 0)];
        loop {
            let depth = way.len() as u32;
            let (_, spokes, least) = way.last_mut().expect("the root is never left");
            match spokes.find(|&&(_, edge)| self.state(edge) != State::Removed) {
                Some(&(next, _)) if depths[next as usize] == u32::MAX => {
                    depths[next as usize] = depth;
                    way.push((next, self.ring.spokes(next).iter(), depth));
                }
                Some(&(next, _)) => *least = depths[next as usize].min(*least),
                None if depth <= 2 => {
                    return depths
                        .iter()
                        .position(|&depth| depth == u32::MAX)
                        .map_or(Ok(()), |lost| Err(Conflict(lost as Vertex)));
                }
                None => {
                    let (_, _, reached) = way.pop().expect("it is not the root");
                    let (parent, _, least) = way.last_mut().expect("it is not the root");
                    if reached >= depth - 2 {
                        return Err(Conflict(*parent));
                    }
                    *least = reached.min(*least);
                }
            }
        }
    }
}

//! Which positions each vertex may still have, for clues in mid-path.
//!
//! This is constraint propagation over sets of bits. A position stays only if two different
//! neighbours can take the ones before and after it, and no other vertex needs it. An edge goes if
//! its ends can have no consecutive positions. Revising a vertex costs a few operations on sets for
//! each neighbour, and is done again only when a neighbour or an edge has changed.
//!
//! ```text
//! {3} -- v -- {5, 8}     Only 4 lies between positions of two neighbours, so v has it.
//!        |               Then the edge to {9} fits no pair, and is removed.
//!       {9}
//! ```

use leapcount_methods::toolkit::CellSet;

use super::edges::{Conflict, Edges, Kept, State};
use super::flow::Flow;
use super::ring::{Ring, Vertex};

/// What a search knows beyond its edges.
pub(super) trait Inference {
    /// Draws the conclusions of the edges decided since `mark`, and may decide more.
    fn settle(&mut self, edges: &mut Edges<'_>, mark: usize) -> Kept;

    fn mark(&self) -> usize;

    fn undo(&mut self, mark: usize);

    /// How many positions a vertex may have.
    fn freedom(&self, vertex: Vertex) -> u32;
}

/// The first flow of a larger ring would take longer than patching it.
const MOST_FLOW_VERTICES: usize = 1024;

/// For a puzzle whose edges say everything.
#[derive(Default)]
pub(super) struct Unnumbered(Flow);

impl Inference for Unnumbered {
    fn settle(&mut self, edges: &mut Edges<'_>, mark: usize) -> Kept {
        // These take as long as the ring is large, so a large ring has them less often.
        let interval = edges.ring.len() / 32 + 1;
        match mark {
            1.. if mark / interval == edges.mark() / interval => Ok(()),
            _ if edges.ring.len() > MOST_FLOW_VERTICES => edges.check_cut_vertices(),
            _ => edges.check_cut_vertices().and_then(|()| self.0.check(edges)),
        }
    }

    fn mark(&self) -> usize {
        0
    }

    fn undo(&mut self, _: usize) {}

    fn freedom(&self, _: Vertex) -> u32 {
        1
    }
}

#[derive(Clone, Copy)]
struct Candidates<const W: usize> {
    /// The positions that a vertex may have.
    own: CellSet<W>,
    /// Each of them less 1, around the ring.
    before: CellSet<W>,
    /// Each of them plus 1.
    after: CellSet<W>,
}

pub(super) struct Numbers<const W: usize> {
    options: Vec<Candidates<W>>,
    all: CellSet<W>,
    trail: Vec<(Vertex, Candidates<W>)>,
    /// The vertices to revise.
    stale: CellSet<W>,
}

impl<const W: usize> Numbers<W> {
    /// `banned` is a vertex and a position that it must not have.
    pub(super) fn new(ring: &Ring<'_>, banned: Option<(Vertex, usize)>) -> Self {
        let all = (0..ring.len()).fold(CellSet::EMPTY, |set, position| set | CellSet::bit(position));
        let options = vec![Candidates { own: all, before: all, after: all }; ring.len()];
        let mut numbers = Self { options, all, trail: Vec::new(), stale: all };
        if let Some((vertex, position)) = banned {
            numbers.narrow(ring, vertex, all - CellSet::bit(position));
        }
        for (position, vertex) in ring.fixed.iter().enumerate() {
            vertex.iter().for_each(|&vertex| numbers.narrow(ring, vertex, CellSet::bit(position)));
        }
        numbers
    }

    #[inline]
    fn narrow(&mut self, ring: &Ring<'_>, vertex: Vertex, own: CellSet<W>) {
        let (options, length) = (&mut self.options[vertex as usize], ring.len());
        self.trail.push((vertex, *options));
        *options =
            Candidates { own, before: own.turned_down(length), after: own.turned_up(length) & self.all };
        self.stale = ring
            .spokes(vertex)
            .iter()
            .fold(self.stale, |stale, &(other, _)| stale | CellSet::bit(other as usize));
    }

    /// Narrows a vertex's positions by its neighbours', and removes the edges that fit none.
    fn revise(&mut self, edges: &mut Edges<'_>, vertex: Vertex) -> Kept {
        let (ring, none) = (edges.ring, CellSet::EMPTY);
        let (mut before, mut after, mut between, mut partner) = (none, none, none, None);
        for &(other, edge) in ring.spokes(vertex) {
            let other = self.options[other as usize];
            match edges.state(edge) {
                State::Removed => {}
                State::Chosen if partner.is_none() => partner = Some(other),
                _ => {
                    between = between | (other.before & after) | (other.after & before);
                    (before, after) = (before | other.before, after | other.after);
                }
            }
        }
        let old = self.options[vertex as usize].own;
        let own =
            old & partner.map_or(between, |partner| (partner.before & after) | (partner.after & before));
        if own.is_empty() {
            return Err(Conflict(vertex));
        }
        if own != old {
            self.narrow(ring, vertex, own);
        }
        let (needs_next, needs_last) =
            partner.map_or((own, own), |partner| (own & partner.after, own & partner.before));
        for &(other, edge) in ring.spokes(vertex) {
            let other = &self.options[other as usize];
            if edges.state(edge) == State::Open
                && ((needs_next & other.before) | (needs_last & other.after)).is_empty()
            {
                edges.remove(edge)?;
            }
        }
        Ok(())
    }

    /// Each position goes to exactly one vertex.
    fn share_out(&mut self, ring: &Ring<'_>) -> Kept {
        let (mut once, mut twice, mut taken) = (CellSet::EMPTY, CellSet::EMPTY, CellSet::EMPTY);
        for (vertex, &Candidates { own, .. }) in (0..).zip(&self.options) {
            (once, twice) = (once | own, twice | (once & own));
            if !own.has_several() {
                if !(taken & own).is_empty() {
                    return Err(Conflict(vertex));
                }
                taken = taken | own;
            }
        }
        if once != self.all {
            return Err(Conflict(self.trail.last().map_or(0, |&(vertex, _)| vertex)));
        }
        for vertex in ring.vertices() {
            let old = self.options[vertex as usize].own;
            let (only_here, free) = (old - twice, old - taken);
            let own = if only_here.is_empty() { free } else { only_here };
            if old.has_several() && own != old {
                if own.is_empty() {
                    return Err(Conflict(vertex));
                }
                self.narrow(ring, vertex, own);
                self.stale = self.stale | CellSet::bit(vertex as usize);
            }
        }
        Ok(())
    }
}

impl<const W: usize> Inference for Numbers<W> {
    fn settle(&mut self, edges: &mut Edges<'_>, mut mark: usize) -> Kept {
        loop {
            let ends = edges.decided_since(mark).flat_map(|edge| edges.ring.ends[edge as usize]);
            self.stale = ends.fold(self.stale, |stale, end| stale | CellSet::bit(end as usize));
            mark = edges.mark();
            if self.stale.is_empty() {
                return Ok(());
            }
            for vertex in self.stale.indices() {
                self.stale = self.stale - CellSet::bit(vertex);
                self.revise(edges, vertex as Vertex)?;
                edges.settle()?;
            }
            self.share_out(edges.ring)?;
        }
    }

    fn mark(&self) -> usize {
        self.trail.len()
    }

    fn undo(&mut self, mark: usize) {
        self.stale = CellSet::EMPTY;
        self.trail.drain(mark..).rev().for_each(|(vertex, options)| self.options[vertex as usize] = options);
    }

    fn freedom(&self, vertex: Vertex) -> u32 {
        self.options[vertex as usize].own.len() as u32
    }
}

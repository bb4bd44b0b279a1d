//! A puzzle as a search for one cycle through every vertex. An open puzzle gets a *hub*: one more
//! vertex, which is joined to every cell and stands between the last number and 1.
//!
//! ```text
//! a --- b --- c     The cycle hub, a, b, c can be read both ways round, so it gives two
//!  \    |    /      solutions: a, b, c and c, b, a. The clue that 1 is on a would fix the
//!   `- hub -'       edge from the hub to a, and leave the first.
//! ```
//!
//! A ring takes linear time and memory to build.

use leapcount_puzzle::{Path, Puzzle};

pub(super) type Vertex = u32;
pub(super) type Edge = u32;

pub(super) struct Ring<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) ends: Vec<[Vertex; 2]>,
    /// Where each vertex's part of `spokes` begins.
    starts: Vec<u32>,
    spokes: Vec<(Vertex, Edge)>,
    /// The vertex that must stand at each position, from 0.
    pub(super) fixed: Vec<Option<Vertex>>,
}

impl<'a> Ring<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        let hub = (!puzzle.is_closed()).then_some(puzzle.cell_count() as Vertex);
        let mut fixed = vec![None; puzzle.cell_count()];
        puzzle.clues().iter().for_each(|clue| fixed[clue.position()] = Some(clue.cell));
        fixed.extend(hub.map(Some));
        let to_hub = hub.into_iter().flat_map(|hub| puzzle.cells().map(move |cell| [cell, hub]));
        let ends: Vec<[Vertex; 2]> = puzzle.moves().chain(to_hub).collect();
        let mut starts = vec![0; fixed.len() + 1];
        ends.iter().flatten().for_each(|&vertex| starts[vertex as usize] += 1);
        (0..fixed.len()).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        let mut spokes = vec![(0, 0); 2 * ends.len()];
        for (edge, &[a, b]) in ends.iter().enumerate().rev() {
            for (from, to) in [(a, b), (b, a)] {
                starts[from as usize] -= 1;
                spokes[starts[from as usize] as usize] = (to, edge as Edge);
            }
        }
        Self { puzzle, ends, starts, spokes, fixed }
    }

    pub(super) fn len(&self) -> usize {
        self.fixed.len()
    }

    pub(super) fn vertices(&self) -> std::ops::Range<Vertex> {
        0..self.len() as Vertex
    }

    /// A vertex's neighbours in increasing order, each with the edge to it.
    #[inline]
    pub(super) fn spokes(&self, vertex: Vertex) -> &[(Vertex, Edge)] {
        &self.spokes[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    #[inline]
    pub(super) fn edge(&self, a: Vertex, b: Vertex) -> Option<Edge> {
        // The hub is last, and has the most edges.
        self.spokes(a.min(b)).iter().find(|&&(other, _)| other == a.max(b)).map(|&(_, edge)| edge)
    }

    /// The pairs of fixed vertices that follow each other.
    pub(super) fn fixed_steps(&self) -> impl Iterator<Item = (Vertex, Vertex)> {
        (0..self.len())
            .filter_map(|position| self.fixed[position].zip(self.fixed[(position + 1) % self.len()]))
    }

    /// Whether the fixed vertices form one run, so that any cycle along it keeps the clues.
    pub(super) fn is_one_run(&self) -> bool {
        self.fixed.iter().flatten().count() <= self.fixed_steps().count() + 1
    }

    /// The solutions that go around a cycle, given as each vertex's two neighbours. `pick` decides
    /// which comes first.
    pub(super) fn numberings(
        &self,
        links: &[[Vertex; 2]],
        pick: Option<usize>,
    ) -> impl Iterator<Item = Path> {
        let (length, anchor) = (self.len(), self.fixed.iter().position(Option::is_some));
        let first = anchor.and_then(|position| self.fixed[position]).unwrap_or(0);
        let shifts = anchor.map_or(0..length, |position| position..position + 1);
        let mut cycle = vec![first, links[first as usize][0]];
        while let [.., before, at] = cycle[..]
            && cycle.len() < length
        {
            cycle.push(links[at as usize][usize::from(links[at as usize][0] == before)]);
        }
        let number = move |(shift, is_reversed): (usize, bool)| -> Path {
            let index =
                |position| if is_reversed { length + shift - position } else { length + position - shift };
            (0..self.puzzle.cell_count()).map(|position| cycle[index(position) % length]).collect()
        };
        let ways = 2 * shifts.len();
        let way = move |index| (index + pick.unwrap_or(0)) % ways;
        (0..ways)
            .map(way)
            .map(move |way| number((shifts.start + way / 2, way % 2 == 1)))
            .filter(|path| self.puzzle.check_solution(path).is_ok())
    }
}

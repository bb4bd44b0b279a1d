//! A graph whose Hamiltonian cycles are to be counted. Paths and symmetric solutions are both
//! turned into that one problem, at the cost of at most three more vertices.
//!
//! A path is closed through an extra vertex `x`, joined to every cell that may be an end:
//!
//! ```text
//! a - b - c    has the one cycle x a b c, which stands for the paths a b c and c b a
//!  \  |  /
//!     x
//! ```

pub(crate) type Vertex = u16;
/// An index into [`Network::edges`].
pub(crate) type EdgeId = u32;

#[derive(Clone, Debug)]
pub(crate) struct Network {
    pub(crate) vertices: usize,
    /// They may be parallel.
    pub(crate) edges: Vec<Edge>,
    /// Whether a cycle must use an odd number of twisted edges, rather than an even one.
    pub(crate) is_twisted: bool,
    /// Whether a "cycle" may be in several pieces, as long as they pass every vertex once.
    pub(crate) allows_many_loops: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) ends: [Vertex; 2],
    /// On a quotient, whether it leads an odd number of turns on: see `frontier/terms.rs`.
    pub(crate) is_twisted: bool,
}

impl Network {
    pub(crate) fn new(vertices: usize) -> Self {
        Self { vertices, edges: Vec::new(), is_twisted: false, allows_many_loops: false }
    }

    pub(crate) fn join(&mut self, a: usize, b: usize, is_twisted: bool) {
        self.edges.push(Edge { ends: [a as Vertex, b as Vertex], is_twisted });
    }

    fn add_vertex(&mut self, neighbours: &[usize]) -> usize {
        let vertex = self.vertices;
        self.vertices += 1;
        neighbours.iter().for_each(|&neighbour| self.join(neighbour, vertex, false));
        vertex
    }

    /// Adds vertices that close each path from one of `starts` to one of `ends` into a cycle.
    /// Returns how many such paths a cycle stands for.
    pub(crate) fn close_paths(&mut self, starts: &[usize], ends: &[usize]) -> u32 {
        if starts == ends {
            self.add_vertex(starts);
            return 2;
        }
        let [before, after] =
            [starts, ends].map(|tips| if let [only] = tips { *only } else { self.add_vertex(tips) });
        // A vertex with two edges forces both.
        self.add_vertex(&[before, after]);
        1
    }
}

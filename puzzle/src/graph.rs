//! A board given as named vertices and edges.

use std::fmt;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::cell::Cell;
use crate::error::PuzzleError;
use crate::error::PuzzleErrorKind::{BadGraph, BadSize, UnknownCell};

/// The complement of a sparse graph is quadratic in size.
const MAX_VERTICES_APART: usize = 2_000;
const MAX_SYMMETRIES: usize = 8;

/// A board of named vertices and undirected edges.
///
/// ```
/// use leapcount_puzzle::{Graph, Puzzle};
///
/// // A - B - C
/// //      \ /
/// //       D
/// let edges = [("A", "B"), ("B", "C"), ("B", "D"), ("C", "D")];
/// let puzzle = Puzzle::open(Graph::new(&edges, &[], false)?);
/// assert_eq!(puzzle.check_solution(&[0, 1, 3, 2]), Ok(())); // A, B, D, C
/// # Ok::<(), leapcount_puzzle::PuzzleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Listing")]
pub struct Graph {
    /// Sorted by [`name_order`], so that the order of a file's lines does not matter.
    names: Vec<String>,
    edges: Vec<(Cell, Cell)>,
    /// Consecutive numbers must not be joined.
    apart: bool,
    /// A preset's symmetries other than the identity.
    flips: Vec<Vec<Cell>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listing {
    names: Vec<String>,
    edges: Vec<(Cell, Cell)>,
    apart: bool,
    flips: Vec<Vec<Cell>>,
}

/// Shorter names first, which puts 2 before 10.
fn name_order(name: &str) -> (usize, &str) {
    (name.len(), name)
}

impl Graph {
    /// The most vertices.
    pub const MAX_VERTICES: usize = 1_000_000;
    /// The longest name of a vertex, in UTF-8.
    pub const MAX_NAME_BYTES: usize = 200;

    /// The vertices are those of the edges and `lone_vertices`. Repeated edges count once, and a
    /// loop is dropped because no path can use it. With `apart`, consecutive numbers must be on
    /// vertices that are *not* joined.
    pub fn new(edges: &[(&str, &str)], lone_vertices: &[&str], apart: bool) -> Result<Self, PuzzleError> {
        let ends = edges.iter().flat_map(|&(a, b)| [a, b]);
        let mut names: Vec<&str> = ends.chain(lone_vertices.iter().copied()).collect();
        names.sort_unstable_by_key(|name| name_order(name));
        names.dedup();
        let index = |name: &str| names.partition_point(|other| name_order(other) < name_order(name)) as Cell;
        let edges = edges.iter().map(|&(a, b)| (index(a), index(b))).collect();
        Listing { names: names.into_iter().map(String::from).collect(), edges, apart, flips: Vec::new() }
            .try_into()
    }

    /// Vertex `i` is named `i`, and is cell `i`.
    pub fn numbered(vertices: usize, edges: Vec<(Cell, Cell)>) -> Result<Self, PuzzleError> {
        Listing {
            names: (0..vertices).map(|vertex| vertex.to_string()).collect(),
            edges,
            apart: false,
            flips: Vec::new(),
        }
        .try_into()
    }

    /// Each edge is two indices into `names`, which are distinct and in any order.
    #[doc(hidden)]
    pub fn indexed(
        names: Vec<String>,
        mut edges: Vec<(Cell, Cell)>,
        apart: bool,
    ) -> Result<Self, PuzzleError> {
        let mut sorted: Vec<(String, usize)> = names.into_iter().zip(0..).collect();
        sorted.sort_unstable_by(|a, b| name_order(&a.0).cmp(&name_order(&b.0)));
        let mut cells = vec![0; sorted.len()];
        (0..).zip(&sorted).for_each(|(cell, (_, index))| cells[*index] = cell);
        let cell = |index: Cell| cells.get(index as usize).copied().unwrap_or(Cell::MAX);
        edges.iter_mut().for_each(|edge| *edge = (cell(edge.0), cell(edge.1)));
        let names = sorted.into_iter().map(|(name, _)| name).collect();
        Listing { names, edges, apart, flips: Vec::new() }.try_into()
    }

    pub(crate) fn with_flips(self, flips: Vec<Vec<Cell>>) -> Result<Self, PuzzleError> {
        Listing { names: self.names, edges: self.edges, apart: self.apart, flips }.try_into()
    }

    /// Each cell's name. Shorter names come first, so that 2 is before 10.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The edges as given, whether they join or keep apart.
    pub fn edges(&self) -> &[(Cell, Cell)] {
        &self.edges
    }

    /// Whether an edge forbids a move, where it would otherwise allow one.
    pub fn is_apart(&self) -> bool {
        self.apart
    }

    /// The vertex with this name, or else with its composed form (Unicode's NFC), which files give.
    pub fn cell_named(&self, name: &str) -> Result<Cell, PuzzleError> {
        let find = |name: &str| self.names.binary_search_by_key(&name_order(name), |other| name_order(other));
        match find(name).or_else(|_| find(&name.nfc().collect::<String>())) {
            Ok(index) => Ok(index as Cell),
            Err(_) => Err(PuzzleError::new(
                UnknownCell,
                format!(
                    "the graph has no vertex {name:?}; use one of its names, such as {:?}",
                    self.names[0]
                ),
            )),
        }
    }

    pub(crate) fn neighbours(&self) -> Vec<Vec<Cell>> {
        let mut lists = vec![Vec::new(); self.names.len()];
        for &(a, b) in &self.edges {
            lists[a as usize].push(b);
            lists[b as usize].push(a);
        }
        for (cell, list) in (0..).zip(&mut lists) {
            list.sort_unstable();
            if self.apart {
                let unjoined = |other: &Cell| *other != cell && list.binary_search(other).is_err();
                *list = (0..self.names.len() as Cell).filter(unjoined).collect();
            }
        }
        lists
    }

    pub(crate) fn symmetries(&self) -> Vec<Vec<Cell>> {
        let identity = (0..self.names.len() as Cell).collect();
        std::iter::once(identity).chain(self.flips.iter().cloned()).collect()
    }

    /// Burnside's lemma needs the flips to be a group of automorphisms.
    fn flips_are_sound(&self) -> bool {
        let group = self.symmetries();
        let is_automorphism = |flip: &Vec<Cell>| {
            let mut sorted = flip.clone();
            sorted.sort_unstable();
            sorted == group[0]
                && self.edges.iter().all(|&(a, b)| {
                    let (a, b) = (flip[a as usize], flip[b as usize]);
                    self.edges.binary_search(&(a.min(b), a.max(b))).is_ok()
                })
        };
        let composes = |first: &Vec<Cell>, second: &Vec<Cell>| {
            let product: Vec<Cell> = first.iter().map(|&cell| second[cell as usize]).collect();
            group.iter().filter(|member| **member == product).count() == 1
        };
        group.len() <= MAX_SYMMETRIES
            && self.flips.iter().all(is_automorphism)
            && group.iter().all(|first| group.iter().all(|second| composes(first, second)))
    }
}

impl TryFrom<Listing> for Graph {
    type Error = PuzzleError;

    fn try_from(Listing { names, mut edges, apart, flips }: Listing) -> Result<Self, PuzzleError> {
        let limit = if apart { MAX_VERTICES_APART } else { Graph::MAX_VERTICES };
        if !(1..=limit).contains(&names.len()) {
            return Err(PuzzleError::new(
                BadSize,
                format!("the graph has {} vertices; give 1 to {limit}", names.len()),
            ));
        }
        let unfit = |name: &&String| name.len() > Graph::MAX_NAME_BYTES || name.contains(char::is_control);
        if let Some(name) = names.iter().find(unfit) {
            let beginning: String = name.chars().take(40).collect();
            return Err(PuzzleError::new(
                BadGraph,
                format!(
                    "the vertex name {beginning:?} is not printable text of at most {} bytes; rename it",
                    Graph::MAX_NAME_BYTES
                ),
            ));
        }
        for (a, b) in &mut edges {
            (*a, *b) = (*a.min(b), *a.max(b));
        }
        edges.retain(|(a, b)| a != b);
        edges.sort_unstable();
        edges.dedup();
        let graph = Self { names, edges, apart, flips };
        let sound = graph.names.is_sorted_by(|a, b| name_order(a) < name_order(b))
            && graph.edges.iter().all(|&(_, b)| (b as usize) < graph.names.len())
            && graph.flips_are_sound();
        if sound {
            Ok(graph)
        } else {
            Err(PuzzleError::new(
                BadGraph,
                "the graph's names, edges and flips do not fit together; submit it again",
            ))
        }
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "graph of {} vertices and {} edges", self.names.len(), self.edges.len())?;
        if self.apart { write!(out, ", apart") } else { Ok(()) }
    }
}

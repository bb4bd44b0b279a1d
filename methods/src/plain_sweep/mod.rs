//! A plain sweep, which decides one edge at a time and keeps its states in a hash table, after
//! Knuth's SIMPATH. It is some 40 times slower than the frontier kernel, and does two things that
//! the kernel cannot: it adds up *turns* along a cycle, and it can keep all its layers.
//!
//! A state gives each vertex of the frontier a slot, which says that it has no edge yet, or both,
//! or else names the other tip of its piece of path. On a square, with the edges in this order:
//!
//! ```text
//! a - b     take a-b    a:b  b:a
//! |   |     take a-c    b:c  c:b     a has both edges, and leaves the frontier
//! c - d     take b-d    c:d  d:c
//!           take c-d    the tips of one piece meet, and no vertex is left: a cycle
//! ```
//!
//! | Read | For |
//! |---|---|
//! | `steps.rs` | What deciding an edge does to a state |
//! | `turns.rs` | Counting the cycles whose turns add up right |
//! | `diagram.rs` | Keeping every layer, to find the cycle of a given rank |

mod diagram;
mod steps;
mod turns;

pub(crate) use self::diagram::Diagram;
pub(crate) use self::steps::PlainEdge;
pub(crate) use self::turns::count_cycles;

/// Why a plain sweep has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stopped {
    TooLarge,
    Cancelled,
}

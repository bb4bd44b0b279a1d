//! Cutting a count into slices, each a smaller graph with an order of its own. It knows a kernel
//! only by its [`Model`], so any kernel that sweeps a graph can use it.
//!
//! | Read | For |
//! |---|---|
//! | `network.rs` | The problem: the cycles of a graph |
//! | `units.rs`, `checks.rs`, `tiling.rs` | Cuts and slices as units, their checks, and their tiling rule |
//! | `reduction.rs`, `graph.rs` | From a slice to its smaller graph |
//! | `profile.rs` | What a model knows of a layer, and the price of a sweep |
//! | `annealer.rs`, `order.rs` | Finding a cheap order |
//! | `thinning.rs` | The same while edges come and go, for choosing a subgraph |
//! | `cutting.rs` | Finding a cheap cut |
//! | `cycle.rs` | One solution to keep beside a count |

mod annealer;
mod checks;
mod cutting;
mod cycle;
mod graph;
mod network;
mod order;
mod profile;
mod reduction;
mod thinning;
pub(crate) mod tiling;
pub(crate) mod units;

pub(crate) use self::annealer::profiles;
pub(crate) use self::cutting::Cutter;
pub(crate) use self::cycle::{
    find_solution, forced_edges, gives_answers, numbered_by_the_clues, solution_along,
};
pub(crate) use self::graph::{Degree, Graph, Link};
pub(crate) use self::network::{EdgeId, Network, Vertex};
pub(crate) use self::order::find_order;
pub(crate) use self::profile::{Model, PARTS_OF_A_BIT, Pricing, Profile};
pub(crate) use self::thinning::Thinning;

//! Released paths of items that live in the crates below this one.

pub use leapcount_formats as formats;

/// The settings, units and totals of a lower bound.
pub mod bound {
    pub use leapcount_methods::bound::{BoundSettings, LowerBound};
    pub use leapcount_methods::bound::{LAST_RUNG, Subgraph, Task};
}

/// The settings and units of a depth-first search.
pub mod dfs {
    pub use leapcount_methods::dfs::DfsSettings;
    pub use leapcount_methods::dfs::units::{EndWeights, Interval, Pin, Remainder, Term, Trunk};
}

/// The settings, units and totals of an estimate.
pub mod estimate {
    pub use leapcount_methods::estimate::units::{Moments, batch_of, batch_unit};
    pub use leapcount_methods::estimate::{Estimate, EstimateSettings, SamplerName};
}

/// The settings and units of a frontier sweep.
pub mod frontier {
    pub use leapcount_methods::frontier::FrontierSettings;
    pub use leapcount_methods::frontier::{Cut, Slice};
}

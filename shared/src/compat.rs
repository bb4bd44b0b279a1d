//! Released paths of items that live in the crates below this one.

pub use leapcount_formats as formats;

/// The units of a lower bound.
pub mod bound {
    pub use leapcount_methods::bound::units::{BoundSettings, LAST_RUNG, LowerBound, Subgraph, Task};
}

/// The units of a depth-first search.
pub mod dfs {
    pub use leapcount_methods::dfs::units::{DfsSettings, EndWeights, Interval, Pin, Remainder, Term, Trunk};
}

/// The units of an estimate.
pub mod estimate {
    pub use leapcount_methods::estimate::units::{
        Estimate, EstimateSettings, Moments, SamplerName, batch_of, batch_unit,
    };
}

/// The units of a frontier sweep.
pub mod frontier {
    pub use leapcount_methods::frontier::units::{Cut, FrontierSettings, Slice};
}

//! A proven lower bound.

pub(crate) mod kernel;
pub(crate) mod tiling;
pub mod units;

pub use self::kernel::bound_settings;

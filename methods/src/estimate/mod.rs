//! Unbiased estimates.

pub(crate) mod kernel;
pub(crate) mod tiling;
pub mod units;

pub use self::kernel::{estimate_settings, pilot};

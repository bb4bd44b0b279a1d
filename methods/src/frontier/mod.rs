//! Exact counting by a sweep.

mod forecast;
pub(crate) mod kernel;
pub(crate) mod tiling;
pub mod units;

pub use self::forecast::SweepForecast;
pub use self::kernel::{forecast_sweep, frontier_settings};

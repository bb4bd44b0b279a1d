//! Results as text and as JSON, the same for the command line and the web pages.

pub mod games;
pub mod json;
pub mod outlook;
#[doc(hidden)]
pub mod remedies;
pub mod sheet;
pub mod text;

pub use leapcount_methods::summary::numbers;

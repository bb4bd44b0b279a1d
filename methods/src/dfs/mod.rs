//! Exact counting by depth-first search.

mod forecast;
pub(crate) mod kernel;
pub(crate) mod tiling;
pub mod units;

pub use self::forecast::{Outlook, TreeSize};
pub use self::kernel::{dfs_memory, dfs_settings};

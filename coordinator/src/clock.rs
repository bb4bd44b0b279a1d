//! The time that the scheduler is told.

/// Time since the coordinator started, from a clock that never jumps.
pub(crate) type Now = std::time::Duration;

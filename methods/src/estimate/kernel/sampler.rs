//! What the method asks of a sampler.

use std::sync::atomic::AtomicBool;

use crate::estimate::units::Moments;

pub(super) trait Sampler: Send + Sync {
    /// The same key gives the same bits everywhere. It may stop early once `cancel` is set.
    fn sample(&self, key: [u8; 32], samples: u64, cancel: &AtomicBool) -> Moments;
}

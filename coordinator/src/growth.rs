//! How large a database is, and how fast it grows.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use leapcount_shared::DiskUse;

use crate::clock::Now;
use crate::store::Folder;

/// The growth is that of the last hour, or of the time since the start.
const WINDOW: Duration = Duration::from_secs(3600);
/// sled's file grows in steps, so a shorter time says nothing.
const INTERVAL: Duration = Duration::from_secs(5);
const SECONDS_A_DAY: f64 = 86_400.0;

/// Sizes and their times, oldest first.
#[derive(Default)]
pub(crate) struct Growth(VecDeque<(Now, u64)>);

impl Growth {
    pub(crate) fn measure(&mut self, database: &Path, now: Now) {
        if self.0.back().is_none_or(|&(last, _)| now >= last + INTERVAL) {
            self.0.retain(|&(then, _)| now <= then + WINDOW);
            self.0.push_back((now, Folder::bytes_in(database)));
        }
    }

    pub(crate) fn disk_use(&self, database: &Path, now: Now) -> DiskUse {
        let bytes = Folder::bytes_in(database);
        let a_day = self.0.front().filter(|&&(then, _)| now >= then + INTERVAL).map(|&(then, before)| {
            bytes.saturating_sub(before) as f64 * SECONDS_A_DAY / (now - then).as_secs_f64()
        });
        DiskUse::new(bytes, a_day)
    }
}

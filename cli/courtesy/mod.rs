//! Makes a worker's whole process give way to other programs.
//!
//! Linux shares a core between groups of processes first, and a nice value counts only within one.
//! The group is the process's control group if that has a CPU weight, and otherwise its session.

mod autogroup;
mod cgroup;
mod neighbours;

use std::path::Path;

use crate::arguments::Priority;

pub(crate) use self::autogroup::restore as restore_session;

/// Lasts until the process ends, which must call [`restore_session`].
pub(crate) fn apply_priority(priority: Priority) {
    if priority == Priority::Normal {
        return;
    }
    if !lower_process() {
        tracing::info!("this system does not let the worker lower its priority; --threads limits its share");
    }
    let membership = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    match cgroup::weights(&membership, Path::new("/sys/fs/cgroup")) {
        cgroup::Weights::None => autogroup::keep_lowered(),
        cgroup::Weights::Low => {
            tracing::info!("this worker gives way, since its control group has a low CPU weight")
        }
        cgroup::Weights::Usual { group } => tracing::info!(
            "this worker gives way only to programs in its control group {group:?}; to give way to other logins \
             and containers too, that group needs a low CPU weight, as leapcount's systemd unit has"
        ),
    }
}

/// On Linux this is the calling thread, which is the one that `ps` shows.
#[cfg(unix)]
fn lower_process() -> bool {
    rustix::process::setpriority_process(None, LOWEST_PRIORITY).is_ok()
}

#[cfg(windows)]
fn lower_process() -> bool {
    winsafe::HPROCESS::GetCurrentProcess().SetPriorityClass(winsafe::co::PRIORITY_CLASS::IDLE).is_ok()
}

/// As a nice value.
const LOWEST_PRIORITY: i32 = 19;

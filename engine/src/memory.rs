//! How much memory a count may use.

use std::fs;
use std::path::Path;

use sysinfo::System;

/// What the program needs besides its states.
const OWN_BYTES: u64 = 16 << 20;
/// What a sweep's threads need to add and pack in, however small its layers are.
const SCRATCH_BYTES: u64 = 24 << 20;
/// The least limit that leaves room for any states.
pub const LEAST_BYTES: u64 = 2 * OWN_BYTES;

/// Half of [`all_free`].
pub fn safe_share() -> u64 {
    (all_free() / 2).max(LEAST_BYTES)
}

/// What is free on the machine, or the limit of its cgroup or of `ulimit` if that is less.
pub fn all_free() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let membership = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limit = cgroup_limit(&membership, Path::new("/sys/fs/cgroup")).unwrap_or(u64::MAX);
    // On macOS sysinfo takes the compressed pages off what is available, which can leave nothing.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    system.available_memory().max(unused).min(limit).min(process_limit())
}

/// `ulimit -v` and `ulimit -d`, which some schedulers set in place of a cgroup.
#[cfg(unix)]
fn process_limit() -> u64 {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data]
        .into_iter()
        .filter_map(|kind| getrlimit(kind).current)
        .fold(u64::MAX, u64::min)
}

#[cfg(not(unix))]
fn process_limit() -> u64 {
    u64::MAX
}

/// The least limit of this process's cgroup and those above it. sysinfo sees only the topmost,
/// which is right in a container but not under systemd or Slurm.
fn cgroup_limit(membership: &str, root: &Path) -> Option<u64> {
    let limits = membership.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (top, files) = match controllers {
            "" => (root.to_owned(), &["memory.max", "memory.high"][..]),
            "memory" => (root.join("memory"), &["memory.limit_in_bytes"][..]),
            _ => return None,
        };
        let paths = Path::new(group)
            .ancestors()
            .flat_map(|group| files.iter().map(|file| top.join(group).join(file)).collect::<Vec<_>>());
        paths.filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok()).min()
    });
    limits.min()
}

/// The part of a limit that states may fill. The rest is for the program and its allocator.
pub fn for_states(limit: u64) -> u64 {
    limit.saturating_sub(OWN_BYTES) / 4 * 3
}

/// The same for a count here and now. Its sweep is of the latest engine, which wastes less.
pub(crate) fn for_own_states(limit: u64) -> u64 {
    // musl's allocator rounds sizes up further than glibc's, and cannot be told to return the holes.
    if cfg!(target_env = "musl") {
        return for_states(limit);
    }
    for_states(limit).max(limit.saturating_sub(OWN_BYTES + SCRATCH_BYTES) / 6 * 5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_on_the_way_up_holds() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("a/memory.max", "700\n"),
            ("a/b/memory.max", "max\n"),
            ("a/b/memory.high", "900\n"),
            ("memory/memory.limit_in_bytes", "500\n"),
        ] {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), limit).unwrap();
        }
        let limits = ["0::/a/b", "0::/c", "3:cpu:/a\n4:memory:/docker/unseen"]
            .map(|membership| cgroup_limit(membership, root.path()));
        assert_eq!(limits, [Some(700), None, Some(500)]);
    }
}

//! Finds out whether control groups decide this process's share of the cores.

use std::fs;
use std::path::Path;

/// A weight under a tenth of the usual one counts as low.
const LOW_PARTS: u64 = 10;

/// The CPU weights of the process's control group and of those above it.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Weights {
    /// None has one.
    None,
    /// Its own is low, so it gives way to the groups beside it.
    Low,
    Usual {
        group: String,
    },
}

/// `membership` is the text of /proc/self/cgroup.
pub(super) fn weights(membership: &str, root: &Path) -> Weights {
    let weighted = membership.lines().find_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        // The topmost group has no weight in version 2, unless it is a container's. In version 1 it always has.
        let (top, file, usual) = match controllers {
            "" => (root.to_owned(), "cpu.weight", 100),
            _ if controllers.split(',').any(|name| name == "cpu") && !group.is_empty() => {
                (root.join(controllers), "cpu.shares", 1024)
            }
            _ => return None,
        };
        Path::new(group).ancestors().find_map(|group| {
            let weight: u64 = fs::read_to_string(top.join(group).join(file)).ok()?.trim().parse().ok()?;
            Some((format!("/{}", group.display()), weight < usual / LOW_PARTS))
        })
    });
    match weighted {
        None => Weights::None,
        Some((_, true)) => Weights::Low,
        Some((group, false)) => Weights::Usual { group },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_group_with_a_weight_decides() {
        let root = tempfile::tempdir().unwrap();
        for (file, weight) in
            [("users/cpu.weight", "100\n"), ("users/worker/cpu.weight", "1\n"), ("cpu/cpu.shares", "1024\n")]
        {
            fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            fs::write(root.path().join(file), weight).unwrap();
        }
        let weights = |membership| weights(membership, root.path());
        assert_eq!(weights("0::/users/login"), Weights::Usual { group: "/users".into() });
        assert_eq!(weights("0::/users/worker"), Weights::Low);
        assert_eq!(weights("3:cpu:/\n0::/other"), Weights::None);
        assert_eq!(weights("3:cpu:/docker/unseen"), Weights::Usual { group: "/".into() });
    }
}

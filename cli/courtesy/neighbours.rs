//! Tells whether other programs in this process's session want to compute.

use std::collections::HashMap;
use std::{fs, io};

use super::LOWEST_PRIORITY;

/// A tenth of a second, as /proc counts time.
const BUSY_TICKS: u64 = 10;

/// The session's other processes at one moment, but for those that give way themselves.
pub(super) struct Neighbours {
    ticks_by_id: HashMap<u32, u64>,
    is_any_runnable: bool,
}

impl Neighbours {
    pub(super) fn now() -> io::Result<Self> {
        let own_id = std::process::id();
        let own =
            Task::read(&own_id.to_string()).ok_or_else(|| io::Error::other("/proc does not list it"))?;
        let mut neighbours = Self { ticks_by_id: HashMap::new(), is_any_runnable: false };
        for id in ids_in("/proc")?.filter(|&id| id != own_id) {
            let Some(other) = Task::read(&id.to_string()) else { continue };
            if other.session == own.session && other.nice < LOWEST_PRIORITY {
                neighbours.ticks_by_id.insert(id, other.ticks);
                neighbours.is_any_runnable |= has_runnable_thread(id);
            }
        }
        Ok(neighbours)
    }

    /// In a lowered session they may get almost no time, so waiting for a core counts too.
    pub(super) fn were_busy_since(&self, earlier: &Self) -> bool {
        let used =
            |(id, ticks): (&u32, &u64)| ticks.saturating_sub(*earlier.ticks_by_id.get(id).unwrap_or(&0));
        self.ticks_by_id.iter().map(used).sum::<u64>() >= BUSY_TICKS
            || self.is_any_runnable && earlier.is_any_runnable
    }
}

fn ids_in(folder: &str) -> io::Result<impl Iterator<Item = u32> + use<>> {
    Ok(fs::read_dir(folder)?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()))
}

fn has_runnable_thread(id: u32) -> bool {
    let threads = ids_in(&format!("/proc/{id}/task")).into_iter().flatten();
    threads.filter_map(|thread| Task::read(&format!("{id}/task/{thread}"))).any(|thread| thread.is_runnable)
}

/// A process or a thread.
#[derive(Debug, PartialEq, Eq)]
struct Task {
    is_runnable: bool,
    session: u32,
    nice: i32,
    /// With those of its children that have ended, such as the compilers of a `make`.
    ticks: u64,
}

impl Task {
    fn read(folder_in_proc: &str) -> Option<Self> {
        Self::parse(&fs::read_to_string(format!("/proc/{folder_in_proc}/stat")).ok()?)
    }

    /// The fields are numbered as in proc_pid_stat(5). The second is a name, which may hold anything.
    fn parse(stat: &str) -> Option<Self> {
        let from_third: Vec<&str> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| from_third.get(number - 3);
        Some(Self {
            is_runnable: *field(3)? == "R",
            session: field(6)?.parse().ok()?,
            nice: field(19)?.parse().ok()?,
            ticks: (14..=17).map(|number| field(number)?.parse::<u64>().ok()).sum::<Option<u64>>()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_does_not_shift_the_fields() {
        let stat = "812 (a) S) R 1 812 77 0 -1 4194560 90 0 0 0 1 20 300 4000 15 -5 1 0 2155";
        assert_eq!(Task::parse(stat), Some(Task { is_runnable: true, session: 77, nice: -5, ticks: 4321 }));
    }

    #[test]
    fn a_starved_neighbour_is_busy() {
        let at = |ticks, is_any_runnable| Neighbours { ticks_by_id: [(7, ticks)].into(), is_any_runnable };
        assert!(at(101, true).were_busy_since(&at(100, true)));
        assert!(at(150, false).were_busy_since(&at(100, false)));
        assert!(!at(101, true).were_busy_since(&at(100, false)));
    }
}

//! Lowers the priority of this process's session, which Linux calls its autogroup.
//!
//! That holds for all in the session, such as the programs of one terminal. So it is lowered only
//! while the others there rest, and is raised again for them.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::LOWEST_PRIORITY;

const OWN_AUTOGROUP: &str = "/proc/self/autogroup";
const LOOK_INTERVAL: Duration = Duration::from_secs(1);
/// A tenth of a core, in the hundredths of a second that /proc counts.
const BUSY_TICKS: u64 = 10;
/// The kernel takes one change in this time from all ordinary users together.
const CHANGE_INTERVAL: Duration = Duration::from_millis(100);
const CHANGE_TRIES: usize = 4;

#[derive(Clone, Copy)]
enum Session {
    Untouched,
    Lowered {
        earlier_nice: i32,
    },
    /// The process is ending.
    Left,
}

fn session() -> MutexGuard<'static, Session> {
    static SESSION: Mutex<Session> = Mutex::new(Session::Untouched);
    SESSION.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn keep_lowered() {
    if fs::read_to_string("/proc/sys/kernel/sched_autogroup_enabled").is_ok_and(|flag| flag.trim() == "1") {
        let _no_thread_to_spare = std::thread::Builder::new().spawn(|| {
            if let Err(error) = watch() {
                tracing::info!(
                    "this worker cannot lower its session's priority ({error}), so programs under other \
                     logins share the cores with it equally; --threads limits its share"
                );
            }
        });
    }
}

/// Leaves the session as it was found.
pub(crate) fn restore() {
    if let Session::Lowered { earlier_nice } = std::mem::replace(&mut *session(), Session::Left) {
        let _no_one_to_tell = set_nice(earlier_nice);
    }
}

fn watch() -> io::Result<()> {
    let (mut before, mut has_told) = (ticks_of_neighbours()?, false);
    loop {
        std::thread::sleep(LOOK_INTERVAL);
        let now = ticks_of_neighbours()?;
        let used = now.iter().map(|(id, ticks)| ticks.saturating_sub(before.get(id).copied().unwrap_or(0)));
        let is_shared = used.sum::<u64>() >= BUSY_TICKS;
        before = now;
        if is_shared && !std::mem::replace(&mut has_told, true) {
            tracing::info!(
                "another program is busy in this session, and while it is, the worker does not give way to \
                 other logins; start the worker with `setsid`, or in a terminal of its own"
            );
        }
        match follow(is_shared) {
            // Other processes kept changing theirs. The next round tries again.
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            followed => followed?,
        }
    }
}

fn follow(is_shared: bool) -> io::Result<()> {
    let (mut session, nice) = (session(), nice()?);
    match *session {
        Session::Lowered { earlier_nice } if is_shared => {
            set_nice(earlier_nice)?;
            *session = Session::Untouched;
        }
        // An ordinary user could not go back to a value under 0.
        Session::Untouched if !is_shared && (0..LOWEST_PRIORITY).contains(&nice) => {
            set_nice(LOWEST_PRIORITY)?;
            *session = Session::Lowered { earlier_nice: nice };
        }
        _ => {}
    }
    Ok(())
}

/// The file reads `/autogroup-7 nice 0`.
fn nice() -> io::Result<i32> {
    let text = fs::read_to_string(OWN_AUTOGROUP)?;
    let nice = text.split_whitespace().last().and_then(|word| word.parse().ok());
    nice.ok_or_else(|| io::Error::other("it has no autogroup"))
}

fn set_nice(nice: i32) -> io::Result<()> {
    for _ in 1..CHANGE_TRIES {
        match fs::write(OWN_AUTOGROUP, nice.to_string()) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => std::thread::sleep(CHANGE_INTERVAL),
            written => return written,
        }
    }
    fs::write(OWN_AUTOGROUP, nice.to_string())
}

/// By process id, for the session's processes that do not give way themselves.
fn ticks_of_neighbours() -> io::Result<HashMap<u32, u64>> {
    let read = |id: u32| Process::parse(&fs::read_to_string(format!("/proc/{id}/stat")).ok()?);
    let own_id = std::process::id();
    let own = read(own_id).ok_or_else(|| io::Error::other("/proc does not list it"))?;
    let ids = fs::read_dir("/proc")?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let is_neighbour = |other: &Process| other.session == own.session && other.nice < LOWEST_PRIORITY;
    let ticks = |id: u32| Some((id, read(id).filter(is_neighbour)?.ticks));
    Ok(ids.filter(|&id| id != own_id).filter_map(ticks).collect())
}

#[derive(Debug, PartialEq, Eq)]
struct Process {
    session: u32,
    nice: i32,
    /// With those of its children that have ended, such as the compilers of a `make`.
    ticks: u64,
}

impl Process {
    /// The fields are numbered as in proc_pid_stat(5). The second is a name, which may hold anything.
    fn parse(stat: &str) -> Option<Self> {
        let from_third: Vec<&str> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| from_third.get(number - 3);
        Some(Self {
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
        let stat = "812 (a) b) S 1 812 77 0 -1 4194560 90 0 0 0 1 20 300 4000 15 -5 1 0 2155";
        assert_eq!(Process::parse(stat), Some(Process { session: 77, nice: -5, ticks: 4321 }));
    }
}

//! Lowers the priority of this process's session, which Linux calls its autogroup.
//!
//! That holds for all in the session, such as the programs of one terminal. So it is lowered only
//! while the others there rest, and is raised again for them.

use std::fs;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::LOWEST_PRIORITY;
use super::neighbours::Neighbours;

const OWN_AUTOGROUP: &str = "/proc/self/autogroup";
const LOOK_INTERVAL: Duration = Duration::from_secs(1);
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
    #[cfg(target_os = "linux")]
    raise_at_terminal_signals()?;
    let (mut before, mut has_told) = (Neighbours::now()?, false);
    loop {
        std::thread::sleep(LOOK_INTERVAL);
        let now = Neighbours::now()?;
        let is_shared = now.were_busy_since(&before);
        before = now;
        if is_shared && !std::mem::replace(&mut has_told, true) {
            tracing::info!(
                "another program is busy in this session, and while it is, the worker does not give way to \
                 other logins; start the worker with `setsid`, or in a terminal of its own"
            );
        }
        let followed = follow(&mut session(), is_shared);
        match followed {
            // Other processes kept changing theirs. The next round tries again.
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            followed => followed?,
        }
    }
}

/// Ctrl-Z, Ctrl-\ and a closed terminal stop the process as usual, but only once the session is raised.
#[cfg(target_os = "linux")]
fn raise_at_terminal_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTSTP};

    // What `nohup` ignores must stay ignored.
    let status = fs::read_to_string("/proc/self/status")?;
    let ignored =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let is_heeded = |signal: &i32| ignored.is_some_and(|ignored| ignored >> (signal - 1) & 1 == 0);
    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGQUIT, SIGTSTP].into_iter().filter(is_heeded))?;
    let raise_and_obey = move || {
        for signal in signals.forever() {
            // The lock keeps the watcher from lowering it again meanwhile.
            let mut session = session();
            let _no_one_to_tell = follow(&mut session, true);
            let _only_unknown_signals_fail = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(raise_and_obey).map(drop)
}

fn follow(session: &mut Session, is_shared: bool) -> io::Result<()> {
    let nice = nice()?;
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

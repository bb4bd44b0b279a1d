//! Timing, and the peers given on the command line.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use crate::support::{Place, Process};

/// The programs to measure against.
pub(crate) struct Peers {
    /// Each is CASE=COMMAND.
    pub(crate) commands: Vec<String>,
    pub(crate) release: Option<PathBuf>,
    pub(crate) seed: u64,
}

impl Peers {
    /// Its full path, since each command runs in a folder of its own.
    pub(crate) fn release(&self) -> Option<PathBuf> {
        let release = self.release.as_ref()?;
        Some(release.canonicalize().unwrap_or_else(|error| panic!("{release:?}: {error}")))
    }

    pub(crate) fn of<'a>(&'a self, case: &'a str) -> impl Iterator<Item = &'a str> {
        self.commands.iter().filter_map(move |peer| peer.strip_prefix(case)?.strip_prefix('='))
    }
}

pub(crate) fn seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

pub(crate) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Times our command and each peer of the case in turns, so that both meet the same noise.
pub(crate) fn side_by_side(peers: &Peers, case: &str, rounds: usize, ours: impl Fn() -> f64) {
    if peers.of(case).next().is_none() {
        line(&format!("{case}, with no --peer {case}=COMMAND"), format!("{:.3} s", ours()));
    }
    for peer in peers.of(case) {
        let theirs = || {
            seconds(|| {
                assert!(
                    Command::new("sh").args(["-c", peer]).output().unwrap().status.success(),
                    "{peer} failed"
                )
            })
        };
        let (ours, theirs): (Vec<f64>, Vec<f64>) = (0..rounds).map(|_| (ours(), theirs())).unzip();
        let (ours, theirs) = (median(ours), median(theirs));
        line(
            &format!("{case} against {peer}"),
            format!("{:.1} times faster ({ours:.3} s, {theirs:.2} s)", theirs / ours),
        );
    }
}

/// The most memory that a running process has held, where the system tells.
pub(crate) fn peak_mebibytes(process: &Process) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

/// A command's seconds, its peak memory in MiB, and its result.
pub(crate) fn run_watched(place: &Place, command: &str) -> (f64, f64, serde_json::Value) {
    let (began, mut process, mut peak) =
        (Instant::now(), place.start(&format!("{command} --json")), f64::NAN);
    while process.is_running() {
        peak = peak_mebibytes(&process).unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    (began.elapsed().as_secs_f64(), peak, process.wait().json())
}

pub(crate) fn line(what: &str, result: impl AsRef<str>) {
    println!("  {what:<54} {}", result.as_ref());
}

//! The frontier engine against its peers, on two threads, and in little memory.

use crate::measure::{Peers, line, median, run_watched, side_by_side};
use crate::support::Place;

const SEVEN_BY_EIGHT: &str = "2320308724328";

/// Seconds and peak MiB, ordering included.
fn count(arguments: &str, expected: &str) -> (f64, f64) {
    let (seconds, peak, result) = run_watched(&Place::new(), &format!("count {arguments} --method frontier"));
    assert_eq!(result["solutions"], expected);
    (seconds, peak)
}

pub(crate) fn against_peers(peers: &Peers) {
    for (case, puzzle, expected) in [
        ("7x7", "7x7", "8642871600"),
        ("7x8", "7x8", SEVEN_BY_EIGHT),
        ("knight", "6x7 --moves knight", "779938932"),
    ] {
        side_by_side(peers, case, 1, || {
            median((0..3).map(|_| count(&format!("{puzzle} --threads 1"), expected).0).collect())
        });
    }
}

pub(crate) fn slices(_: &Peers) {
    let flags = ["--threads 1", "--threads 2", "--threads 2 --memory 128M"];
    let rounds = [(); 3].map(|()| flags.map(|flags| count(&format!("7x8 {flags}"), SEVEN_BY_EIGHT)));
    let [one, two, small] = [0, 1, 2].map(|case| median(rounds.map(|round| round[case].0).into()));
    let [whole_peak, _, small_peak] = rounds[0].map(|(_, peak)| peak);
    line("7x8, two threads against one", format!("{:.2} times faster ({two:.2} s, {one:.2} s)", one / two));
    line(
        "7x8, --memory 128M against no limit",
        format!("{:.2} of the time ({small_peak:.0} MiB, {whole_peak:.0} MiB)", small / two),
    );
}

pub(crate) fn bound(_: &Peers) {
    let at_least = Place::new().json("bound 10x10 --time 10s --threads 2")["at_least"]
        .as_str()
        .unwrap()
        .parse::<f64>()
        .unwrap();
    line("10x10, bound in 10 s on two threads", format!("{at_least:.2e}"));
}

pub(crate) fn records(_: &Peers) {
    let (seconds, peak) = count("8x8 --threads 2 --memory 8G", "1037279127864648");
    line("8x8 on two threads with --memory 8G", format!("{seconds:.0} s, in {peak:.0} MiB"));
}

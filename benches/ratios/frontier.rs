//! The frontier engine against its peers and the release, on two threads, and in little memory.

use crate::measure::{Peers, line, median, run_watched, side_by_side};
use crate::support::Place;

const SEVEN_BY_EIGHT: &str = "2320308724328";
const EIGHT_BY_EIGHT: &str = "1037279127864648";

/// Seconds and peak MiB, ordering included, and the count.
fn count_in(place: &Place, arguments: &str) -> (f64, f64, serde_json::Value) {
    let (seconds, peak, result) = run_watched(place, &format!("count {arguments} --method frontier"));
    (seconds, peak, result["solutions"].clone())
}

fn count(arguments: &str, expected: &str) -> (f64, f64) {
    let (seconds, peak, solutions) = count_in(&Place::new(), arguments);
    assert_eq!(solutions, expected);
    (seconds, peak)
}

pub(crate) fn against_peers(peers: &Peers) {
    for (case, puzzle, expected) in [
        ("7x7", "7x7", "8642871600"),
        ("7x8", "7x8", SEVEN_BY_EIGHT),
        ("knight", "6x7 --moves knight", "779938932"),
        // 2 × 256 numberings of each of OEIS A003763's cycles.
        ("grid", "16x16 --moves wazir --closed", "33731848459584428198993810516751652864"),
    ] {
        side_by_side(peers, case, 1, || {
            median((0..3).map(|_| count(&format!("{puzzle} --threads 1"), expected).0).collect())
        });
    }
}

/// The release gets the memory that it needs for one slice, since with less it takes far longer.
pub(crate) fn against_first_engine(peers: &Peers) {
    for (puzzle, own_memory, released_memory) in [
        ("8x8 --threads 1", "1G", "8G"),
        ("12x12 --moves king --threads 2", "4G", "12G"),
        ("16x16 --moves wazir --start 1,1 --end 16,1 --threads 2", "4G", "4G"),
    ] {
        let (seconds, peak, solutions) = count_in(&Place::new(), &format!("{puzzle} --memory {own_memory}"));
        let Some(release) = peers.release() else {
            line(&format!("{puzzle}, with no --release"), format!("{seconds:.2} s, in {peak:.0} MiB"));
            continue;
        };
        let (their_seconds, their_peak, their_solutions) =
            count_in(&Place::running(release), &format!("{puzzle} --memory {released_memory}"));
        assert_eq!(solutions, their_solutions);
        line(
            puzzle,
            format!(
                "{:.1} times faster ({seconds:.2} s in {peak:.0} MiB, {their_seconds:.1} s in {their_peak:.0} MiB)",
                their_seconds / seconds
            ),
        );
    }
}

pub(crate) fn slices(_: &Peers) {
    let [(one, _), (two, whole_peak), (small, small_peak)] =
        ["--threads 1", "--threads 2", "--threads 2 --memory 256M"]
            .map(|flags| count(&format!("8x8 {flags}"), EIGHT_BY_EIGHT));
    line("8x8, two threads against one", format!("{:.2} times faster ({two:.1} s, {one:.1} s)", one / two));
    line(
        "8x8, --memory 256M against no limit",
        format!("{:.2} of the time ({small_peak:.0} MiB, {whole_peak:.0} MiB)", small / two),
    );
}

pub(crate) fn bound(_: &Peers) {
    let at_least = Place::new().json("bound 10x10 --time 30s --threads 2")["at_least"]
        .as_str()
        .unwrap()
        .parse::<f64>()
        .unwrap();
    line("10x10, bound in 30 s on two threads", format!("{at_least:.2e}"));
}

//! The same fixed work by this build and by a released program.

use std::path::Path;

use crate::measure::{Peers, line, median, seconds};
use crate::support::{LEAPCOUNT, Place};

const SIX_BY_SEVEN: &str = "149552524";
const SEVEN_BY_EIGHT: &str = "2320308724328";

/// A command, the number of rounds, and a field of its result with the value that it must have.
/// Short commands get more rounds.
const COMMANDS: [(&str, usize, &str, &str); 11] = [
    ("count 6x6 --method dfs --threads 1", 15, "solutions", "8250272"),
    ("count 6x7 --method dfs --threads 2", 5, "solutions", SIX_BY_SEVEN),
    ("count 7x7 --method frontier --threads 1", 15, "solutions", "8642871600"),
    ("count 7x7 --method frontier --threads 2", 15, "solutions", "8642871600"),
    ("count 7x8 --method frontier --threads 1", 3, "solutions", SEVEN_BY_EIGHT),
    ("count 7x8 --method frontier --threads 2", 3, "solutions", SEVEN_BY_EIGHT),
    ("count 7x8 --method frontier --threads 2 --memory 128M", 3, "solutions", SEVEN_BY_EIGHT),
    // Equal samples of two `beliefs` samplers are not equal work, so section `estimate` compares those.
    ("estimate --sampler walk --samples 300000 --threads 1", 5, "samples", "300000"),
    // It climbs through its rungs to the whole graph, and then ends.
    ("bound 7x8 --closed --threads 1 --time 10m", 5, "at_least", "160561318400"),
    ("solve --limit 20000", 5, "status", "solved"),
    ("solve 400x400", 5, "status", "solved"),
];

/// The two programs take turns, and take turns to go first, so that both meet the same noise.
fn compare(what: &str, release: &Path, rounds: usize, work: impl Fn(&Place)) {
    let programs = [Path::new(LEAPCOUNT), release];
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..rounds {
        for side in [round % 2, 1 - round % 2] {
            let place = Place::running(programs[side].into());
            times[side].push(seconds(|| work(&place)));
        }
    }
    let [ours, released] = times.map(median);
    line(what, format!("{:.2} of the release's time ({ours:.3} s, {released:.3} s)", ours / released));
}

fn count_on_two_workers(place: &Place) {
    let (coordinator, url) =
        place.coordinator("6x7 --method dfs --unit-nodes 200000 --db db --exit-when-done --json");
    let _workers =
        [1, 2].map(|_| place.start(&format!("worker --coordinator {url} --threads 1 --exit-when-done")));
    assert_eq!(coordinator.wait().json()["jobs"][0]["solutions"], SIX_BY_SEVEN);
}

pub(crate) fn against_release(peers: &Peers) {
    let Some(release) = peers.release() else {
        return line("with no --release PROGRAM", "skipped");
    };
    for (command, rounds, field, expected) in COMMANDS {
        compare(command, &release, rounds, |place| {
            let result = place.start(&format!("{command} --json")).wait().json();
            assert_eq!(result[field].to_string().trim_matches('"'), expected, "{command}");
        });
    }
    compare("6x7 by dfs, a coordinator and two workers", &release, 5, count_on_two_workers);
}

//! The DFS kernel, its scaling, and the cost of the cluster around it.

use std::time::Duration;

use crate::measure::{Peers, line, median, peak_mebibytes, seconds, side_by_side};
use crate::support::Place;

const SEVEN_BY_SEVEN: &str = "8642871600";

fn count(puzzle: &str, threads: u32, expected: &str) -> f64 {
    let place = Place::new();
    seconds(|| {
        assert_eq!(
            place.json(&format!("count {puzzle} --method dfs --threads {threads}"))["solutions"],
            expected
        )
    })
}

pub(crate) fn against_peer(peers: &Peers) {
    side_by_side(peers, "6x6", 3, || median((0..5).map(|_| count("6x6", 1, "8250272")).collect()));
}

pub(crate) fn cluster(_: &Peers) {
    let (one, two) = (count("7x7", 1, SEVEN_BY_SEVEN), count("7x7", 2, SEVEN_BY_SEVEN));
    line("7x7, two threads against one", format!("{:.2} times faster ({two:.1} s, {one:.1} s)", one / two));
    let place = Place::new();
    let mut busy = 0.0;
    let cluster = seconds(|| {
        let (coordinator, url) = place.coordinator("7x7 --method dfs --db db --exit-when-done --json");
        let _workers =
            [1, 2].map(|_| place.start(&format!("worker --coordinator {url} --threads 1 --exit-when-done")));
        let job = coordinator.wait().json()["jobs"][0].take();
        assert_eq!(job["solutions"], SEVEN_BY_SEVEN);
        busy = job["core_seconds"].as_f64().unwrap();
    });
    line(
        "7x7, two worker processes against two threads",
        format!("{:.3} of the time ({cluster:.1} s)", cluster / two),
    );
    line("7x7, share of that time that the workers computed", format!("{:.3}", busy / 2.0 / cluster));
}

pub(crate) fn rate(_: &Peers) {
    let place = Place::new();
    let (_coordinator, url) = place.coordinator("10x10 --method dfs --db db");
    let worker = place.start(&format!("worker --coordinator {url} --threads 1"));
    std::thread::sleep(Duration::from_secs(60));
    let job = place.json(&format!("status --coordinator {url}"))["jobs"][0].take();
    let core_seconds = job["core_seconds"].as_f64().unwrap();
    let solutions: f64 = job["solutions"].as_str().unwrap().parse().unwrap();
    line("10x10, solutions a second on one thread", format!("{:.2e}", solutions / core_seconds));
    line(
        "10x10, mean time of a unit",
        format!("{:.1} s", core_seconds / job["units_done"].as_f64().unwrap()),
    );
    if let Some(peak) = peak_mebibytes(&worker) {
        line("10x10, peak memory of that worker", format!("{peak:.0} MiB"));
    }
}

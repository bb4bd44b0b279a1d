//! Streams of graphs, dense graphs, and lists of solutions.

use fastrand::Rng;

use crate::measure::{Peers, line, seconds};
use crate::support::Place;

const GRAPHS: usize = 100_000;

/// A line of graph6 for ten vertices, with each of the 45 edges as likely as not. Most graphs look so.
fn random_graph(rng: &mut Rng) -> Vec<u8> {
    let mut sextets: [u8; 8] = std::array::from_fn(|_| rng.u8(..64));
    sextets[7] &= 0b111_000;
    [10].into_iter().chain(sextets).map(|sextet| b'?' + sextet).chain([b'\n']).collect()
}

fn complete_graph(vertices: usize) -> String {
    (0..vertices).flat_map(|high| (0..high).map(move |low| format!("{low} {high}\n"))).collect()
}

pub(crate) fn workbench(_: &Peers) {
    let (place, mut rng) = (Place::new(), Rng::with_seed(1));
    let time = |command: &str| seconds(|| drop(place.succeeds(command)));

    place.write("stream.g6", (0..GRAPHS).flat_map(|_| random_graph(&mut rng)).collect::<Vec<_>>());
    let stream = time("count --graph stream.g6 --each --threads 1");
    line("ten-vertex graphs a second, by `count --each`", format!("{:.0}", GRAPHS as f64 / stream));

    let complete = |vertices: usize, method: &str| {
        place.write("complete.edgelist", complete_graph(vertices));
        time(&format!("count --graph complete.edgelist --threads 1 --method {method}"))
    };
    let (subsets, sweep) = (complete(14, "subsets"), complete(14, "frontier"));
    line(
        "K14, subsets against a sweep",
        format!("{:.0} times faster ({subsets:.3} s, {sweep:.2} s)", sweep / subsets),
    );
    for vertices in [20, 24] {
        line(&format!("K{vertices}"), format!("{:.2} s", complete(vertices, "auto")));
    }

    for command in ["solve 5x6 --all", "solve 7x7 --uniform --limit 100", "solve 10x10 --uniform --limit 100"]
    {
        line(&format!("the command `{command}`"), format!("{:.2} s", time(command)));
    }
}

//! The samplers' figure of merit on 10×10: squared relative error times CPU seconds.

use crate::measure::{Peers, line, median, seconds};
use crate::support::Place;

const ROUNDS: usize = 5;

fn merit_of(place: &Place, sampler: &str) -> f64 {
    let mut error = 0.0;
    let command = format!("estimate --sampler {sampler} --time 3s --threads 1");
    let seconds = seconds(|| error = place.json(&command)["relative_error"].as_f64().unwrap());
    error * error * seconds
}

pub(crate) fn merit(peers: &Peers) {
    let own_samplers = ["beliefs-2", "beliefs", "walk"].map(|sampler| (sampler, Place::new(), sampler));
    let release = peers.release().map(|release| ("the release", Place::running(release), "beliefs"));
    let cases: Vec<_> = own_samplers.into_iter().chain(release).collect();
    // They take turns, so that all meet the same noise.
    let round = |_| cases.iter().map(|(_, place, sampler)| merit_of(place, sampler)).collect();
    let rounds: Vec<Vec<f64>> = (0..ROUNDS).map(round).collect();
    let merit = |case: usize| median(rounds.iter().map(|round| round[case]).collect());
    for (case, (name, ..)) in cases.iter().enumerate().skip(1) {
        let (ours, theirs) = (merit(0), merit(case));
        line(
            &format!("10x10, beliefs-2 against {name}"),
            format!("{:.1} times better ({ours:.1e}, {theirs:.1e})", theirs / ours),
        );
    }
    let certified =
        Place::new().json("estimate --time 30s --threads 1")["certified_at_least"].as_f64().unwrap();
    line("10x10, certified after 30 s on one thread", format!("at least {certified:.4e}"));
}

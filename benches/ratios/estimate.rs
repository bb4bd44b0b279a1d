//! The samplers' figure of merit on 10×10: squared relative error times CPU seconds.

use crate::measure::{Peers, line, seconds};
use crate::support::Place;

pub(crate) fn merit(_: &Peers) {
    let [beliefs, walk] = ["beliefs", "walk"].map(|sampler| {
        let mut error = 0.0;
        let command = format!("estimate --sampler {sampler} --time 10s --threads 1");
        let seconds = seconds(|| error = Place::new().json(&command)["relative_error"].as_f64().unwrap());
        error * error * seconds
    });
    line(
        "10x10, beliefs against walk",
        format!("{:.0} times better ({beliefs:.1e}, {walk:.1e})", walk / beliefs),
    );
}

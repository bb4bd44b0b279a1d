//! Counts the cycles of a quotient that lift to one tour.
//!
//! Under a motion of order k, each edge of the quotient leads some turns on. A cycle whose turns add
//! up to t comes back to its first cell after k / gcd(t, k) rounds, so it lifts to a single tour just
//! if t and k have no common divisor. With k = 1, every cycle counts.

use std::sync::atomic::{AtomicBool, Ordering};

use num_bigint::BigUint;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::Stopped;
use super::steps::{Next, PlainEdge, SLOTS, State, Step, steps};

/// Two such layers take about 200 MiB. It decides outcomes, so it can never change.
const MOST_LAYER_BYTES: u64 = 48 << 20;

/// `edges` are in the order of the sweep.
pub(crate) fn count_cycles(
    vertices: usize,
    edges: &[PlainEdge],
    full_circle: u16,
    cancel: &AtomicBool,
) -> Result<BigUint, Stopped> {
    let steps = steps(vertices, edges, full_circle)?;
    match full_circle {
        1 => count::<0>(&steps, full_circle, cancel),
        _ => count::<SLOTS>(&steps, full_circle, cancel),
    }
}

fn count<const TURNS: usize>(
    steps: &[Step],
    full_circle: u16,
    cancel: &AtomicBool,
) -> Result<BigUint, Stopped> {
    let mut layer = FxHashMap::from_iter([(State::<TURNS>::FIRST, BigUint::from(1u32))]);
    let mut cycles = BigUint::ZERO;
    for step in steps {
        let mut next_layer: FxHashMap<State<TURNS>, BigUint> = FxHashMap::default();
        for (state, ways) in layer {
            for next in step.next(&state) {
                match next {
                    Next::State(state) => *next_layer.entry(state).or_default() += &ways,
                    Next::Cycle { turns } if turns.gcd(&full_circle) == 1 => cycles += &ways,
                    Next::Cycle { .. } | Next::DeadEnd => {}
                }
            }
        }
        let state_bytes = (SLOTS + 2 * TURNS + 32) as u64;
        if next_layer.values().map(|ways| state_bytes + ways.bits() / 8).sum::<u64>() > MOST_LAYER_BYTES {
            return Err(Stopped::TooLarge);
        }
        if cancel.load(Ordering::Relaxed) {
            return Err(Stopped::Cancelled);
        }
        layer = next_layer;
    }
    Ok(cycles)
}

//! Forecasts a layer's counts, memory and time from its profile alone.
//!
//! If the frontier's vertices were independent, a layer would have so many patterns with each number
//! of tips, each with all its pairings. Far fewer occur: a tip is seldom paired with more than a few
//! others, and early layers have not had time to mix. The constants were fitted to the default moves
//! on 7×8 to 9×9. On other boards they err by a steady factor, which a trial sweep measures.

use std::sync::LazyLock;

use super::pairings::MAX_TIPS;
use crate::slicing::{Model, PARTS_OF_A_BIT, Profile};

/// How many partners a tip has among the pairings that occur, at most.
const MOST_PARTNERS: f64 = 7.0;
/// With this many more bits of entropy than a layer has of states, half of those have a count.
const HALF_FULL_BITS: f64 = 25.0;
/// Well below that, each bit multiplies their share by 2 to this power.
const FILLING: f64 = 0.2;
/// An entry takes at least this many bytes, and this many fewer bits than that surplus of entropy.
const LEAST_ENTRY_BYTES: f64 = 2.3;
const SURPLUS_BITS_OVER_ENTRY: f64 = 8.0;
const PATTERN_BYTES: f64 = 6.0;
/// In nanoseconds. Each byte of an entry past the least adds to its time.
const ENTRY_TIME: f64 = 4.5;
const BYTE_TIME: f64 = 1.0;
const PATTERN_TIME: f64 = 25.0;
const STEP_TIME: f64 = 20_000.0;

const MOST_FIXED_TIPS: usize = 12;
const SIDE: usize = MAX_TIPS + 1;
/// The surpluses that have a share of their own, in bits on either side of zero.
const SURPLUS_RANGE: i64 = 64;

pub(super) static MODEL: LazyLock<SweepModel> = LazyLock::new(SweepModel::new);

pub(crate) struct SweepModel {
    /// By the three numbers of a profile's vertices.
    frontiers: Vec<Frontier>,
    /// The share of states that have a count, by the surplus.
    filled: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Frontier {
    patterns: f32,
    states: f32,
    /// In parts of a bit.
    log_states: i32,
}

impl SweepModel {
    fn new() -> Self {
        let mut frontiers = Vec::new();
        // How many patterns have each number of tips.
        let mut with_fixed = vec![1.0];
        for _ in 0..=MOST_FIXED_TIPS {
            let mut with_two_way = with_fixed.clone();
            for _ in 0..SIDE {
                let mut by_tips = with_two_way.clone();
                for _ in 0..SIDE {
                    frontiers.push(Frontier::of(&by_tips));
                    add_vertex(&mut by_tips, 2.0);
                }
                add_vertex(&mut with_two_way, 1.0);
            }
            add_vertex(&mut with_fixed, 0.0);
        }
        let filled = |surplus: i64| {
            let bits = surplus as f64 / PARTS_OF_A_BIT as f64;
            (1.0 / (1.0 + libm::exp2((HALF_FULL_BITS - bits) * FILLING))) as f32
        };
        Self {
            frontiers,
            filled: (-SURPLUS_RANGE * PARTS_OF_A_BIT..=SURPLUS_RANGE * PARTS_OF_A_BIT).map(filled).collect(),
        }
    }
}

/// One more vertex, which is a tip or has one of `other_values`.
fn add_vertex(by_tips: &mut Vec<f64>, other_values: f64) {
    by_tips.push(0.0);
    for tips in (1..by_tips.len()).rev() {
        by_tips[tips] = other_values * by_tips[tips] + by_tips[tips - 1];
    }
    by_tips[0] *= other_values;
}

impl Frontier {
    fn of(by_tips: &[f64]) -> Self {
        let (mut states, mut pairings) = (1.0, 1.0);
        for (tips, patterns) in by_tips.iter().enumerate().step_by(2) {
            states += patterns * pairings;
            pairings *= MOST_PARTNERS.min(tips as f64 + 1.0);
        }
        let log_states = (libm::log2(states) * PARTS_OF_A_BIT as f64) as i32;
        Self { patterns: by_tips.iter().sum::<f64>() as f32, states: states.min(1e36) as f32, log_states }
    }
}

impl Model for SweepModel {
    #[inline(always)]
    fn work_and_bytes(&self, profile: Profile) -> (f64, f64) {
        let [fixed, two_way, three_way] = profile.vertices();
        let known = [fixed.min(MOST_FIXED_TIPS), two_way.min(MAX_TIPS), three_way.min(MAX_TIPS)];
        let frontier = self.frontiers[(known[0] * SIDE + known[1]) * SIDE + known[2]];
        // Past the table, it only has to get worse.
        let excess = (fixed + two_way + three_way - known.iter().sum::<usize>()) as f64;
        let growth = 1.0 + excess * excess * excess;
        let surplus = profile.entropy() - i64::from(frontier.log_states);
        let range = SURPLUS_RANGE * PARTS_OF_A_BIT;
        let entries = growth
            * f64::from(frontier.states * self.filled[(surplus.clamp(-range, range) + range) as usize]);
        let patterns = growth * f64::from(frontier.patterns);
        let entry_bytes =
            ((surplus as f64 / PARTS_OF_A_BIT as f64 - SURPLUS_BITS_OVER_ENTRY) / 8.0).max(LEAST_ENTRY_BYTES);
        let entry_time = ENTRY_TIME + BYTE_TIME * (entry_bytes - LEAST_ENTRY_BYTES);
        (
            entries * entry_time + patterns * PATTERN_TIME + STEP_TIME,
            entries * entry_bytes + patterns * PATTERN_BYTES,
        )
    }
}

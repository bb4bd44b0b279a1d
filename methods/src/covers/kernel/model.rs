//! Forecasts a layer's time and memory from its profile. It decides where a job is cut into units,
//! so it is part of the engine.

use super::sweep::LIMB_BITS;
use crate::slicing::{Model, PARTS_OF_A_BIT, Profile};

/// In nanoseconds: for each limb of a state, and for a step of any size.
const STATE_TIME: f64 = 1.0;
const STEP_TIME: f64 = 30_000.0;
const LIMB_BYTES: f64 = 8.0;
/// Past this many vertices of a kind, a layer only has to get worse.
const MOST_TABULATED: usize = 40;
const TWOS: [f64; MOST_TABULATED + 1] = powers(2.0);
const THREES: [f64; MOST_TABULATED + 1] = powers(3.0);

const fn powers(base: f64) -> [f64; MOST_TABULATED + 1] {
    let (mut powers, mut exponent) = ([1.0; _], 1);
    while exponent <= MOST_TABULATED {
        powers[exponent] = powers[exponent - 1] * base;
        exponent += 1;
    }
    powers
}

pub(super) struct DenseModel;

impl DenseModel {
    /// Only half of the patterns have the right parity.
    #[inline(always)]
    pub(super) fn states(profile: Profile) -> f64 {
        let [_, two_way, three_way] = profile.vertices();
        let excess =
            (two_way.saturating_sub(MOST_TABULATED) + three_way.saturating_sub(MOST_TABULATED)) as f64;
        TWOS[two_way.clamp(1, MOST_TABULATED) - 1]
            * THREES[three_way.min(MOST_TABULATED)]
            * (1.0 + excess * excess)
    }
}

impl Model for DenseModel {
    #[inline(always)]
    fn work_and_bytes(&self, profile: Profile) -> (f64, f64) {
        // The largest count has about the bits of all the choices so far, less one for each axis.
        let [_, two_way, three_way] = profile.vertices();
        let bits = profile.entropy() / PARTS_OF_A_BIT - (two_way + three_way) as i64;
        let limbs = 1 + (bits - 6).max(0) / i64::from(LIMB_BITS);
        let counts = Self::states(profile) * limbs as f64;
        (counts * STATE_TIME + STEP_TIME, counts * LIMB_BYTES)
    }
}

//! Replaces a round's poor samples by copies of its good ones, without bias.
//!
//! A sample's *promise* is its weight so far, times a guess at the ways to finish it. Each sample gets
//! a share of the lanes by its promise, and its weight is divided by that share. The shares lie end
//! to end, and the lanes take evenly spaced points from one random offset. With four lanes:
//!
//! ```text
//! sample                 A     B    C      D
//! share of the lanes     2.5   1    lost   0.5
//! copies at offset 0.2   3     1    0      0
//! copies at offset 0.7   2     1    0      1      on average, each has its share
//! ```
//!
//! A share is a whole number of rolls, and never none for a sample that is not lost. So a poor guess
//! widens the error, and never biases it.

use super::lanes::{FRACTION_BITS, LANES, Lanes, float};
use super::random::ROLLS;

const ROLLS_PER_LANE: i32 = ROLLS / LANES as i32;
/// Every sample that is not lost gets about this share of a lane or more, in case the guess is wrong.
const LEAST_SHARE: f32 = 0.2;
/// A promise so many powers of 2 below the best is as good as none.
const MOST_HALVINGS: i32 = 20;

pub(super) struct Copies<L> {
    /// The lane that each lane copies.
    pub(super) sources: L,
    /// The share of each lane's source. It is zero if the lane took one of the few rolls left over.
    pub(super) shares: L,
}

impl<L: Lanes> Copies<L> {
    /// Each promise is `fraction × 2^exponent`, with a fraction from 1/2 to 2, or zero for a lost sample.
    #[inline(always)]
    pub(super) fn draw(fractions: L, exponents: L, roll: i32) -> Self {
        let is_alive = fractions.exceeds(L::integer(0));
        let highest =
            is_alive.pick(exponents, L::integer(i32::MIN)).lanes().into_iter().fold(i32::MIN, i32::max);
        let scaling = exponents.sub_i32(L::integer(highest)).max_i32(L::integer(-MOST_HALVINGS));
        let promises = fractions.add_i32(scaling.shift_left(L::integer(FRACTION_BITS))).and(is_alive);
        let weights = promises.max_i32(L::float(sum(promises) * LEAST_SHARE / LANES as f32)).and(is_alive);
        // The margin covers the rounding of the sum and of each share.
        let scale = (ROLLS - 2 * LANES as i32) as f32 / sum(weights).max(0.5);
        let rolls = weights.lanes().map(|weight| (float(weight) * scale) as i32);
        let points = L::new(std::array::from_fn(|lane| lane as i32 * ROLLS_PER_LANE + roll % ROLLS_PER_LANE));
        let (mut sources, mut rolls_so_far) = (L::integer(LANES as i32), 0);
        for own_rolls in rolls {
            rolls_so_far += own_rolls;
            sources = sources.decrement_where(L::integer(rolls_so_far).exceeds(points));
        }
        let has_source = L::integer(rolls_so_far).exceeds(points);
        let sources = sources.and(has_source);
        let shares = L::new(rolls).to_float().mul_f32(L::float(1.0 / ROLLS_PER_LANE as f32));
        Self { sources, shares: shares.take_from(sources).and(has_source) }
    }
}

#[inline(always)]
fn sum<L: Lanes>(floats: L) -> f32 {
    floats.lanes().into_iter().map(float).sum()
}

#[cfg(test)]
mod tests {
    use super::super::lanes::Portable;
    use super::*;

    #[test]
    fn over_all_rolls_the_copies_of_each_sample_weigh_just_as_much_as_it_did() {
        let mut rng = fastrand::Rng::with_seed(1);
        let fractions = [(); LANES].map(|()| if rng.u8(..4) == 0 { 0.0 } else { 0.5 + 1.5 * rng.f32() });
        let exponents = Portable::new([(); LANES].map(|()| rng.choice([-900, 70, 71, 74]).unwrap()));
        let mut weights = [0.0; LANES];
        for roll in 0..ROLLS_PER_LANE {
            let copies =
                Copies::draw(Portable::new(fractions.map(|own| own.to_bits() as i32)), exponents, roll);
            let copies = copies.sources.lanes().into_iter().zip(copies.shares.lanes().map(float));
            for (source, share) in copies.filter(|&(_, share)| share > 0.0) {
                weights[source as usize] += 1.0 / f64::from(share) / f64::from(ROLLS_PER_LANE);
            }
        }
        assert!(fractions.contains(&0.0));
        for (weight, fraction) in weights.into_iter().zip(fractions) {
            assert!((weight - f64::from(fraction > 0.0)).abs() < 1e-9, "{weights:?}");
        }
    }
}

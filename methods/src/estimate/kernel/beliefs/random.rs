//! Random choices in every lane, whose probabilities are known exactly.
//!
//! A choice gives each option a whole number of equally likely *rolls*, and draws one roll. It costs
//! two passes over the options. A sample's weight comes from the rolls, so rounding cannot bias it.
//!
//! ```text
//! weight   1           0   3
//! rolls    1,048,575   0   3,145,723    of 4,194,304; the 6 left over lose the sample
//! ```

use super::lanes::{FRACTION, FRACTION_BITS, LANES, Lanes};

/// A choice divides this many equally likely rolls among its options.
pub(super) const ROLLS: i32 = 1 << ROLL_BITS;
const ROLL_BITS: i32 = 22;

/// A xoshiro128++ generator in each lane.
pub(super) struct LaneRandom<L>([L; 4]);

impl<L: Lanes> LaneRandom<L> {
    #[inline(always)]
    pub(super) fn new(key: [u8; 32]) -> Self {
        let mut bytes = [[[0; 4]; LANES]; 4];
        blake3::Hasher::new_keyed(&key).finalize_xof().fill(bytes.as_flattened_mut().as_flattened_mut());
        Self(bytes.map(|words| L::new(words.map(i32::from_le_bytes))))
    }

    /// Uniform in `0..ROLLS`.
    #[inline(always)]
    pub(super) fn roll(&mut self) -> L {
        let [a, b, c, d] = self.0;
        let word = rotate(a.add_i32(d), 7).add_i32(a);
        let (c, d) = (c.xor(a), d.xor(b));
        self.0 = [a.xor(d), b.xor(c), c.xor(b.shift_left(L::integer(9))), rotate(d, 11)];
        word.shift_right(L::integer(32 - ROLL_BITS))
    }

    /// Chooses an option in each active lane, and replaces the weights by masks of the choice.
    /// Returns the probability of what was chosen, or 1 in a lane that is not active.
    ///
    /// Each option with any weight gets a whole number of rolls, at least one, so the probability is
    /// exact however rough the weights are. The few rolls left over choose nothing and return zero.
    #[inline(always)]
    pub(super) fn choose(&mut self, options: &mut [L], active: L) -> L {
        let zero = L::integer(0);
        // Never zero, so that a lane with no option divides safely.
        let mut total = L::float(1e-30);
        for &weight in options.iter() {
            total = total.add_f32(weight);
        }
        // The margin covers the rounding of the total and of each share.
        let scale = L::float((ROLLS - 2 * options.len() as i32 - 2) as f32).div_f32(total);
        let (mut roll, mut chosen_share) = (self.roll(), zero);
        for option in options {
            // Adding 2^23 rounds to a whole number, and leaves it in the low bits.
            let rounded = option
                .mul_f32(scale)
                .add_f32(L::float((1 << FRACTION_BITS) as f32))
                .and(L::integer(FRACTION));
            let share = rounded.increment_where(option.exceeds(zero));
            // The roll counts down through the shares, and is negative once it has been used.
            *option = share.exceeds(roll).unless(zero.exceeds(roll)).and(active);
            roll = roll.sub_i32(share);
            chosen_share = chosen_share.or(option.and(share));
        }
        active.pick(chosen_share.to_float().mul_f32(L::float(1.0 / ROLLS as f32)), L::float(1.0))
    }
}

#[inline(always)]
fn rotate<L: Lanes>(word: L, bits: i32) -> L {
    word.shift_left(L::integer(bits)).or(word.shift_right(L::integer(32 - bits)))
}

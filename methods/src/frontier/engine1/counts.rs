//! Counts of growing widths. A sweep's time and memory go with the bytes of a count, so it begins
//! with 32 bits, and widens to 64, 128, 256, 512 and 3,072 as sums overflow.

use num_bigint::BigUint;

pub(super) trait Count: Copy + Send + Sync {
    type Wider: Count;
    const ZERO: Self;

    /// Returns whether the sum overflowed.
    fn add(&mut self, other: Self) -> bool;
    fn widen(self) -> Self::Wider;
    fn to_big(self) -> BigUint;
}

macro_rules! primitive_count {
    ($type:ty, $wider:ty, $widen:expr) => {
        impl Count for $type {
            type Wider = $wider;
            const ZERO: Self = 0;

            #[inline(always)]
            fn add(&mut self, other: Self) -> bool {
                *self = self.wrapping_add(other);
                *self < other
            }

            fn widen(self) -> $wider {
                $widen(self)
            }

            fn to_big(self) -> BigUint {
                self.into()
            }
        }
    };
}

primitive_count!(u32, u64, u64::from);
primitive_count!(u64, u128, u128::from);
primitive_count!(u128, [u64; 4], |count: u128| [count as u64, (count >> 64) as u64, 0, 0]);

macro_rules! limb_count {
    ($limbs:literal, $wider:literal) => {
        impl Count for [u64; $limbs] {
            type Wider = [u64; $wider];
            const ZERO: Self = [0; $limbs];

            fn add(&mut self, other: Self) -> bool {
                self.iter_mut().zip(other).fold(false, |carry, (limb, other)| {
                    let (sum, carry) = limb.carrying_add(other, carry);
                    *limb = sum;
                    carry
                })
            }

            fn widen(self) -> Self::Wider {
                std::array::from_fn(|limb| self.get(limb).copied().unwrap_or(0))
            }

            fn to_big(self) -> BigUint {
                BigUint::from_bytes_le(self.map(u64::to_le_bytes).as_flattened())
            }
        }
    };
}

limb_count!(4, 8);
limb_count!(8, 48);
// Each of at most 259 steps multiplies the sum of all counts by under 2^11, so this never overflows.
limb_count!(48, 48);

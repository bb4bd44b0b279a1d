//! Sixteen 32-bit lanes, one for each sample. Every operation has one exact result, so the portable
//! and the AVX2 versions give the same bits. With AVX2, most are two instructions.
//!
//! A lane is bare bits, and an operation's name says how it reads them: `_f32` as a float, `_i32`
//! as an integer. Lanes cannot branch apart, so a comparison gives a *mask*: all ones where it is
//! true, and zero elsewhere. Zero bits are both 0 and 0.0, so a mask selects either kind of number.
//! All ones is also the integer -1, so adding a mask counts down, and subtracting it counts up.
//!
//! ```text
//! need                          2    1    0
//! mask = need.exceeds(0)       -1   -1    0
//! mask.and(0.5)               0.5  0.5  0.0
//! 0.5.unless(mask)            0.0  0.0  0.5
//! need.decrement_where(mask)    1    0    0
//! ```

pub(super) const LANES: usize = 16;

/// A float's bits are its sign, its exponent plus this bias, and its fraction.
pub(super) const EXPONENT_BIAS: i32 = 127;
pub(super) const FRACTION_BITS: i32 = 23;
pub(super) const FRACTION: i32 = (1 << FRACTION_BITS) - 1;

/// Declares each operation once, with its portable form and its AVX2 form.
macro_rules! lanes {
    ($($(#[$doc:meta])* $name:ident: |$a:ident, $b:ident| $portable:expr, $kind:ident $intrinsic:ident;)+) => {
        pub(super) trait Lanes: Copy {
            fn new(lanes: [i32; LANES]) -> Self;
            fn lanes(self) -> [i32; LANES];
            /// Converts integers to floats.
            fn to_float(self) -> Self;
            $($(#[$doc])* fn $name(self, other: Self) -> Self;)+

            #[inline(always)]
            fn integer(value: i32) -> Self {
                Self::new([value; LANES])
            }

            #[inline(always)]
            fn float(value: f32) -> Self {
                Self::integer(value.to_bits() as i32)
            }

            /// `yes` where this mask is set.
            #[inline(always)]
            fn pick(self, yes: Self, no: Self) -> Self {
                self.and(yes).or(no.unless(self))
            }

            /// Zero where the mask is set, and unchanged elsewhere.
            #[inline(always)]
            fn unless(self, mask: Self) -> Self {
                mask.not_and(self)
            }

            /// Of integers. A set mask is -1.
            #[inline(always)]
            fn decrement_where(self, mask: Self) -> Self {
                self.add_i32(mask)
            }

            #[inline(always)]
            fn increment_where(self, mask: Self) -> Self {
                self.sub_i32(mask)
            }
        }

        impl Lanes for Portable {
            #[inline(always)]
            fn new(lanes: [i32; LANES]) -> Self {
                Self(lanes)
            }

            #[inline(always)]
            fn lanes(self) -> [i32; LANES] {
                self.0
            }

            #[inline(always)]
            fn to_float(self) -> Self {
                Self(self.0.map(|lane| bits(lane as f32)))
            }

            $(#[inline(always)]
            fn $name(mut self, other: Self) -> Self {
                for (lane, $b) in self.0.iter_mut().zip(other.0) {
                    let $a = *lane;
                    *lane = $portable;
                }
                self
            })+
        }

        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code)]
        mod avx2 {
            use std::arch::x86_64::*;
            use std::mem::transmute;

            use super::{Lanes, LANES, LaneWork};

            /// Private to this module, so that only [`run`] can put it to use.
            #[derive(Clone, Copy)]
            struct Avx2([__m256i; 2]);

            pub(super) fn run<T: LaneWork>(work: T) -> Result<T::Output, T> {
                #[target_feature(enable = "avx2")]
                fn with_avx2<T: LaneWork>(work: T) -> T::Output {
                    work.run::<Avx2>()
                }
                // SAFETY: the CPU has AVX2.
                if is_x86_feature_detected!("avx2") { Ok(unsafe { with_avx2(work) }) } else { Err(work) }
            }

            impl Lanes for Avx2 {
                #[inline(always)]
                fn new(lanes: [i32; LANES]) -> Self {
                    // SAFETY: both types are 64 bytes of plain integers.
                    Self(unsafe { transmute::<[i32; LANES], [__m256i; 2]>(lanes) })
                }

                #[inline(always)]
                fn lanes(self) -> [i32; LANES] {
                    // SAFETY: both types are 64 bytes of plain integers.
                    unsafe { transmute::<[__m256i; 2], [i32; LANES]>(self.0) }
                }

                #[inline(always)]
                fn to_float(self) -> Self {
                    let [low, high] = self.0;
                    // SAFETY: this type is used only once `run` has found AVX2.
                    Self(unsafe { [_mm256_castps_si256(_mm256_cvtepi32_ps(low)), _mm256_castps_si256(_mm256_cvtepi32_ps(high))] })
                }

                $(#[inline(always)]
                fn $name(self, other: Self) -> Self {
                    // SAFETY: this type is used only once `run` has found AVX2.
                    Self(unsafe { [half!($kind $intrinsic, self.0[0], other.0[0]), half!($kind $intrinsic, self.0[1], other.0[1])] })
                })+
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
macro_rules! half {
    (integers $intrinsic:ident, $a:expr, $b:expr) => {
        $intrinsic($a, $b)
    };
    (floats $intrinsic:ident, $a:expr, $b:expr) => {
        _mm256_castps_si256($intrinsic(_mm256_castsi256_ps($a), _mm256_castsi256_ps($b)))
    };
}

lanes! {
    add_f32: |a, b| bits(float(a) + float(b)), floats _mm256_add_ps;
    sub_f32: |a, b| bits(float(a) - float(b)), floats _mm256_sub_ps;
    mul_f32: |a, b| bits(float(a) * float(b)), floats _mm256_mul_ps;
    div_f32: |a, b| bits(float(a) / float(b)), floats _mm256_div_ps;
    add_i32: |a, b| a.wrapping_add(b), integers _mm256_add_epi32;
    sub_i32: |a, b| a.wrapping_sub(b), integers _mm256_sub_epi32;
    /// The bits of floats are in the same order, unless both are negative, so it serves for them too.
    max_i32: |a, b| a.max(b), integers _mm256_max_epi32;
    min_i32: |a, b| a.min(b), integers _mm256_min_epi32;
    /// A mask: all ones where true.
    equals: |a, b| -i32::from(a == b), integers _mm256_cmpeq_epi32;
    /// A mask. Like `max_i32`, it compares integers and serves for floats too.
    exceeds: |a, b| -i32::from(a > b), integers _mm256_cmpgt_epi32;
    and: |a, b| a & b, integers _mm256_and_si256;
    or: |a, b| a | b, integers _mm256_or_si256;
    xor: |a, b| a ^ b, integers _mm256_xor_si256;
    not_and: |a, b| !a & b, integers _mm256_andnot_si256;
    shift_left: |a, b| a << b, integers _mm256_sllv_epi32;
    shift_right: |a, b| (a as u32 >> b) as i32, integers _mm256_srlv_epi32;
}

#[derive(Clone, Copy)]
pub(super) struct Portable([i32; LANES]);

#[inline(always)]
pub(super) fn float(bits: i32) -> f32 {
    f32::from_bits(bits as u32)
}

#[inline(always)]
fn bits(float: f32) -> i32 {
    float.to_bits() as i32
}

/// Work that can be done on any lanes. All that `run` calls on them must be inlined, or it would
/// be compiled without the vector instructions.
pub(super) trait LaneWork {
    type Output;

    fn run<L: Lanes>(self) -> Self::Output;
}

pub(super) fn run_on_best_lanes<T: LaneWork>(work: T) -> T::Output {
    #[cfg(target_arch = "x86_64")]
    let work = match avx2::run(work) {
        Ok(output) => return output,
        Err(work) => work,
    };
    work.run::<Portable>()
}

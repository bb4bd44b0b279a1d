//! Lanes as two AVX2 vectors.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{LANES, LaneWork, Lanes};

/// Private to this module, so that only [`run`] can put it to use.
#[derive(Clone, Copy)]
struct Avx2([__m256i; 2]);

pub(super) fn run<T: LaneWork>(work: T) -> Option<T::Output> {
    #[target_feature(enable = "avx2")]
    fn with_avx2<T: LaneWork>(work: T) -> T::Output {
        work.run::<Avx2>()
    }
    // SAFETY: the processor has AVX2.
    is_x86_feature_detected!("avx2").then(|| unsafe { with_avx2(work) })
}

/// Evaluates an expression for each half of some lanes.
macro_rules! by_halves {
    ($($half:ident in $lanes:expr),+ => $result:expr) => {
        // SAFETY: this type is used only once `run` has found AVX2.
        Avx2(unsafe { [{ $(let $half = $lanes.0[0];)+ $result }, { $(let $half = $lanes.0[1];)+ $result }] })
    };
}

macro_rules! operations {
    ($($name:ident: |$a:ident, $b:ident| $result:expr;)+) => {
        $(#[inline(always)]
        fn $name(self, other: Self) -> Self {
            by_halves!($a in self, $b in other => $result)
        })+
    };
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
        by_halves!(half in self => _mm256_castps_si256(_mm256_cvtepi32_ps(half)))
    }

    #[inline(always)]
    fn take_from(self, sources: Self) -> Self {
        let [low, high] = self.0;
        by_halves!(sources in sources => _mm256_blendv_epi8(
            _mm256_permutevar8x32_epi32(low, sources),
            _mm256_permutevar8x32_epi32(high, sources),
            _mm256_cmpgt_epi32(sources, _mm256_set1_epi32(7)),
        ))
    }

    operations! {
        add_f32: |a, b| _mm256_castps_si256(_mm256_add_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)));
        sub_f32: |a, b| _mm256_castps_si256(_mm256_sub_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)));
        mul_f32: |a, b| _mm256_castps_si256(_mm256_mul_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)));
        div_f32: |a, b| _mm256_castps_si256(_mm256_div_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b)));
        add_i32: |a, b| _mm256_add_epi32(a, b);
        sub_i32: |a, b| _mm256_sub_epi32(a, b);
        max_i32: |a, b| _mm256_max_epi32(a, b);
        min_i32: |a, b| _mm256_min_epi32(a, b);
        equals: |a, b| _mm256_cmpeq_epi32(a, b);
        exceeds: |a, b| _mm256_cmpgt_epi32(a, b);
        and: |a, b| _mm256_and_si256(a, b);
        or: |a, b| _mm256_or_si256(a, b);
        xor: |a, b| _mm256_xor_si256(a, b);
        unless: |a, b| _mm256_andnot_si256(b, a);
        shift_left: |a, b| _mm256_sllv_epi32(a, b);
        shift_right: |a, b| _mm256_srlv_epi32(a, b);
    }
}

//! Lanes as one AVX-512 vector.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{LANES, LaneWork, Lanes};

/// Private to this module, so that only [`run`] can put it to use.
#[derive(Clone, Copy)]
struct Avx512(__m512i);

pub(super) fn run<T: LaneWork>(work: T) -> Option<T::Output> {
    #[target_feature(enable = "avx512f,avx512dq")]
    fn with_avx512<T: LaneWork>(work: T) -> T::Output {
        work.run::<Avx512>()
    }
    let is_there = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512dq");
    // SAFETY: the processor has both.
    is_there.then(|| unsafe { with_avx512(work) })
}

macro_rules! operations {
    ($($name:ident: |$a:ident, $b:ident| $result:expr;)+) => {
        $(#[inline(always)]
        fn $name(self, Self($b): Self) -> Self {
            let Self($a) = self;
            // SAFETY: this type is used only once `run` has found AVX-512.
            Self(unsafe { $result })
        })+
    };
}

impl Lanes for Avx512 {
    #[inline(always)]
    fn new(lanes: [i32; LANES]) -> Self {
        // SAFETY: both types are 64 bytes of plain integers.
        Self(unsafe { transmute::<[i32; LANES], __m512i>(lanes) })
    }

    #[inline(always)]
    fn lanes(self) -> [i32; LANES] {
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe { transmute::<__m512i, [i32; LANES]>(self.0) }
    }

    #[inline(always)]
    fn to_float(self) -> Self {
        // SAFETY: this type is used only once `run` has found AVX-512.
        Self(unsafe { _mm512_castps_si512(_mm512_cvtepi32_ps(self.0)) })
    }

    operations! {
        add_f32: |a, b| _mm512_castps_si512(_mm512_add_ps(_mm512_castsi512_ps(a), _mm512_castsi512_ps(b)));
        sub_f32: |a, b| _mm512_castps_si512(_mm512_sub_ps(_mm512_castsi512_ps(a), _mm512_castsi512_ps(b)));
        mul_f32: |a, b| _mm512_castps_si512(_mm512_mul_ps(_mm512_castsi512_ps(a), _mm512_castsi512_ps(b)));
        div_f32: |a, b| _mm512_castps_si512(_mm512_div_ps(_mm512_castsi512_ps(a), _mm512_castsi512_ps(b)));
        add_i32: |a, b| _mm512_add_epi32(a, b);
        sub_i32: |a, b| _mm512_sub_epi32(a, b);
        max_i32: |a, b| _mm512_max_epi32(a, b);
        min_i32: |a, b| _mm512_min_epi32(a, b);
        equals: |a, b| _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b));
        exceeds: |a, b| _mm512_movm_epi32(_mm512_cmpgt_epi32_mask(a, b));
        take_from: |a, b| _mm512_permutexvar_epi32(b, a);
        and: |a, b| _mm512_and_si512(a, b);
        or: |a, b| _mm512_or_si512(a, b);
        xor: |a, b| _mm512_xor_si512(a, b);
        unless: |a, b| _mm512_andnot_si512(b, a);
        shift_left: |a, b| _mm512_sllv_epi32(a, b);
        shift_right: |a, b| _mm512_srlv_epi32(a, b);
    }
}

//! Lanes as four NEON vectors.

#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::mem::transmute;

use super::{LANES, LaneWork, Lanes};

#[derive(Clone, Copy)]
struct Neon([int32x4_t; 4]);

pub(super) fn run<T: LaneWork>(work: T) -> Option<T::Output> {
    Some(work.run::<Neon>())
}

/// Evaluates an expression for each quarter of some lanes.
macro_rules! by_quarters {
    ($($quarter:ident in $lanes:expr),+ => $result:expr) => {
        Neon(std::array::from_fn(|index| {
            $(let $quarter = $lanes.0[index];)+
            // SAFETY: this module is compiled only for processors that have NEON.
            unsafe { $result }
        }))
    };
}

macro_rules! operations {
    ($($name:ident: |$a:ident, $b:ident| $result:expr;)+) => {
        $(#[inline(always)]
        fn $name(self, other: Self) -> Self {
            by_quarters!($a in self, $b in other => $result)
        })+
    };
}

impl Lanes for Neon {
    #[inline(always)]
    fn new(lanes: [i32; LANES]) -> Self {
        // SAFETY: both types are 64 bytes of plain integers.
        Self(unsafe { transmute::<[i32; LANES], [int32x4_t; 4]>(lanes) })
    }

    #[inline(always)]
    fn lanes(self) -> [i32; LANES] {
        // SAFETY: both types are 64 bytes of plain integers.
        unsafe { transmute::<[int32x4_t; 4], [i32; LANES]>(self.0) }
    }

    #[inline(always)]
    fn to_float(self) -> Self {
        by_quarters!(quarter in self => vreinterpretq_s32_f32(vcvtq_f32_s32(quarter)))
    }

    #[inline(always)]
    fn take_from(self, sources: Self) -> Self {
        // SAFETY: both types are 64 bytes of plain integers.
        let bytes = unsafe { transmute::<[int32x4_t; 4], uint8x16x4_t>(self.0) };
        // Lane n is the bytes 4n to 4n + 3.
        by_quarters!(sources in sources => {
            let source_bytes = vmlaq_n_s32(vdupq_n_s32(0x0302_0100), sources, 0x0404_0404);
            vreinterpretq_s32_u8(vqtbl4q_u8(bytes, vreinterpretq_u8_s32(source_bytes)))
        })
    }

    operations! {
        add_f32: |a, b| vreinterpretq_s32_f32(vaddq_f32(vreinterpretq_f32_s32(a), vreinterpretq_f32_s32(b)));
        sub_f32: |a, b| vreinterpretq_s32_f32(vsubq_f32(vreinterpretq_f32_s32(a), vreinterpretq_f32_s32(b)));
        mul_f32: |a, b| vreinterpretq_s32_f32(vmulq_f32(vreinterpretq_f32_s32(a), vreinterpretq_f32_s32(b)));
        div_f32: |a, b| vreinterpretq_s32_f32(vdivq_f32(vreinterpretq_f32_s32(a), vreinterpretq_f32_s32(b)));
        add_i32: |a, b| vaddq_s32(a, b);
        sub_i32: |a, b| vsubq_s32(a, b);
        max_i32: |a, b| vmaxq_s32(a, b);
        min_i32: |a, b| vminq_s32(a, b);
        equals: |a, b| vreinterpretq_s32_u32(vceqq_s32(a, b));
        exceeds: |a, b| vreinterpretq_s32_u32(vcgtq_s32(a, b));
        and: |a, b| vandq_s32(a, b);
        or: |a, b| vorrq_s32(a, b);
        xor: |a, b| veorq_s32(a, b);
        unless: |a, b| vbicq_s32(a, b);
        shift_left: |a, b| vshlq_s32(a, b);
        shift_right: |a, b| vreinterpretq_s32_u32(vshlq_u32(vreinterpretq_u32_s32(a), vnegq_s32(b)));
    }
}

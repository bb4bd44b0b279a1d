//! Lanes in plain Rust. They define what each operation gives.

use super::{LANES, Lanes, float};

#[derive(Clone, Copy)]
pub(in super::super) struct Portable([i32; LANES]);

#[inline(always)]
fn bits(float: f32) -> i32 {
    float.to_bits() as i32
}

macro_rules! operations {
    ($($name:ident: |$a:ident, $b:ident| $result:expr;)+) => {
        $(#[inline(always)]
        fn $name(mut self, other: Self) -> Self {
            for (lane, $b) in self.0.iter_mut().zip(other.0) {
                let $a = *lane;
                *lane = $result;
            }
            self
        })+
    };
}

impl Lanes for Portable {
    const IS_VECTOR: bool = false;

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

    #[inline(always)]
    fn take_from(self, sources: Self) -> Self {
        Self(sources.0.map(|source| self.0[source as usize]))
    }

    operations! {
        add_f32: |a, b| bits(float(a) + float(b));
        sub_f32: |a, b| bits(float(a) - float(b));
        mul_f32: |a, b| bits(float(a) * float(b));
        div_f32: |a, b| bits(float(a) / float(b));
        add_i32: |a, b| a.wrapping_add(b);
        sub_i32: |a, b| a.wrapping_sub(b);
        max_i32: |a, b| a.max(b);
        min_i32: |a, b| a.min(b);
        equals: |a, b| -i32::from(a == b);
        exceeds: |a, b| -i32::from(a > b);
        and: |a, b| a & b;
        or: |a, b| a | b;
        xor: |a, b| a ^ b;
        unless: |a, b| a & !b;
        shift_left: |a, b| a << b;
        shift_right: |a, b| (a as u32 >> b) as i32;
    }
}

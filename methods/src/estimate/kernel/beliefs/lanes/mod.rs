//! Sixteen 32-bit lanes, one for each sample. Every operation has one exact result, so the portable,
//! AVX2, AVX-512 and NEON versions give the same bits. That does not hold for a NaN, so none may arise.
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

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod portable;

pub(super) use self::portable::Portable;

pub(super) const LANES: usize = 16;

/// A float's bits are its sign, its exponent plus this bias, and its fraction.
pub(super) const EXPONENT_BIAS: i32 = 127;
pub(super) const FRACTION_BITS: i32 = 23;
pub(super) const FRACTION: i32 = (1 << FRACTION_BITS) - 1;

pub(super) trait Lanes: Copy {
    /// Whether an operation is so few instructions that loops of them are worth unrolling.
    const IS_VECTOR: bool = true;

    fn new(lanes: [i32; LANES]) -> Self;
    fn lanes(self) -> [i32; LANES];
    /// Converts integers to floats.
    fn to_float(self) -> Self;
    /// Each lane gets the value of the lane that it names, from 0 to 15.
    fn take_from(self, sources: Self) -> Self;
    fn add_f32(self, other: Self) -> Self;
    fn sub_f32(self, other: Self) -> Self;
    fn mul_f32(self, other: Self) -> Self;
    fn div_f32(self, other: Self) -> Self;
    fn add_i32(self, other: Self) -> Self;
    fn sub_i32(self, other: Self) -> Self;
    /// The bits of floats are in the same order, unless both are negative, so it serves for them too.
    fn max_i32(self, other: Self) -> Self;
    fn min_i32(self, other: Self) -> Self;
    /// A mask: all ones where true.
    fn equals(self, other: Self) -> Self;
    /// A mask. Like `max_i32`, it compares integers and serves for floats too.
    fn exceeds(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Zero where the mask is set, and unchanged elsewhere.
    fn unless(self, mask: Self) -> Self;
    /// By 0 to 31 bits.
    fn shift_left(self, bits: Self) -> Self;
    fn shift_right(self, bits: Self) -> Self;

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

    /// Of integers. A set mask is -1.
    #[inline(always)]
    fn decrement_where(self, mask: Self) -> Self {
        self.add_i32(mask)
    }

    #[inline(always)]
    fn increment_where(self, mask: Self) -> Self {
        self.sub_i32(mask)
    }

    /// A float above zero as a float from 1 to under 2, and the integer power of 2 that scales it.
    #[inline(always)]
    fn fraction_and_exponent(self) -> (Self, Self) {
        let biased_exponent = self.shift_right(Self::integer(FRACTION_BITS));
        (
            self.and(Self::integer(FRACTION)).or(Self::float(1.0)),
            biased_exponent.sub_i32(Self::integer(EXPONENT_BIAS)),
        )
    }
}

#[inline(always)]
pub(super) fn float(bits: i32) -> f32 {
    f32::from_bits(bits as u32)
}

/// Work that can be done on any lanes. All that `run` calls on them must be inlined, or it would
/// be compiled without the vector instructions.
pub(super) trait LaneWork: Copy {
    type Output;

    fn run<L: Lanes>(self) -> Self::Output;
}

type RunIfThere<T> = fn(T) -> Option<<T as LaneWork>::Output>;

/// Does the work on each kind of lanes that this processor has, the fastest first, as far as it is asked to.
pub(super) fn run_on_each_kind<T: LaneWork>(work: T) -> impl Iterator<Item = T::Output> {
    let kinds: [RunIfThere<T>; _] = [
        #[cfg(target_arch = "x86_64")]
        avx512::run,
        #[cfg(target_arch = "x86_64")]
        avx2::run,
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        neon::run,
        |work| Some(work.run::<Portable>()),
    ];
    kinds.into_iter().filter_map(move |run| run(work))
}

//! A floating-point number with a wider exponent, since estimates pass 1e308.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul};

use serde::{Deserialize, Serialize};

/// `mantissa × 2^exponent`, never negative. Its arithmetic gives the same bits on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Magnitude {
    /// Zero, or from 0.5 to under 1.
    mantissa: f64,
    exponent: i32,
}

impl Magnitude {
    const MAX_EXPONENT: i32 = 1 << 24;

    /// `value × 2^exponent`.
    pub fn new(value: f64, exponent: i32) -> Self {
        let (mantissa, shift) = libm::frexp(value);
        Self { mantissa, exponent: if value == 0.0 { 0 } else { exponent.saturating_add(shift) } }
    }

    /// The mantissa and the exponent.
    pub fn parts(self) -> (f64, i32) {
        (self.mantissa, self.exponent)
    }

    /// Whether a value that came from elsewhere is one that [`Self::new`] could make.
    pub fn is_valid(self) -> bool {
        self == Self::default()
            || (0.5..1.0).contains(&self.mantissa) && self.exponent.unsigned_abs() < Self::MAX_EXPONENT as u32
    }

    /// Whether it is exactly zero.
    pub fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    /// Infinite past the range of a double.
    pub fn to_f64(self) -> f64 {
        libm::scalbn(self.mantissa, self.exponent)
    }

    /// Its logarithm, which fits a double at any size.
    pub fn log10(self) -> f64 {
        libm::log10(self.mantissa) + f64::from(self.exponent) * std::f64::consts::LOG10_2
    }
}

impl From<f64> for Magnitude {
    fn from(value: f64) -> Self {
        Self::new(value, 0)
    }
}

impl PartialOrd for Magnitude {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let order = |value: &Self| (!value.is_zero(), value.exponent, value.mantissa);
        order(self).partial_cmp(&order(other))
    }
}

impl Add for Magnitude {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (large, small) = if self > other { (self, other) } else { (other, self) };
        Self::new(
            large.mantissa + libm::scalbn(small.mantissa, small.exponent - large.exponent),
            large.exponent,
        )
    }
}

impl Mul for Magnitude {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.mantissa * other.mantissa, self.exponent.saturating_add(other.exponent))
    }
}

impl Div for Magnitude {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::new(self.mantissa / other.mantissa, self.exponent.saturating_sub(other.exponent))
    }
}

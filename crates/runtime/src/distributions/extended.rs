//! Numbers of about 106 bits, held as the sum of two floats, for computing tables.
//!
//! The arithmetic is that of Dekker, "A Floating-Point Technique for Extending the Available
//! Precision" (1971).

use std::ops::{Add, Div, Mul, Neg};

#[derive(Clone, Copy)]
pub(super) struct Extended {
    high: f64,
    /// At most half a unit in the last place of `high`.
    low: f64,
}

impl Extended {
    fn exact_sum(left: f64, right: f64) -> Self {
        let high = left + right;
        let from_right = high - left;
        Self { high, low: (left - (high - from_right)) + (right - from_right) }
    }

    pub(super) fn rounded(self) -> f64 {
        self.high
    }

    /// For a number from 0 to 2^53.
    pub(super) fn floor(self) -> u64 {
        self.high as u64 - u64::from(self.high.fract() == 0.0 && self.low < 0.0)
    }

    /// For a magnitude of at most 8.
    pub(super) fn exp(self) -> Self {
        let one = Self::from(1.0);
        let reduced = self * Self::from(1.0 / 16.0);
        let series = (1..26).rev().fold(one, |sum, n| one + sum * reduced / f64::from(n).into());
        (0..4).fold(series, |power, _| power * power)
    }

    /// One step of Newton's method doubles the precision of the platform's logarithm.
    pub(super) fn ln(self) -> Self {
        let guess = Self::from(self.high.ln());
        guess + (self * (-guess).exp() + Self::from(-1.0))
    }
}

impl From<f64> for Extended {
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl Neg for Extended {
    type Output = Self;

    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl Add for Extended {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = Self::exact_sum(self.high, other.high);
        Self::exact_sum(sum.high, sum.low + (self.low + other.low))
    }
}

impl Mul for Extended {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let high = self.high * other.high;
        let lost = self.high.mul_add(other.high, -high);
        Self::exact_sum(high, lost + (self.high * other.low + self.low * other.high))
    }
}

impl Div for Extended {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let first = self.high / other.high;
        let remainder = self + -(other * first.into());
        Self::exact_sum(first, remainder.high / other.high)
    }
}

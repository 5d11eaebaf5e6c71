//! Bounds on the signed value of an integer of up to 64 bits, or of a bool.

use stellate_ir::{BinaryOp, Type};

use crate::fold::floor_div;

/// Both ends are included. They are wide enough for the exact product of two words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub fn of_type(ty: Type) -> Option<Self> {
        match ty {
            Type::Bool => Some(Self { low: 0, high: 1 }),
            Type::Int(bits @ ..=64) => {
                Some(Self { low: -1 << (bits - 1), high: (1 << (bits - 1)) - 1 })
            }
            _ => None,
        }
    }

    pub fn point(number: i64) -> Self {
        Self { low: number.into(), high: number.into() }
    }

    pub fn at_least(low: i128) -> Self {
        Self { low, high: i128::MAX }
    }

    pub fn at_most(high: i128) -> Self {
        Self { low: i128::MIN, high }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Only code that never runs has bounds that contradict each other, so either will do.
    pub fn within(self, other: Self) -> Self {
        let both = Self { low: self.low.max(other.low), high: self.high.min(other.high) };
        if both.low <= both.high { both } else { self }
    }

    pub fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    fn corners(self, other: Self, combine: impl Fn(i128, i128) -> Option<i128>) -> Option<Self> {
        let mut result = Self { low: i128::MAX, high: i128::MIN };
        for a in [self.low, self.high] {
            for b in [other.low, other.high] {
                let corner = combine(a, b)?;
                result = result.hull(Self { low: corner, high: corner });
            }
        }
        Some(result)
    }

    /// Bounds on the result before it wraps.
    pub fn apply(op: BinaryOp, a: Self, b: Self) -> Option<Self> {
        use BinaryOp::*;
        let is_count = b.low >= 0 && b.high < 64;
        let natural = |high| Some(Self { low: 0, high });
        match op {
            Add | AddExact => Some(Self { low: a.low + b.low, high: a.high + b.high }),
            Sub | SubExact => Some(Self { low: a.low - b.high, high: a.high - b.low }),
            Mul | MulExact => a.corners(b, i128::checked_mul),
            FloorDiv if b.low > 0 || b.high < 0 => a.corners(b, floor_div),
            UnsignedDiv if a.low >= 0 && b.low > 0 => a.corners(b, floor_div),
            FloorMod | UnsignedMod if b.low >= 0 && b.high > 0 => natural(b.high - 1),
            And if a.low >= 0 && b.low >= 0 => natural(a.high.min(b.high)),
            And if a.low >= 0 => natural(a.high),
            And if b.low >= 0 => natural(b.high),
            Or | Xor if a.low >= 0 && b.low >= 0 => {
                natural((1 << (128 - (a.high | b.high).leading_zeros())) - 1)
            }
            ShiftLeft if is_count => a.corners(b, |a, count| Some(a << count)),
            ShiftRight if is_count => a.corners(b, |a, count| Some(a >> count)),
            UnsignedShiftRight if is_count && a.low >= 0 => {
                a.corners(b, |a, count| Some(a >> count))
            }
            UnsignedShiftRight if is_count => natural(i128::from(u64::MAX) >> b.low),
            _ => None,
        }
    }
}

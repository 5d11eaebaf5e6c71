//! Sums and products together with their rounding errors, after Knuth and Dekker.

use crate::lanes::{Reals, Value};

pub type Double<'g> = Value<'g, f64>;

/// A number held as a double and a much smaller correction.
#[derive(Clone, Copy)]
pub struct Pair<'g> {
    pub high: Double<'g>,
    pub low: Double<'g>,
}

impl<'g> Pair<'g> {
    pub fn corrected(self, by: Double<'g>) -> Self {
        Self { high: self.high, low: self.low + by }
    }
}

pub fn sum<'g>(a: Double<'g>, b: Double<'g>) -> Pair<'g> {
    let high = a + b;
    let from_b = high - a;
    Pair { high, low: (a - (high - from_b)) + (b - from_b) }
}

/// Quicker than [`sum`], where `large` is 0 or no smaller than `small`.
pub fn ordered_sum<'g>(large: Double<'g>, small: Double<'g>) -> Pair<'g> {
    let high = large + small;
    Pair { high, low: (large - high) + small }
}

pub fn product<'g>(a: Double<'g>, b: Double<'g>) -> Pair<'g> {
    let high = a * b;
    Pair { high, low: a.fma(b, high.negated()) }
}

pub fn product_of_pairs<'g>(a: Pair<'g>, b: Pair<'g>) -> Pair<'g> {
    let Pair { high, low } = product(a.high, b.high);
    Pair { high, low: a.low.fma(b.high, a.high.fma(b.low, low)) }
}

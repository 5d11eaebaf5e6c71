//! `exp` and `tanh`. With `x = n ln(2) + r`, `e^x` is `2^n` times a polynomial in `r`.

use std::f64::consts::{LN_2, LOG2_E};

use crate::coefficients;
use crate::extended::{Double, Pair, ordered_sum, product, sum};
use crate::lanes::{
    Real, Reals, Value, Word, Words, clamped, flipped, from_bits, polynomial, rounder, sign_bit,
};

/// The constants of the functions that work in their own precision.
pub trait Native: Real {
    const LN_2: [Self; 2];
    const EXP: &'static [Self];
    const LOG: &'static [Self];
    /// Beyond this, `exp` overflows or is 0.
    const EXP_LIMIT: f64;
}

impl Native for f64 {
    const LN_2: [f64; 2] = coefficients::LN_2;
    const EXP: &'static [f64] = &coefficients::EXP;
    const LOG: &'static [f64] = &coefficients::LOG;
    const EXP_LIMIT: f64 = 746.0;
}

impl Native for f32 {
    const LN_2: [f32; 2] = coefficients::LN_2_SINGLE;
    const EXP: &'static [f32] = &coefficients::EXP_SINGLE;
    const LOG: &'static [f32] = &coefficients::LOG_SINGLE;
    const EXP_LIMIT: f64 = 105.0;
}

/// The multiple `n` of ln 2 that is nearest to an argument.
pub struct Doublings<'g, T: Real> {
    pub count: Value<'g, T>,
    /// Its low bits hold `n` plus twice the bias of exponents.
    biased: Value<'g, T::Bits>,
}

impl<'g, T: Real> Doublings<'g, T> {
    pub fn of(x: Value<'g, T>) -> Self {
        let offset = T::of(rounder::<T>() + 2.0 * T::BIAS as f64);
        let shifted = x.fma(T::of(LOG2_E), offset);
        Self { count: (shifted - offset).named("n"), biased: shifted.bits() }
    }

    /// `2^n`, which must be a normal number.
    pub fn power(&self) -> Value<'g, T> {
        from_bits(
            self.biased.wrapping_minus(T::Bits::of(T::BIAS)).up(T::Bits::of(T::FRACTION_BITS)),
        )
    }

    /// `x * 2^n` in two steps, so that it overflows or becomes subnormal as it should.
    pub fn scale(&self, x: Value<'g, T>) -> Value<'g, T> {
        let half = self.biased.down(T::Bits::of(1));
        let factor = |exponent: Value<'g, T::Bits>| {
            from_bits::<T>(exponent.up(T::Bits::of(T::FRACTION_BITS)))
        };
        x * factor(half) * factor(self.biased.wrapping_minus(half))
    }
}

pub fn exp<T: Native>(x: Value<'_, T>) -> Value<'_, T> {
    let x = clamped(x, -T::EXP_LIMIT, T::EXP_LIMIT);
    let n = Doublings::of(x);
    let (exact, rest) = (n.count.fma(-T::LN_2[0], x), n.count * -T::LN_2[1]);
    let r = (exact + rest).named("r");
    // The linear term is added in its two parts, so that the rounding of `r` hardly counts.
    n.scale(exact + (r * r).fma(polynomial(r, T::EXP), rest) + T::of(1.0))
}

/// `e^r - 1` to about 58 bits, for the `r` that is left of `x` and its correction.
pub fn precise_excess<'g>(
    n: &Doublings<'g, f64>,
    x: Double<'g>,
    correction: Option<Double<'g>>,
) -> Pair<'g> {
    let [head, tail] = coefficients::LN_2;
    let rest = correction.map_or(n.count * -tail, |correction| n.count.fma(-tail, correction));
    let r = ordered_sum(n.count.fma(-head, x), rest);
    let square = product(r.high, r.high);
    let small = square.low.fma(0.5, r.low.fma(r.high, r.low));
    let cubic = (square.high * r.high).fma(polynomial(r.high, &coefficients::EXP_CUBIC), small);
    ordered_sum(r.high, square.high * 0.5).corrected(cubic)
}

/// `e^r - 1` to about 30 bits.
pub fn rough_excess<'g>(n: &Doublings<'g, f64>, x: Double<'g>) -> Double<'g> {
    let r = n.count.fma(-LN_2, x);
    (r * r).fma(polynomial(r, &coefficients::EXP_SHORT), r)
}

/// Twice the size of `x`, up to where tanh has long been 1.
fn doubled_size(x: Double<'_>) -> Double<'_> {
    let size = x.abs();
    size.unless(size.above(20.0), 20.0) * 2.0
}

/// `t / (t + 2)` with `t = e^(2x) - 1`, which loses nothing near 0.
pub fn tanh(x: Double<'_>) -> Double<'_> {
    let twice = doubled_size(x);
    let n = Doublings::of(twice);
    let (scale, excess) = (n.power(), precise_excess(&n, twice, None));
    let rough = ordered_sum(scale - 1.0, scale * excess.high);
    let t = ordered_sum(rough.high, scale.fma(excess.low, rough.low));
    let divisor = sum(t.high, x.builder().constant(2.0)).corrected(t.low);
    let reciprocal = 1.0 / divisor.high;
    let quotient = t.high * reciprocal;
    let remainder =
        quotient.negated().fma(divisor.low, quotient.negated().fma(divisor.high, t.high) + t.low);
    flipped(remainder.fma(reciprocal, quotient), sign_bit(x))
}

pub fn tanh_single(x: Value<'_, f32>) -> Value<'_, f32> {
    let twice = doubled_size(x.double());
    let n = Doublings::of(twice);
    let scale = n.power();
    let t = scale.fma(rough_excess(&n, twice), scale - 1.0);
    flipped((t / (t + 2.0)).single(), sign_bit(x))
}

//! `log`. With `x = 2^e m` and `s = (m - 1) / (m + 1)`, it is `e ln(2) + 2 atanh(s)`.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use crate::coefficients;
use crate::exponential::Native;
use crate::extended::{Double, Pair, ordered_sum, product, product_of_pairs};
use crate::lanes::{Conditions, Real, Reals, Value, Word, Words, from_bits, polynomial};

/// `e` and `m`, with `m` between the square roots of 1/2 and 2, for a normal `x`.
fn split_normal<T: Real>(x: Value<'_, T>) -> (Value<'_, T>, Value<'_, T>) {
    let (lowest, one) = (T::of(FRAC_1_SQRT_2).raw(), T::of(1.0).raw());
    let shifted = x.bits().wrapping_plus(T::Bits::of(one.widened() - lowest.widened()));
    let mantissa = shifted.and(T::Bits::of((1 << T::FRACTION_BITS) - 1)).wrapping_plus(lowest);
    // The exponent becomes the low bits of a float, since few targets convert 64-bit integers.
    let unit = (1u64 << T::FRACTION_BITS) as f64;
    let exponent =
        from_bits::<T>(shifted.down(T::Bits::of(T::FRACTION_BITS)).or(T::of(unit).raw()));
    ((exponent - T::of(unit + T::BIAS as f64)).named("e"), from_bits(mantissa).named("m"))
}

fn split<T: Real>(x: Value<'_, T>) -> (Value<'_, T>, Value<'_, T>) {
    let is_subnormal = x.below(T::from_raw(T::Bits::of(1 << T::FRACTION_BITS)));
    let (exponent, mantissa) =
        split_normal(x.unless(is_subnormal, x * T::of((1u64 << T::FRACTION_BITS) as f64)));
    (exponent.unless(is_subnormal, exponent - T::of(T::FRACTION_BITS as f64)), mantissa)
}

/// Puts in the logarithms of 0, infinity and NaN.
fn with_limits<'g, T: Real>(logarithm: Value<'g, T>, x: Value<'g, T>) -> Value<'g, T> {
    let finite = logarithm.unless(x.below(T::of(f64::INFINITY)).fails(), x);
    finite.unless(x.equals(T::of(0.0)), T::of(f64::NEG_INFINITY))
}

pub fn log<T: Native>(x: Value<'_, T>) -> Value<'_, T> {
    let (e, m) = split(x);
    let f = m - T::of(1.0);
    let s = (f / (m + T::of(1.0))).named("s");
    let (square, half_f_squared) = (s * s, f * T::of(0.5) * f);
    // As 2 s = f - f^2 / 2 + s f^2 / 2, the exact `f` leads, and the error of `s` counts for little.
    let small = s.fma(square.fma(polynomial(square, T::LOG), half_f_squared), e * T::LN_2[1]);
    let logarithm = e.fma(T::LN_2[0], f - (half_f_squared - small));
    with_limits(logarithm, x).unless(x.below(T::of(0.0)), T::of(f64::NAN))
}

/// The logarithm of a number that is not negative, to about 65 bits.
pub fn precise_log(x: Double<'_>) -> Pair<'_> {
    let g = x.builder();
    let (e, m) = split(x);
    let (f, divisor) = (m - 1.0, m + 1.0);
    let reciprocal = 1.0 / divisor;
    let high = f * reciprocal;
    let remainder = high.negated().fma(m - (divisor - 1.0), high.negated().fma(divisor, f));
    let s = Pair { high, low: remainder * reciprocal };

    let square = product(s.high, s.high).corrected((s.high + s.high) * s.low);
    let tail = polynomial(square.high, &coefficients::LOG_QUINTIC);
    let [thirds, thirds_low] = coefficients::TWO_THIRDS;
    let factor_high = square.high.fma(tail, thirds);
    let factor_low =
        square.high.fma(tail, g.constant(thirds) - factor_high) + square.low.fma(tail, thirds_low);
    let cubic =
        product_of_pairs(product_of_pairs(s, square), Pair { high: factor_high, low: factor_low });

    let fraction = ordered_sum(s.high + s.high, cubic.high).corrected(s.low.fma(2.0, cubic.low));
    let [head, rest] = coefficients::LN_2;
    let whole = ordered_sum(e * head, fraction.high).corrected(e.fma(rest, fraction.low));
    Pair { high: with_limits(whole.high, x), low: whole.low }
}

/// The same to about 36 bits, for a single that has been widened.
pub fn rough_log(x: Double<'_>) -> Double<'_> {
    let (e, m) = split_normal(x);
    let s = (m - 1.0) / (m + 1.0);
    let square = s * s;
    with_limits(e.fma(LN_2, s * square.fma(polynomial(square, &coefficients::LOG_SHORT), 2.0)), x)
}

//! `pow`, as `exp(y log(x))` with a logarithm precise enough to be multiplied by a large `y`.

use crate::exponential::{Doublings, Native, precise_excess, rough_excess};
use crate::extended::{Double, ordered_sum, product};
use crate::lanes::{Conditions, Real, Reals, Value, clamped, flipped, sign_bit};
use crate::logarithm::{precise_log, rough_log};

pub fn pow<'g>(x: Double<'g>, y: Double<'g>) -> Double<'g> {
    let logarithm = precise_log(x.abs());
    let exponent = product(y, logarithm.high);
    let is_out_of_range = exponent.high.abs().below(f64::EXP_LIMIT).fails();
    let correction = y.fma(logarithm.low, exponent.low).unless(is_out_of_range, 0.0);
    let z = clamped(exponent.high, -f64::EXP_LIMIT, f64::EXP_LIMIT);
    let n = Doublings::of(z);
    let excess = precise_excess(&n, z, Some(correction));
    let whole = ordered_sum(x.builder().constant(1.0), excess.high).corrected(excess.low);
    signed(n.scale(whole.high + whole.low), x, y)
}

pub fn pow_single<'g>(x: Value<'g, f32>, y: Value<'g, f32>) -> Value<'g, f32> {
    let z = clamped(y.double() * rough_log(x.abs().double()), -f32::EXP_LIMIT, f32::EXP_LIMIT);
    let n = Doublings::of(z);
    let scale = n.power();
    signed(scale.fma(rough_excess(&n, z), scale).single(), x, y)
}

/// Applies C's rules for ones, zeros and negative bases to `|x|^y`.
fn signed<'g, T: Real>(size: Value<'g, T>, x: Value<'g, T>, y: Value<'g, T>) -> Value<'g, T> {
    let (zero, one) = (T::of(0.0), T::of(1.0));
    let size = size.unless(x.abs().equals(one) | y.equals(zero), one);
    let (is_whole, half) = (y.rounded().equals(y), y * T::of(0.5));
    let is_odd = is_whole & half.rounded().equals(half).fails();
    let is_undefined = x.below(zero) & x.above(T::of(f64::NEG_INFINITY)) & is_whole.fails();
    size.unless(is_odd, flipped(size, sign_bit(x))).unless(is_undefined, T::of(f64::NAN))
}

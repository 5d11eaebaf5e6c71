//! Exact answers that are rounded only once: conversions, quotients and decimal rounding.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, Pow, Signed, ToPrimitive, Zero};

use super::big::divide_to_nearest;
use super::{decompose, join, power_of_two};
use crate::values::Limbs;

const LEAST_EXPONENT: i64 = -1074;
const PRECISION: i64 = f64::MANTISSA_DIGITS as i64;
/// Enough for the lowest bit to stand in for all that was cut off, without affecting a tie.
const GUARDED_PRECISION: i64 = PRECISION + 2;

/// The float nearest to `mantissa * 2^exponent`.
pub fn nearest_float(mantissa: u128, exponent: i64) -> f64 {
    let length = i64::from(128 - mantissa.leading_zeros());
    let magnitude = exponent.saturating_add(length);
    if mantissa == 0 || magnitude < LEAST_EXPONENT {
        return 0.0;
    }
    if magnitude > f64::MAX_EXP.into() {
        return f64::INFINITY;
    }
    let last_place = (magnitude - PRECISION).max(LEAST_EXPONENT);
    let (normalised, kept_bits) = (mantissa << (128 - length), (magnitude - last_place) as u32);
    let kept = normalised.unbounded_shr(128 - kept_bits) as u64;
    let rounds_up = match (normalised << kept_bits).cmp(&(1 << 127)) {
        Ordering::Equal => kept.is_odd(),
        order => order.is_gt(),
    };
    // The leading bit, and any carry from rounding, add to the exponent's field.
    f64::from_bits((((last_place - LEAST_EXPONENT) as u64) << 52) + kept + u64::from(rounds_up))
}

fn signed(magnitude: f64, negative: bool) -> f64 {
    if negative { -magnitude } else { magnitude }
}

/// `value * 2^exponent`, which is infinite if it is too large.
pub fn big_to_float(value: Limbs, exponent: i64) -> f64 {
    let (rest, top) = value.magnitude.split_at(value.magnitude.len().saturating_sub(2));
    let mantissa = top.iter().rev().fold(0, |high, &limb| high << 64 | u128::from(limb));
    let inexact = rest.iter().any(|&limb| limb != 0);
    let exponent = exponent + 64 * rest.len() as i64;
    signed(nearest_float(mantissa | u128::from(inexact), exponent), value.negative)
}

/// The divisor is not zero.
pub fn big_true_divide(left: BigInt, right: BigInt) -> f64 {
    let (dividend, divisor) = (left.magnitude(), right.magnitude());
    let shift = GUARDED_PRECISION + divisor.bits() as i64 - dividend.bits() as i64;
    let (quotient, remainder) = (dividend << shift.max(0)).div_rem(&(divisor << (-shift).max(0)));
    let quotient = quotient.to_u128().expect("the shift leaves a quotient of about 55 bits");
    let magnitude = nearest_float(quotient | u128::from(!remainder.is_zero()), -shift);
    signed(magnitude, left.is_negative() != right.is_negative())
}

pub fn wide_true_divide(left_high: i64, left_low: i64, right_high: i64, right_low: i64) -> f64 {
    let (left, right) = (join(left_high, left_low), join(right_high, right_low));
    let (dividend, divisor) = (left.unsigned_abs(), right.unsigned_abs());
    if divisor == 0 {
        return f64::NAN;
    }
    if dividend == 0 || i64::from(divisor.leading_zeros()) < GUARDED_PRECISION {
        return big_true_divide(left.into(), right.into());
    }
    let shift = dividend.leading_zeros();
    let (quotient, remainder) = (dividend << shift).div_rem(&divisor);
    let magnitude = nearest_float(quotient | u128::from(remainder != 0), -i64::from(shift));
    signed(magnitude, (left < 0) != (right < 0))
}

/// The sign of `integer - real`.
pub fn big_compare_float(integer: BigInt, real: f64) -> f64 {
    match BigInt::from_f64(real) {
        Some(whole) => sign_of(integer.cmp(&whole), real),
        None => -real.signum(),
    }
}

pub fn wide_compare_float(high: i64, low: i64, real: f64) -> f64 {
    if (-power_of_two(127)..power_of_two(127)).contains(&real) {
        sign_of(join(high, low).cmp(&(real as i128)), real)
    } else {
        -real.signum()
    }
}

/// Completes a comparison with the whole part of `real`.
fn sign_of(order: Ordering, real: f64) -> f64 {
    f64::from(order.then(0.0.partial_cmp(&real.fract()).unwrap_or(order)) as i8)
}

/// The exponent that `frexp` gives.
pub fn exponent(value: f64) -> i64 {
    if value == 0.0 || !value.is_finite() {
        return 0;
    }
    let (mantissa, exponent) = decompose(value);
    exponent + i64::from(mantissa.ilog2()) + 1
}

/// `round(value, digits)`, which is infinite if it is too large.
pub fn to_digits(value: f64, digits: i64) -> f64 {
    const EXACT_POWERS: [f64; 23] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
        1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
    ];
    if let Some(&scale) = usize::try_from(digits).ok().and_then(|at| EXACT_POWERS.get(at)) {
        // Halves are floats in this range, so the rounded product cannot cross one; if it lands on
        // one, its error tells which side it came from.
        let scaled = value.abs() * scale;
        let units = power_of_two(52);
        if scaled < units {
            let mut whole = scaled + units - units;
            if (scaled - whole).abs() == 0.5 {
                let error = value.abs().mul_add(scale, -scaled);
                whole = if error == 0.0 { whole } else { scaled + 0.5f64.copysign(error) };
            }
            return (whole / scale).copysign(value);
        }
    }
    to_digits_exactly(value, digits)
}

fn to_digits_exactly(value: f64, digits: i64) -> f64 {
    if !value.is_finite() || digits > 323 {
        return value;
    }
    if digits < -308 {
        return 0.0 * value;
    }
    let (mantissa, exponent) = decompose(value);
    let ten_to = |power: i64| Pow::pow(BigInt::from(10), power.max(0) as u64);
    let whole = divide_to_nearest(
        &((mantissa * ten_to(digits)) << exponent.max(0)),
        &(ten_to(-digits) << (-exponent).max(0)),
    );
    big_true_divide(whole * ten_to(-digits), ten_to(digits)).copysign(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearest_float_breaks_ties_to_even_at_every_scale() {
        for mantissa in [1, 3, (1 << 53) + 1, (1 << 53) + 3, (1 << 54) + 3, u128::MAX] {
            assert_eq!(nearest_float(mantissa, 0), mantissa as f64);
        }
        assert_eq!(nearest_float(1, -1075), 0.0);
        assert_eq!(nearest_float(3, -1076), 5e-324);
        assert_eq!(nearest_float(3, -1075), 1e-323);
        assert_eq!(nearest_float((1 << 53) - 1, 971), f64::MAX);
        assert_eq!(nearest_float((1 << 54) - 1, 970), f64::INFINITY);
    }

    #[test]
    fn quotients_are_rounded_once() {
        // Converting the dividend first would give 3002399751580330.5.
        assert_eq!(wide_true_divide(0, (1 << 53) + 1, 0, 3), 3002399751580331.0);
        assert!(wide_true_divide(0, 0, -1, -5).is_sign_negative());
        let huge = Pow::pow(BigInt::from(10), 400u32);
        assert_eq!(big_true_divide(huge.clone(), &huge * -3), -1.0 / 3.0);
        assert_eq!(big_true_divide(huge, 1.into()), f64::INFINITY);
    }

    #[test]
    fn quick_decimal_rounding_agrees_with_exact() {
        assert_eq!(to_digits(2.675, 2), 2.67);
        for thousandths in -3000..3000 {
            let value = f64::from(thousandths) / 1000.0;
            for digits in 0..4 {
                let (quick, exact) = (to_digits(value, digits), to_digits_exactly(value, digits));
                assert_eq!(quick.to_bits(), exact.to_bits(), "{value} to {digits}");
            }
        }
    }
}

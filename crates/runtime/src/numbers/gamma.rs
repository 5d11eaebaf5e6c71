//! The gamma function as CPython computes it, which is not as the C library does.
//!
//! This is Lanczos' approximation with 13 terms, written as a ratio of polynomials. The order of
//! the operations decides the last bits of the result, and so follows CPython's.

use std::f64::consts::PI;

const G: f64 = 6.024_680_040_776_73;
const LOG_PI: f64 = 1.144_729_885_849_400_2;
/// Below this magnitude, `gamma(x)` rounds to `1 / x`.
const TINY: f64 = 1e-20;
/// The coefficients of the numerator and of the denominator, from the constant term up.
const TERMS: [(f64, f64); 13] = [
    (23_531_376_880.410_76, 0.0),
    (42_919_803_642.649_1, 39_916_800.0),
    (35_711_959_237.355_67, 120_543_840.0),
    (17_921_034_426.037_21, 150_917_976.0),
    (6_039_542_586.352_028, 105_258_076.0),
    (1_439_720_407.311_721_6, 45_995_730.0),
    (248_874_557.862_054_17, 13_339_535.0),
    (31_426_415.585_400_194, 2_637_558.0),
    (2_876_370.628_935_372_5, 357_423.0),
    (186_056.265_395_223_48, 32_670.0),
    (8_071.672_002_365_816, 1_925.0),
    (210.824_277_751_579_36, 66.0),
    (2.506_628_274_631_000_2, 1.0),
];

/// For anything but a pole or negative infinity.
pub fn gamma(x: f64) -> f64 {
    let size = x.abs();
    if !x.is_finite() {
        return x;
    }
    if x <= 23.0 && x.fract() == 0.0 {
        return (1..x as u32).map(f64::from).product();
    }
    if size < TINY {
        return 1.0 / x;
    }
    if size > 200.0 {
        return if x < 0.0 { 0.0 / sin_pi(x) } else { f64::INFINITY };
    }
    let shift = G - 0.5;
    let base = size + shift;
    let base_error = if size > shift { base - size - shift } else { base - shift - size };
    let correction = base_error * G / base;
    // Where the power alone would overflow, its square root is applied twice.
    let (power, again) = if size < 140.0 {
        (base.powf(size - 0.5), 1.0)
    } else {
        let root = base.powf(size / 2.0 - 0.25);
        (root, root)
    };
    if x < 0.0 {
        let reflected = -PI / sin_pi(size) / size * base.exp() / lanczos_sum(size);
        (reflected - correction * reflected) / power / again
    } else {
        let direct = lanczos_sum(size) / base.exp();
        (direct + correction * direct) * power * again
    }
}

/// For anything but a pole.
pub fn log_gamma(x: f64) -> f64 {
    let size = x.abs();
    if !x.is_finite() {
        return size;
    }
    if x == 1.0 || x == 2.0 {
        return 0.0;
    }
    if size < TINY {
        return -size.ln();
    }
    let direct = lanczos_sum(size).ln() - G + (size - 0.5) * ((size + G - 0.5).ln() - 1.0);
    if x < 0.0 { LOG_PI - sin_pi(size).abs().ln() - size.ln() - direct } else { direct }
}

/// For large `x`, both polynomials are taken in `1 / x` to keep them from overflowing.
fn lanczos_sum(x: f64) -> f64 {
    let (numerator, denominator) = if x < 5.0 {
        TERMS.iter().rfold((0.0, 0.0), |sum, term| (sum.0 * x + term.0, sum.1 * x + term.1))
    } else {
        TERMS.iter().fold((0.0, 0.0), |sum, term| (sum.0 / x + term.0, sum.1 / x + term.1))
    };
    numerator / denominator
}

/// `sin(pi * x)`, with the argument reduced exactly.
fn sin_pi(x: f64) -> f64 {
    let turn = x.abs() % 2.0;
    let value = match (2.0 * turn).round() as u8 {
        0 => (PI * turn).sin(),
        1 => (PI * (turn - 0.5)).cos(),
        2 => (PI * (1.0 - turn)).sin(),
        3 => -(PI * (turn - 1.5)).cos(),
        _ => (PI * (turn - 2.0)).sin(),
    };
    x.signum() * value
}

//! Arithmetic that is too bulky for the prelude, which checks the arguments and words the errors.
//!
//! A 128-bit integer travels as its two halves.

mod big;
mod combinatorics;
mod gamma;
mod hashing;
mod hexadecimal;
mod limbs;
mod norm;
mod parsing;
mod rounding;
mod single;

use num_bigint::BigInt;

use crate::values::{Limbs, NewBig};

crate::natives::natives! {
    Allocates big_from_halves(high: i64, low: i64) -> NewBig = limbs::from_halves;
    Allocates big_from_float(value: f64) -> BigInt = big::from_float;
    Allocates big_binary(symbol: &[u32], left: Limbs, right: Limbs) -> NewBig = limbs::binary;
    Allocates big_with_word(symbol: &[u32], left: Limbs, right: i64) -> NewBig = limbs::with_word;
    Allocates big_power_mod(base: BigInt, power: BigInt, modulus: BigInt) -> BigInt
        = big::power_mod;
    Allocates big_gcd(left: BigInt, right: BigInt) -> BigInt = big::gcd;
    Allocates big_square_root(value: BigInt) -> BigInt = big::square_root;
    Allocates big_round(value: BigInt, places: i64) -> BigInt = big::round;
    Reads big_sign(value: Limbs) -> i64 = big::sign;
    Reads big_compare(left: Limbs, right: Limbs) -> i64 = big::compare;
    Reads big_bit_length(value: Limbs) -> i64 = big::bit_length;
    Reads big_bit_count(value: Limbs) -> i64 = big::bit_count;
    Reads big_fits_word(value: Limbs) -> bool = big::fits_word;
    Reads big_word(value: Limbs, index: i64) -> i64 = big::word;

    Pure word_gcd(left: i64, right: i64) -> i64 = combinatorics::gcd;
    Pure word_square_root(value: i64) -> i64 = combinatorics::square_root;
    Pure word_power_mod(base: i64, power: i64, modulus: i64) -> i64 = combinatorics::power_mod;
    Pure word_selections(n: i64, k: i64, ordered: bool) -> i64 = combinatorics::selections;
    Allocates big_selections(n: BigInt, k: i64, ordered: bool) -> BigInt
        = combinatorics::big_selections;

    Reads big_to_float(value: Limbs, exponent: i64) -> f64 = rounding::big_to_float;
    Reads big_true_divide(left: BigInt, right: BigInt) -> f64 = rounding::big_true_divide;
    Reads big_compare_float(integer: BigInt, real: f64) -> f64 = rounding::big_compare_float;
    Pure wide_true_divide(left_high: i64, left_low: i64, right_high: i64, right_low: i64) -> f64
        = rounding::wide_true_divide;
    Pure wide_compare_float(high: i64, low: i64, real: f64) -> f64 = rounding::wide_compare_float;
    Pure float_round(value: f64, digits: i64) -> f64 = rounding::to_digits;
    Pure float_exponent(value: f64) -> i64 = rounding::exponent;

    Pure wide_hash(high: i64, low: i64) -> i64 = hashing::wide;
    Reads big_hash(value: Limbs) -> i64 = hashing::big;
    Pure float_hash(value: f64) -> i64 = hashing::float;

    Reads parse_word(text: &[u32], base: i64) -> i64 = parsing::word;
    Reads is_int_literal(text: &[u32], base: i64) -> bool = parsing::is_int;
    Reads count_limited_digits(text: &[u32], base: i64) -> i64 = parsing::limited_digits;
    Allocates parse_big(text: &[u32], base: i64) -> BigInt = parsing::big;
    Reads is_float_literal(text: &[u32]) -> bool = parsing::is_float;
    Reads parse_float(text: &[u32]) -> f64 = parsing::float;
    Reads has_stray_underscore(text: &[u32]) -> bool = parsing::has_stray_underscore;
    Reads is_complex_literal(text: &[u32]) -> bool = parsing::is_complex;
    Reads parse_complex_part(text: &[u32], imaginary: bool) -> f64 = parsing::complex_part;
    Allocates float_to_hex(value: f64) -> String = hexadecimal::format;
    Reads is_hex_literal(text: &[u32]) -> bool = hexadecimal::is_literal;
    Reads parse_hex(text: &[u32]) -> f64 = hexadecimal::parse;

    Pure lanczos_gamma(x: f64) -> f64 = gamma::gamma;
    Pure lanczos_log_gamma(x: f64) -> f64 = gamma::log_gamma;
    Pure norm_of_three(x: f64, y: f64, z: f64, minor: i64) -> f64 = norm::of_three;
    Reads norm_of_many(floats: *mut u8, count: i64, minor: i64) -> f64 = norm::of_many;

    Pure expf(x: f64) -> f64 = single::exp;
    Pure logf(x: f64) -> f64 = single::log;
    Pure log1pf(x: f64) -> f64 = single::log1p;
    Pure powf(x: f64, y: f64) -> f64 = single::pow;
    Pure hypotf(x: f64, y: f64) -> f64 = single::hypot;
}

fn join(high: i64, low: i64) -> i128 {
    i128::from(high) << 64 | i128::from(low as u64)
}

/// A finite float's magnitude as `mantissa * 2^exponent`.
fn decompose(value: f64) -> (u64, i64) {
    let bits = value.abs().to_bits();
    match (bits >> 52) as i64 {
        0 => (bits, -1074),
        biased => (bits & ((1 << 52) - 1) | 1 << 52, biased - 1075),
    }
}

/// For an exponent of a normal float.
fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

#[cfg(test)]
fn code_points(text: &str) -> Vec<u32> {
    text.chars().map(u32::from).collect()
}

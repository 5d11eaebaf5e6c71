//! Python's hash of a number: its value modulo the prime 2^61 - 1, so that equal numbers of
//! different types agree.

use super::{decompose, join};
use crate::values::Limbs;

const BITS: i64 = 61;
const MODULUS: u64 = (1 << BITS) - 1;
const INFINITY_HASH: u64 = 314_159;

pub fn wide(high: i64, low: i64) -> i64 {
    signed(reduce(join(high, low).unsigned_abs()), high < 0)
}

pub fn big(value: Limbs) -> i64 {
    let append = |high: u64, &limb: &u64| reduce(u128::from(high) << 64 | u128::from(limb));
    signed(value.magnitude.iter().rev().fold(0, append), value.negative)
}

/// CPython hashes a NaN by its address, so any number will do for it.
pub fn float(value: f64) -> i64 {
    if value.is_nan() {
        return 0;
    }
    if value.is_infinite() {
        return signed(INFINITY_HASH, value < 0.0);
    }
    let (mantissa, exponent) = decompose(value);
    signed(reduce(u128::from(mantissa) << exponent.rem_euclid(BITS)), value < 0.0)
}

/// 2^61 is 1 modulo the prime, so the digits in that base can simply be added.
fn reduce(value: u128) -> u64 {
    let digit = |place: i64| (value >> (BITS * place)) as u64 & MODULUS;
    (digit(0) + digit(1) + digit(2)) % MODULUS
}

/// No hash is -1, which means an error in CPython.
fn signed(magnitude: u64, negative: bool) -> i64 {
    match (magnitude as i64, negative) {
        (1, true) => -2,
        (hash, true) => -hash,
        (hash, false) => hash,
    }
}

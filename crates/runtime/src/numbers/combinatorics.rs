//! Divisors, modular powers and counting, in machine words where the answer fits one.

use num_bigint::BigInt;
use num_integer::Integer;

use super::big::require_room;
use crate::{Context, Fallible};

/// Negative if the answer is 2^63.
pub fn gcd(left: i64, right: i64) -> i64 {
    let (mut a, mut b) = (left.unsigned_abs(), right.unsigned_abs());
    if a == 0 || b == 0 {
        return (a | b) as i64;
    }
    // Stein's algorithm, in a form with no branch to mispredict but the loop's.
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    (a << twos) as i64
}

pub fn square_root(value: i64) -> i64 {
    value.unsigned_abs().isqrt() as i64
}

/// In `0..|modulus|`, or -1 if the power is negative and the base has no inverse.
pub fn power_mod(base: i64, power: i64, modulus: i64) -> i64 {
    if modulus == 0 {
        return -1;
    }
    let wide_modulus = i128::from(modulus).abs();
    let mut base = i128::from(base);
    if power < 0 {
        let bezout = base.extended_gcd(&wide_modulus);
        if bezout.gcd != 1 {
            return -1;
        }
        base = bezout.x;
    }
    let modulus = modulus.unsigned_abs();
    let times = |a: u64, b: u64| match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    };
    let (mut square, mut result) = (base.rem_euclid(wide_modulus) as u64, 1 % modulus);
    let mut bits = power.unsigned_abs();
    while bits != 0 {
        if bits & 1 == 1 {
            result = times(result, square);
        }
        square = times(square, square);
        bits >>= 1;
    }
    result as i64
}

/// The ways to pick `k` of `n` items, or -1 if that is more than a word. Without order, `k` is at
/// most `n / 2`, so that no partial result exceeds the last.
pub fn selections(n: i64, k: i64, ordered: bool) -> i64 {
    if !(0..=n).contains(&k) {
        return 0;
    }
    let extend = |ways: i64, taken: i64| match ways.checked_mul(n - taken) {
        product if ordered => product,
        Some(product) => Some(product / (taken + 1)),
        None => (i128::from(ways) * i128::from(n - taken) / i128::from(taken + 1)).try_into().ok(),
    };
    (0..k).try_fold(1, extend).unwrap_or(-1)
}

pub fn big_selections(context: &Context, n: BigInt, k: i64, ordered: bool) -> Fallible<BigInt> {
    require_room(context, n.bits().saturating_mul(k as u64))?;
    let ways = falling_product(&n, 0, k);
    Ok(if ordered { ways } else { ways / falling_product(&k.into(), 0, k) })
}

/// The product of `n - i` for `i` in `start..end`. Halving keeps the factors of equal size, which
/// is where fast multiplication pays.
fn falling_product(n: &BigInt, start: i64, end: i64) -> BigInt {
    if end - start <= 8 {
        return (start..end).map(|taken| n - taken).product();
    }
    let middle = start.midpoint(end);
    falling_product(n, start, middle) * falling_product(n, middle, end)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selections_fill_the_whole_word() {
        assert_eq!(selections(20, 20, true), 2_432_902_008_176_640_000);
        assert_eq!(selections(21, 21, true), -1);
        assert_eq!(selections(66, 33, false), 7_219_428_434_016_265_740);
        assert_eq!(selections(67, 33, false), -1);
    }

    #[test]
    fn modular_powers_and_inverses() {
        assert_eq!(power_mod(3, (1 << 61) - 2, (1 << 61) - 1), 1);
        assert_eq!(power_mod(-3, -1, 7), 2);
        assert_eq!(power_mod(2, -1, 4), -1);
        assert_eq!(power_mod(5, 0, -1), 0);
        assert_eq!(power_mod(-1, 3, i64::MIN), i64::MAX);
    }
}

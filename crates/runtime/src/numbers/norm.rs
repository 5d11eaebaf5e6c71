//! The Euclidean norm of `math.hypot` and `math.dist`, which is not the C library's `hypot`.
//!
//! The coordinates are scaled by a power of two, squared without error and summed with
//! compensation; one step of Newton's method then corrects the square root. Python 3.12 changed
//! how a square is split, which may show in the last bit, so each function takes the minor version.

use std::slice;

use super::power_of_two;
use super::rounding::exponent;

const FIRST_FUSED_VERSION: i64 = 12;

pub fn of_three(x: f64, y: f64, z: f64, minor: i64) -> f64 {
    norm([x, y, z].into_iter(), minor)
}

/// # Safety
/// `floats` points to `count` floats.
pub unsafe fn of_many(floats: *mut u8, count: i64, minor: i64) -> f64 {
    // SAFETY: the caller vouches for the range.
    norm(unsafe { slice::from_raw_parts(floats.cast(), count as usize) }.iter().copied(), minor)
}

#[inline]
fn norm(coordinates: impl ExactSizeIterator<Item = f64> + Clone, minor: i64) -> f64 {
    let fused = minor >= FIRST_FUSED_VERSION;
    let sizes = coordinates.map(f64::abs);
    let largest = sizes.clone().fold(0.0, |most, size| if size > most { size } else { most });
    if largest != f64::INFINITY && sizes.clone().any(f64::is_nan) {
        return f64::NAN;
    }
    if largest == f64::INFINITY || largest == 0.0 || sizes.len() == 1 {
        return largest;
    }
    if largest >= f64::MIN_POSITIVE / 4.0 {
        return scaled_norm(sizes, largest, fused);
    }
    // The reciprocal of so small a number would overflow.
    if fused {
        let unit = f64::MIN_POSITIVE;
        return unit * scaled_norm(sizes.map(|size| size / unit), largest / unit, fused);
    }
    let mut sum = Squares::new();
    sizes.map(|size| size / largest).for_each(|ratio| sum.errors[0] += sum.add(ratio * ratio));
    largest * sum.total().sqrt()
}

#[inline]
fn scaled_norm(sizes: impl Iterator<Item = f64>, largest: f64, fused: bool) -> f64 {
    let exponent = exponent(largest);
    let scale = power_of_two(-exponent / 2) * power_of_two(exponent / 2 - exponent);
    let mut sum = Squares::new();
    for size in sizes {
        let rest = sum.add_square(size * scale, 1.0, fused);
        sum.errors[2] += rest;
    }
    let root = sum.total().sqrt();
    let rest = sum.add_square(root, -1.0, fused);
    sum.errors[2] += sum.add(rest);
    (root + sum.total() / (2.0 * root)) / scale
}

/// A compensated sum of terms below 1. It starts at 1, so that it is the larger operand of each
/// addition.
struct Squares {
    biased: f64,
    errors: [f64; 3],
}

impl Squares {
    fn new() -> Self {
        Self { biased: 1.0, errors: [0.0; 3] }
    }

    /// Returns the rounding error.
    fn add(&mut self, term: f64) -> f64 {
        let before = self.biased;
        self.biased += term;
        before - self.biased + term
    }

    /// Adds `sign * x * x`, but for a tiny part that it returns.
    #[inline]
    fn add_square(&mut self, x: f64, sign: f64, fused: bool) -> f64 {
        if fused {
            let square = sign * x * x;
            self.errors[0] += (sign * x).mul_add(x, -square);
            self.errors[1] += self.add(square);
            return 0.0;
        }
        // Veltkamp's split into halves whose products are exact.
        let spread = x * (power_of_two(27) + 1.0);
        let high = spread - (spread - x);
        let low = x - high;
        self.errors[0] += self.add(sign * high * high);
        self.errors[1] += self.add(sign * 2.0 * high * low);
        sign * low * low
    }

    fn total(&self) -> f64 {
        self.biased - 1.0 + (self.errors[0] + self.errors[1] + self.errors[2])
    }
}

//! `sin` and `cos`.
//!
//! Every argument is reduced by the method of Payne and Hanek, since a branch to a slow path for
//! huge ones would stop a loop from vectorising. A table holds, for each range of exponents, those
//! bits of 2 / pi that can matter: the earlier ones add only whole turns.

use crate::coefficients::{COS, HALF_PI, HALF_TURNS, QUARTER_TURNS, SIN, SIN_PI};
use crate::extended::{Double, Pair, product, product_of_pairs, sum};
use crate::lanes::{Reals, Table, Value, Words, flipped, polynomial, rounder, sign_bit};

/// From here on the table is scaled up and the argument down, so that neither underflows.
const SCALED_FROM: f64 = f64::from_bits(1536 << 52);
const SCALE: f64 = f64::from_bits((1023 - 512) << 52);
/// Below this, sin(x) rounds to x.
const TINY: f64 = 1.0 / (1 << 27) as f64;

/// The number of quarter turns in the low bits of a word, and the angle that is left.
fn reduce(size: Double<'_>) -> (Value<'_, u64>, Pair<'_>) {
    let g = size.builder();
    let row = size.bits().down(56).up(2);
    let part = |column: u32| row.entry(Table(&QUARTER_TURNS), column);
    let x = size.unless(size.above(SCALED_FROM.next_down()), size * SCALE);
    let [first, second, third] = [0, 1, 2].map(|column| product(x, part(column)));

    let within_a_turn = (first.high * 0.25).rounded().fma(-4.0, first.high);
    let middle = sum(first.low, second.high);
    let shifted = within_a_turn + middle.high + rounder::<f64>();
    let leading = sum(within_a_turn - (shifted - rounder::<f64>()), middle.high);
    // Next to a multiple of pi / 2, the leading parts cancel, and these are what is left.
    let minor = sum(second.low, third.high);
    let trailing = sum(middle.low, minor.high).corrected(x.fma(part(3), minor.low + third.low));
    let fraction = sum(leading.high, trailing.high).corrected(leading.low + trailing.low);
    let half_pi = Pair { high: g.constant(HALF_PI[0]), low: g.constant(HALF_PI[1]) };
    (shifted.bits().named("quarters"), product_of_pairs(fraction, half_pi))
}

/// The sine of so many quarter turns and an angle within an eighth of a turn.
fn wave<'g>(quarters: Value<'g, u64>, angle: Pair<'g>) -> Double<'g> {
    let (r, square) = (angle.high, product(angle.high, angle.high));
    let z = square.high;
    let leading = z.fma(-0.5, 1.0);
    let sine = r + (r * z).fma(polynomial(z, &SIN), angle.low * leading);
    let lost = square.low.fma(-0.5, z.fma(-0.5, 1.0 - leading));
    let cosine = leading + (z * z).fma(polynomial(z, &COS), r.negated().fma(angle.low, lost));
    flipped(cosine.unless(quarters.and(1).is(0), sine), quarters.and(2).up(62))
}

pub fn sin(x: Double<'_>) -> Double<'_> {
    let size = x.abs();
    let (quarters, angle) = reduce(size);
    flipped(wave(quarters, angle), sign_bit(x)).unless(size.below(TINY), x)
}

pub fn cos(x: Double<'_>) -> Double<'_> {
    let (quarters, angle) = reduce(x.abs());
    wave(quarters.wrapping_plus(1), angle)
}

/// `sin(|x|)`, or `cos(|x|)` if `lead` is half a half turn. Doubles leave precision to spare.
fn wave_single(x: Value<'_, f32>, lead: Option<f64>) -> Value<'_, f32> {
    let row = x.abs().bits().down(27).up(1);
    let (size, [head, tail]) =
        (x.abs().double(), [0, 1].map(|column| row.entry(Table(&HALF_TURNS), column)));
    let shifted = lead
        .map_or(size.fma(head, rounder::<f64>()), |lead| size.fma(head, lead) + rounder::<f64>());
    let back = rounder::<f64>() - shifted;
    let y = size.fma(tail, size.fma(head, lead.map_or(back, |lead| back + lead)));
    flipped(y * polynomial(y * y, &SIN_PI), shifted.bits().up(63)).single()
}

pub fn sin_single(x: Value<'_, f32>) -> Value<'_, f32> {
    flipped(wave_single(x, None), sign_bit(x))
}

pub fn cos_single(x: Value<'_, f32>) -> Value<'_, f32> {
    wave_single(x, Some(0.5))
}

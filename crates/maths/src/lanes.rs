//! The language of the library: what every SIMD unit and GPU can do in one lane.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Shl, Shr, Sub};

use stellate_graph::{Datum, Lane, Node, Operand, dsl};

pub type Value<'g, T> = Node<'g, Lanes, T>;

pub trait Word:
    Datum
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<Output = Self>
    + Shr<Output = Self>
    + Eq
{
    /// The low bits of the number.
    fn of(number: u64) -> Self;
    fn widened(self) -> u64;
}

pub trait Real:
    Datum
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + PartialOrd
    + Into<f64>
{
    type Bits: Word;
    const FRACTION_BITS: u64;
    const BIAS: u64;

    /// The nearest value.
    fn of(number: f64) -> Self;
    fn raw(self) -> Self::Bits;
    fn from_raw(bits: Self::Bits) -> Self;
    fn fused(self, factor: Self, addend: Self) -> Self;
}

macro_rules! precisions {
    ($($real:ident $word:ident;)*) => {$(
        impl Word for $word {
            fn of(number: u64) -> Self {
                number as Self
            }

            fn widened(self) -> u64 {
                self.into()
            }
        }

        impl Real for $real {
            type Bits = $word;
            const FRACTION_BITS: u64 = $real::MANTISSA_DIGITS as u64 - 1;
            const BIAS: u64 = $real::MAX_EXP as u64 - 1;

            fn of(number: f64) -> Self {
                number as Self
            }

            fn raw(self) -> $word {
                self.to_bits()
            }

            fn from_raw(bits: $word) -> Self {
                Self::from_bits(bits)
            }

            fn fused(self, factor: Self, addend: Self) -> Self {
                self.mul_add(factor, addend)
            }
        }
    )*};
}

precisions! { f32 u32; f64 u64; }

#[derive(Clone, Copy, Debug)]
pub struct Table(pub &'static [f64]);

impl Datum for Table {
    fn lanes(&self) -> Vec<Lane> {
        vec![Lane { text: format!("table of {}", self.0.len()), hex: String::new() }]
    }

    fn c_type() -> String {
        "const double *".to_owned()
    }

    fn c_literal(&self) -> String {
        let entries: Vec<String> = self.0.iter().map(f64::c_literal).collect();
        format!("({{ static const double table[] = {{{}}}; table; }})", entries.join(", "))
    }
}

dsl! {
    pub struct Lanes;

    impl[T: Real] Reals for T {
        fn plus(a, b: T) -> T as Add { a + b } c "$0 + $1";
        fn minus(a, b: T) -> T as Sub { a - b } c "$0 - $1";
        fn times(a, b: T) -> T as Mul { a * b } c "$0 * $1";
        fn over(a, b: T) -> T as Div { a / b } c "$0 / $1";
        fn fma(a, b: T, c: T) -> T { a.fused(b, c) } c "_Generic($0, float: fmaf, double: fma)($0, $1, $2)";
        fn negated(a) -> T { -a } c "-$0";
        fn abs(a) -> T { T::of(a.into().abs()) } c "fabs($0)";
        fn rounded(a) -> T { T::of(a.into().round_ties_even()) } c "nearbyint($0)";
        fn below(a, b: T) -> bool { a < b } c "$0 < $1";
        fn above(a, b: T) -> bool { a > b } c "$0 > $1";
        fn equals(a, b: T) -> bool { a == b } c "$0 == $1";
        /// `other` where the condition holds.
        fn unless(a, condition: bool, other: T) -> T { if condition { other } else { a } } c "$1 ? $2 : $0";
        fn bits(a) -> T::Bits { a.raw() }
            c "_Generic($0, float: (union { float x; uint32_t w; }){$0}.w, double: (union { double x; uint64_t w; }){$0}.w)";
        /// The float with these bits; the receiver only gives the type.
        fn like(_a, bits: T::Bits) -> T { T::from_raw(bits) }
            c "(union { __typeof__($1) w; __typeof__($0) x; }){$1}.x";
        fn double(a) -> f64 { a.into() } c "$0";
        fn single(a) -> f32 { f32::of(a.into()) } c "$0";
    }

    impl[] Conditions for bool {
        fn both(a, b: bool) -> bool as BitAnd { a & b } c "$0 && $1";
        fn either(a, b: bool) -> bool as BitOr { a | b } c "$0 || $1";
        fn fails(a) -> bool { !a } c "!$0";
    }

    impl[W: Word] Words for W {
        fn wrapping_plus(a, b: W) -> W { W::of(a.widened().wrapping_add(b.widened())) } c "$0 + $1";
        fn wrapping_minus(a, b: W) -> W { W::of(a.widened().wrapping_sub(b.widened())) } c "$0 - $1";
        fn and(a, b: W) -> W { a & b } c "$0 & $1";
        fn or(a, b: W) -> W { a | b } c "$0 | $1";
        fn xor(a, b: W) -> W { a ^ b } c "$0 ^ $1";
        fn up(a, count: W) -> W { a << count } c "$0 << $1";
        fn down(a, count: W) -> W { a >> count } c "$0 >> $1";
        fn is(a, b: W) -> bool { a == b } c "$0 == $1";
        /// The entry `column` places after this one.
        fn entry(at, table: Table, column: u32) -> f64 {
            table.0[at.widened() as usize + column as usize]
        } c "$1[$0 + $2]";
    }
}

/// The float whose bits these are.
pub fn from_bits<T: Real>(bits: Value<'_, T::Bits>) -> Value<'_, T> {
    bits.builder().constant(T::of(0.0)).like(bits)
}

/// Adding this rounds a float to an integer, which the low bits of the sum then hold.
pub fn rounder<T: Real>() -> f64 {
    (3u64 << (T::FRACTION_BITS - 1)) as f64
}

pub fn sign_bit<T: Real>(x: Value<'_, T>) -> Value<'_, T::Bits> {
    x.bits().and(T::of(-0.0).raw())
}

/// Flips the sign where `sign` has its top bit set. Its other bits must be clear.
pub fn flipped<'g, T: Real>(x: Value<'g, T>, sign: Value<'g, T::Bits>) -> Value<'g, T> {
    from_bits(x.bits().xor(sign))
}

/// A NaN stays one.
pub fn clamped<T: Real>(x: Value<'_, T>, low: f64, high: f64) -> Value<'_, T> {
    let (low, high) = (T::of(low), T::of(high));
    let raised = x.unless(x.below(low), low);
    raised.unless(raised.above(high), high)
}

/// Estrin's scheme, whose short chains of dependence let more work overlap than Horner's.
pub fn polynomial<'g, T: Real>(x: Value<'g, T>, coefficients: &[T]) -> Value<'g, T> {
    let mut terms: Vec<Value<'g, T>> =
        coefficients.iter().map(|&it| it.into_node(x.builder())).collect();
    let mut power = x;
    while terms.len() > 1 {
        let pair = |terms: &[Value<'g, T>]| {
            terms.get(1).map_or(terms[0], |high| high.fma(power, terms[0]))
        };
        terms = terms.chunks(2).map(pair).collect();
        power = power * power;
    }
    terms[0]
}

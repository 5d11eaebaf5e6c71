//! The host's own maths library, under its real names, so that results are CPython's to the bit.

use super::{Effects, Kind, Native};
use crate::symbols::in_process;

macro_rules! c_functions {
    ($($name:ident($($param:ident),*))*) => {
        pub const NATIVES: &[Native] = &[$(Native {
            name: stringify!($name),
            symbol: stringify!($name),
            params: &[$(Kind::$param),*],
            result: Some(Kind::Float),
            effects: Effects::Pure,
            address: || in_process(stringify!($name)),
        }),*];
    };
}

// The exponent of `ldexp` is a C `int`, so the caller must keep it within 32 bits.
c_functions! {
    sin(Float) cos(Float) tan(Float) asin(Float) acos(Float) atan(Float) atan2(Float, Float)
    sinh(Float) cosh(Float) tanh(Float) asinh(Float) acosh(Float) atanh(Float)
    exp(Float) exp2(Float) expm1(Float) log(Float) log2(Float) log10(Float) log1p(Float)
    pow(Float, Float) cbrt(Float) hypot(Float, Float) erf(Float) erfc(Float)
    fmod(Float, Float) remainder(Float, Float) fma(Float, Float, Float)
    nextafter(Float, Float) ldexp(Float, Int)
}

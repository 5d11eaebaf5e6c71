//! The C library's functions of `f32`, for a prelude that holds every float as an `f64`.

pub fn exp(x: f64) -> f64 {
    (x as f32).exp().into()
}

pub fn log(x: f64) -> f64 {
    (x as f32).ln().into()
}

pub fn log1p(x: f64) -> f64 {
    (x as f32).ln_1p().into()
}

pub fn pow(x: f64, y: f64) -> f64 {
    (x as f32).powf(y as f32).into()
}

pub fn hypot(x: f64, y: f64) -> f64 {
    (x as f32).hypot(y as f32).into()
}

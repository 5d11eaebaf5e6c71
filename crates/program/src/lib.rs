//! The program as inference sees it: untyped code ([`flow`]), and an abstract description of the
//! modules, classes and values around that code ([`world`]).
//!
//! This crate knows no parser and no interpreter.

pub mod flow;
pub mod liveness;
mod name;
pub mod world;

pub use name::Name;

/// A value that is known while compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Bool(bool),
    Int(i128),
    /// The bits of an `f64`, so that equality tells `0.0` from `-0.0`.
    Float(u64),
    Str(Name),
}

impl Literal {
    pub fn float(value: f64) -> Self {
        Self::Float(value.to_bits())
    }
}

/// What the user may opt into. A function passes its options on to all that it calls, unless the
/// callee has options of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub checks: bool,
    pub fastmath: bool,
    pub bigint: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { checks: true, fastmath: false, bigint: false }
    }
}

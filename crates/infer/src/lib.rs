//! Whole-program type inference.

pub mod boundary;

use stellate_diagnostics::Diagnostic;
use stellate_program::Options;
use stellate_program::world::{Value, World};

/// A call to compile.
pub struct Request {
    /// The function, the positional arguments, then the keyword arguments. They become
    /// [`boundary::Boundary::arguments`], in this order.
    pub arguments: Vec<Value>,
    /// The names of the keyword arguments.
    pub keywords: Vec<stellate_program::Name>,
    pub options: Options,
    /// Specialise on every literal, even where that multiplies code or the interpreter could
    /// change it. This prunes the most branches, so it is the second try after a refusal.
    pub keep_literals: bool,
}

pub struct Typed {
    pub module: stellate_ir::Module,
    pub boundary: boundary::Boundary,
}

pub fn infer(_world: &mut dyn World, _request: &Request) -> Result<Typed, Vec<Diagnostic>> {
    Err(Vec::new())
}

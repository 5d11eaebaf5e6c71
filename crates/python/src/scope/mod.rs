//! Which scope each name of a function belongs to, and how closures share it.
//!
//! Python keeps every captured variable in a cell. A cell has one type for all time, so here it is
//! the last resort: see [`Sharing`].

mod analysis;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};
use stellate_program::Name;

use crate::naming::Naming;

/// Syntax that becomes a function of its own. Other comprehensions are inlined.
#[derive(Clone, Copy)]
pub(crate) enum Definition<'a> {
    Function(&'a ast::StmtFunctionDef),
    Lambda(&'a ast::ExprLambda),
    Generator(&'a ast::ExprGenerator),
}

impl<'a> Definition<'a> {
    pub fn name(self) -> Name {
        match self {
            Self::Function(def) => def.name.as_str().into(),
            Self::Lambda(_) => "<lambda>".into(),
            Self::Generator(_) => "<genexpr>".into(),
        }
    }

    pub fn parameters(self) -> Option<&'a ast::Parameters> {
        match self {
            Self::Function(def) => Some(&def.parameters),
            Self::Lambda(lambda) => lambda.parameters.as_deref(),
            Self::Generator(_) => None,
        }
    }
}

impl Ranged for Definition<'_> {
    fn range(&self) -> TextRange {
        match self {
            Self::Function(def) => def.range(),
            Self::Lambda(lambda) => lambda.range(),
            Self::Generator(generator) => generator.range(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sharing {
    /// It cannot change once a closure has captured it, so closures take its value.
    Value,
    /// Only its owner changes it. The owner uses a plain variable, and keeps a cell up to date for
    /// the closures; assignments before the offset `from` cannot follow a capture, and skip that.
    Mirrored { from: TextSize },
    /// A closure changes it, so it lives in a cell alone.
    Cell { starts_assigned: bool },
}

#[derive(Clone, Copy)]
pub(crate) struct Local {
    pub name: Name,
    pub sharing: Sharing,
    /// The inlined comprehension that it belongs to, if not to the function.
    pub comprehension: Option<TextRange>,
    /// It is used other than as `**name` in a call.
    pub inspected: bool,
}

/// A name that belongs to an enclosing function if one has it, and is global otherwise.
#[derive(Clone, Copy)]
pub(crate) struct Outer {
    pub name: Name,
    written: bool,
    inspected: bool,
    /// The target of `:=` in a generator expression, which makes it a local of the function around.
    binds: bool,
}

pub(crate) struct Scope {
    pub locals: Vec<Local>,
    pub outer: Vec<Outer>,
    pub is_generator: bool,
    pub has_walrus: bool,
}

impl Scope {
    pub fn of(definition: Definition<'_>, naming: Naming) -> Self {
        analysis::analyse(definition, naming)
    }

    /// Whether none of its own variables needs a cell.
    pub fn shares_only_values(&self) -> bool {
        self.locals.iter().all(|local| local.sharing == Sharing::Value)
    }
}

/// Calls `visit` on each expression that `walk` reaches without entering another statement.
pub(crate) fn each_expression<'a>(
    walk: impl FnOnce(&mut dyn Visitor<'a>),
    visit: impl FnMut(&'a Expr),
) {
    struct Each<F>(F);

    impl<'a, F: FnMut(&'a Expr)> Visitor<'a> for Each<F> {
        fn visit_stmt(&mut self, _: &'a Stmt) {}

        fn visit_expr(&mut self, expr: &'a Expr) {
            self.0(expr);
            crate::with_stack(|| visitor::walk_expr(self, expr));
        }
    }

    walk(&mut Each(visit));
}

/// The name that a callee is spelt with, whether or not a module qualifies it.
pub(crate) fn last_name(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => Some(&attribute.attr),
        _ => None,
    }
}

/// The name that `import` binds.
pub(crate) fn imported_name(alias: &ast::Alias) -> &str {
    let name = alias.asname.as_ref().unwrap_or(&alias.name).as_str();
    name.split_once('.').map_or(name, |(package, _)| package)
}

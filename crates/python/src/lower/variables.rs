//! Where each variable lives, and how it is read, assigned and deleted.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::{TextRange, TextSize};
use stellate_program::flow::{Op, Var};
use stellate_program::{Literal, Name};

use super::Lowerer;
use super::functions::Passed;
use crate::scope::{Sharing, each_expression};

const CONTENTS: &str = "%contents";

#[derive(Clone, Copy)]
pub(super) enum Place {
    Plain {
        var: Var,
        enclosing: bool,
    },
    /// See [`Sharing::Mirrored`].
    Mirrored {
        var: Var,
        cell: Var,
        from: TextSize,
    },
    Cell {
        cell: Var,
        enclosing: bool,
    },
}

impl<'a> Lowerer<'a> {
    /// Brings the locals of the function, or of one comprehension, into scope. Those in `arguments`
    /// start with a value.
    pub(super) fn declare(&mut self, comprehension: Option<TextRange>, arguments: &[(Name, Var)]) {
        for local in self.scope.locals.iter().filter(|local| local.comprehension == comprehension) {
            let argument =
                arguments.iter().find(|(name, _)| *name == local.name).map(|&(_, var)| var);
            let mut variable = || argument.unwrap_or_else(|| self.graph.variable(local.name));
            let place = match local.sharing {
                Sharing::Value => Place::Plain { var: variable(), enclosing: false },
                Sharing::Mirrored { from } => {
                    Place::Mirrored { var: variable(), cell: self.new_cell(), from }
                }
                Sharing::Cell { starts_assigned } => {
                    let cell = self.new_cell();
                    // A cell that is never empty needs no room for that in its type.
                    if argument.is_some() || !starts_assigned {
                        let contents = argument.unwrap_or_else(|| self.graph.value(Op::Unbound));
                        self.fill(cell, contents);
                    }
                    Place::Cell { cell, enclosing: false }
                }
            };
            self.places.push((local.name, place));
        }
    }

    /// Brings the variables of enclosing functions into scope.
    pub(super) fn receive(&mut self, captures: &[(Name, Passed)]) {
        for &(name, passed) in captures {
            let var = self.graph.variable(name);
            self.graph.assign(var, Op::Capture(name));
            self.doubtful.insert(var);
            let place = match passed {
                Passed::Value => Place::Plain { var, enclosing: true },
                Passed::Cell => Place::Cell { cell: var, enclosing: true },
            };
            self.places.push((name, place));
        }
    }

    /// What a closure that is made now holds for `name`, unless that is a global.
    pub(super) fn share(&mut self, name: Name) -> Option<(Var, Passed)> {
        Some(match self.place(name)? {
            Place::Plain { var, .. } => (var, Passed::Value),
            Place::Mirrored { var, cell, .. } => {
                self.fill(cell, var);
                (cell, Passed::Cell)
            }
            Place::Cell { cell, .. } => (cell, Passed::Cell),
        })
    }

    pub(super) fn place(&self, name: Name) -> Option<Place> {
        self.places.iter().rev().find(|(known, _)| *known == name).map(|&(_, place)| place)
    }

    /// Whether the name is a local that no cell holds.
    pub(super) fn is_plain(&self, spelling: &str) -> bool {
        matches!(self.place(self.context.naming.variable(spelling)), Some(Place::Plain { .. }))
    }

    pub(super) fn load(&mut self, spelling: &str) -> Var {
        let name = self.context.naming.variable(spelling);
        let (var, enclosing) = match self.place(name) {
            Some(Place::Plain { var, enclosing }) => (var, enclosing),
            Some(Place::Mirrored { var, .. }) => (var, false),
            Some(Place::Cell { cell, enclosing }) => {
                let contents = self.graph.value(Op::Attr(cell, CONTENTS.into()));
                self.doubtful.insert(contents);
                (contents, enclosing)
            }
            None => return self.load_global(name),
        };
        self.graph.effect(Op::Bound { var, name, enclosing });
        if self.walrus_targets.contains(&name) { self.graph.value(Op::Copy(var)) } else { var }
    }

    fn load_global(&mut self, name: Name) -> Var {
        self.graph.value(match name.as_str() {
            "__class__" if self.context.naming.class.is_some() => Op::EnclosingClass,
            "__debug__" => Op::Literal(Literal::Bool(self.context.host.asserts)),
            _ => Op::Global(name),
        })
    }

    /// Returns the variable that now holds the value, if that is a plain one.
    pub(super) fn store(&mut self, spelling: &str, value: Var) -> Option<Var> {
        let name = self.context.naming.variable(spelling);
        match self.place(name) {
            Some(Place::Plain { var, .. }) => {
                self.graph.assign(var, Op::Copy(value));
                return Some(var);
            }
            Some(Place::Mirrored { var, cell, from }) => {
                self.graph.assign(var, Op::Copy(value));
                if self.graph.span.end >= from.into() {
                    self.fill(cell, var);
                }
                return Some(var);
            }
            Some(Place::Cell { cell, .. }) => self.fill(cell, value),
            None => self.graph.effect(Op::SetGlobal(name, value)),
        }
        None
    }

    pub(super) fn unbind(&mut self, spelling: &str) {
        let unbound = self.graph.value(Op::Unbound);
        if let Some(var) = self.store(spelling, unbound) {
            self.doubtful.insert(var);
        }
    }

    pub(super) fn walrus(&mut self, named: &'a ast::ExprNamed) -> Var {
        let value = self.expression(&named.value);
        let Expr::Name(target) = &*named.target else { return value };
        let name = self.context.naming.variable(&target.id);
        let is_only_assignment =
            self.walrus_targets.iter().filter(|&&other| other == name).count() == 1;
        self.store(&target.id, value).filter(|_| is_only_assignment).unwrap_or(value)
    }

    /// The targets of the `:=` that `walk` reaches.
    pub(super) fn find_walrus_targets(&self, walk: impl FnOnce(&mut dyn Visitor<'a>)) -> Vec<Name> {
        let mut targets = Vec::new();
        if self.scope.has_walrus {
            each_expression(walk, |expr| {
                if let Some(name) =
                    expr.as_named_expr().and_then(|named| named.target.as_name_expr())
                {
                    targets.push(self.context.naming.variable(&name.id));
                }
            });
        }
        targets
    }

    /// The same value, safe from later assignments to the variable that it may have come from.
    pub(super) fn hold(&mut self, value: Var) -> Var {
        if self.graph.vars[value].is_some() { self.graph.value(Op::Copy(value)) } else { value }
    }

    fn new_cell(&mut self) -> Var {
        let class = self.graph.library("types.CellType");
        self.graph.call_library("intrinsics.allocate", &[class])
    }

    fn fill(&mut self, cell: Var, contents: Var) {
        self.graph.effect(Op::SetAttr(cell, CONTENTS.into(), contents));
    }
}

//! Simple statements, `if` and loops.

use ruff_python_ast::{self as ast, Expr, Stmt, visitor};
use stellate_program::flow::{Block, Exit, Op, Var, Width};

use super::Lowerer;
use super::operators::assignment_widths;
use super::unwinding::Inside;
use crate::scope::imported_name;

impl<'a> Lowerer<'a> {
    pub(super) fn statements(&mut self, body: &'a [Stmt]) {
        for (stmt, width) in body.iter().zip(assignment_widths(body, |name| self.is_plain(name))) {
            let targets = self.find_walrus_targets(|visitor| visitor::walk_stmt(visitor, stmt));
            let outer = std::mem::replace(&mut self.walrus_targets, targets);
            self.at(stmt, |this| this.statement(stmt, width));
            self.walrus_targets = outer;
        }
    }

    fn statement(&mut self, stmt: &'a Stmt, width: Width) {
        match stmt {
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::Nonlocal(_) => {}
            Stmt::Expr(docstring) if docstring.value.is_literal_expr() => {}
            Stmt::Expr(expr) => _ = self.expression(&expr.value),
            Stmt::Assign(assign) => self.assignment(&assign.targets, &assign.value, width),
            Stmt::AnnAssign(assign) => {
                if let Some(value) = &assign.value {
                    self.assignment(std::slice::from_ref(&assign.target), value, width);
                }
            }
            Stmt::AugAssign(assign) => self.augmented_assignment(assign, width),
            Stmt::Delete(delete) => delete.targets.iter().for_each(|target| self.delete(target)),
            Stmt::If(stmt) => self.if_statement(stmt),
            Stmt::While(stmt) => self.while_loop(stmt),
            Stmt::For(ast::StmtFor { is_async: true, .. })
            | Stmt::With(ast::StmtWith { is_async: true, .. }) => _ = self.refuse_async(),
            Stmt::For(stmt) => self.for_loop(stmt),
            Stmt::Break(_) => self.leave_loop(|_, end| end),
            Stmt::Continue(_) => self.leave_loop(|head, _| head),
            Stmt::Return(stmt) => self.return_statement(stmt),
            Stmt::Raise(stmt) => self.raise(stmt),
            Stmt::Assert(stmt) => self.assert(stmt),
            Stmt::Try(stmt) if stmt.is_star => {
                self.refuse("`except*`", "raise and catch single exceptions, with `except`");
            }
            Stmt::Try(stmt) => self.try_statement(stmt),
            Stmt::With(stmt) => self.with_statement(&stmt.items, &stmt.body),
            Stmt::Match(stmt) => self.match_statement(stmt),
            Stmt::Import(import) => import.names.iter().for_each(|alias| self.import(alias)),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::FunctionDef(def) => self.define(def),
            Stmt::ClassDef(_) => {
                self.refuse("a class definition inside a function", "move it to the top level");
            }
            Stmt::TypeAlias(_) => {
                self.refuse("a `type` statement inside a function", "move it to the top level");
            }
            Stmt::IpyEscapeCommand(_) => _ = self.refuse_notebook_command(),
        }
    }

    fn assignment(&mut self, targets: &'a [Expr], value: &'a Expr, width: Width) {
        if let ([Expr::Tuple(targets)], Expr::Tuple(values)) = (targets, value)
            && targets.len() == values.len()
            && !targets.iter().chain(values).any(Expr::is_starred_expr)
        {
            let held: Vec<_> = values.iter().map(|value| self.held_expression(value)).collect();
            return targets.iter().zip(held).for_each(|(target, value)| self.assign(target, value));
        }
        let value = if targets.len() > 1 {
            self.held_expression(value)
        } else {
            self.operand(value, width)
        };
        targets.iter().for_each(|target| self.assign(target, value));
    }

    pub(super) fn assign(&mut self, target: &'a Expr, value: Var) {
        self.at(target, |this| match target {
            Expr::Name(name) => _ = this.store(&name.id, value),
            Expr::Attribute(attribute) => {
                let (object, name) = this.attribute_operands(attribute);
                this.graph.effect(Op::SetAttr(object, name, value));
            }
            Expr::Subscript(subscript) => {
                let (container, key) = this.subscript_operands(subscript);
                this.graph.effect(Op::SetItem(container, key, value));
            }
            Expr::Starred(starred) => this.assign(&starred.value, value),
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                let star = elts.iter().position(Expr::is_starred_expr);
                let items = this.graph.value(Op::Unpack { value, count: elts.len(), star });
                for (index, target) in elts.iter().enumerate() {
                    let item = this.graph.item(items, index);
                    this.assign(target, item);
                }
            }
            _ => unreachable!("the parser accepts no other target"),
        });
    }

    fn augmented_assignment(&mut self, assign: &'a ast::StmtAugAssign, width: Width) {
        let update = |this: &mut Self, old| this.in_place(assign.op, old, &assign.value, width);
        match &*assign.target {
            Expr::Attribute(attribute) => {
                let (object, name) = self.attribute_operands(attribute);
                let old = self.at(attribute, |this| this.graph.value(Op::Attr(object, name)));
                let new = update(self, old);
                self.at(attribute, |this| this.graph.effect(Op::SetAttr(object, name, new)));
            }
            Expr::Subscript(subscript) => {
                let (container, key) = self.subscript_operands(subscript);
                let old = self.at(subscript, |this| this.graph.value(Op::Item(container, key)));
                let new = update(self, old);
                self.at(subscript, |this| this.graph.effect(Op::SetItem(container, key, new)));
            }
            name => {
                let old = self.expression(name);
                let new = update(self, old);
                self.assign(name, new);
            }
        }
    }

    fn delete(&mut self, target: &'a Expr) {
        self.at(target, |this| match target {
            Expr::Name(name) => {
                this.load(&name.id);
                this.unbind(&name.id);
            }
            Expr::Attribute(attribute) => {
                let (object, name) = this.attribute_operands(attribute);
                this.graph.effect(Op::DelAttr(object, name));
            }
            Expr::Subscript(subscript) => {
                let (container, key) = this.subscript_operands(subscript);
                this.graph.effect(Op::DelItem(container, key));
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                elts.iter().for_each(|target| this.delete(target));
            }
            _ => unreachable!("the parser accepts no other target"),
        });
    }

    fn if_statement(&mut self, stmt: &'a ast::StmtIf) {
        let end = self.graph.block();
        let others =
            stmt.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body));
        for (test, body) in std::iter::once((Some(&*stmt.test), &stmt.body)).chain(others) {
            let Some(test) = test else {
                self.statements(body);
                break;
            };
            let next = self.graph.block();
            self.require(test, next);
            self.statements(body);
            self.graph.jump(end);
            self.graph.enter(next);
        }
        self.graph.enter(end);
    }

    fn while_loop(&mut self, stmt: &'a ast::StmtWhile) {
        self.repeat(&stmt.body, &stmt.orelse, |this, exhausted| {
            this.require(&stmt.test, exhausted)
        });
    }

    fn for_loop(&mut self, stmt: &'a ast::StmtFor) {
        let iterator = self.iterator(&stmt.iter);
        self.repeat(&stmt.body, &stmt.orelse, |this, exhausted| {
            this.at(&*stmt.iter, |this| {
                let item = this.graph.call_library("support.step", &[iterator]);
                this.graph.leave_if_done(item, exhausted);
                this.assign(&stmt.target, item);
            });
        });
    }

    /// A loop whose every round starts with `advance`, which may leave for the `else` clause.
    fn repeat(
        &mut self,
        body: &'a [Stmt],
        orelse: &'a [Stmt],
        advance: impl FnOnce(&mut Self, Block),
    ) {
        let (head, exhausted, end) =
            (self.graph.enter_new(), self.graph.block(), self.graph.block());
        self.graph.effect(Op::Poll);
        advance(self, exhausted);
        self.inside(Inside::Loop { head, end }, self.graph.handler, |this| this.statements(body));
        self.graph.jump(head);
        self.graph.enter(exhausted);
        self.statements(orelse);
        self.graph.enter(end);
    }

    fn assert(&mut self, stmt: &'a ast::StmtAssert) {
        if !self.context.host.asserts {
            return;
        }
        let (holds, fails) = (self.graph.block(), self.graph.block());
        self.condition(&stmt.test, holds, fails);
        self.graph.enter(fails);
        let message = stmt.msg.as_ref().map(|message| self.expression(message));
        let error = self.graph.call_library("builtins.AssertionError", message.as_slice());
        self.graph.exit(Exit::Raise(error));
        self.graph.enter(holds);
    }

    fn import(&mut self, alias: &ast::Alias) {
        let mut module = self.graph.value(Op::Import(alias.name.as_str().into()));
        let name = imported_name(alias);
        if alias.asname.is_none() && name != alias.name.as_str() {
            module = self.graph.value(Op::Import(name.into()));
        }
        self.store(name, module);
    }

    fn import_from(&mut self, import: &ast::StmtImportFrom) {
        let path = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
        let module = self.graph.value(Op::Import(path.into()));
        for alias in &import.names {
            let name = self.context.naming.variable(&alias.name);
            let value = self.at(alias, |this| this.graph.value(Op::Attr(module, name)));
            self.store(imported_name(alias), value);
        }
    }
}

//! `try` and `with`, and the statements that leave them early.
//!
//! Clean-up is emitted once for each way out, so that variables keep their types along each.

use ruff_python_ast::{self as ast, Stmt};
use ruff_text_size::Ranged;
use stellate_program::flow::{Block, Exit, Op, Var};

use super::Lowerer;

#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    inside: Inside<'a>,
    /// The handler around the statement.
    outer_handler: Option<Block>,
}

#[derive(Clone, Copy)]
pub(super) enum Inside<'a> {
    Loop {
        head: Block,
        end: Block,
    },
    /// The body of a `try` that has `except` clauses.
    Attempt,
    /// Code that runs because of this exception, which a bare `raise` sends on.
    Handling {
        token: Var,
    },
    /// Code that a `finally` clause follows.
    Finally(&'a [Stmt]),
    /// An `except` clause that binds a name.
    Named(&'a ast::ExceptHandlerExceptHandler),
    With {
        manager: Var,
        item: &'a ast::WithItem,
    },
}

impl<'a> Lowerer<'a> {
    /// Lowers part of a compound statement, whose exceptions go to `handler`.
    pub(super) fn inside(
        &mut self,
        inside: Inside<'a>,
        handler: Option<Block>,
        lower: impl FnOnce(&mut Self),
    ) {
        let outer_handler = self.graph.handler;
        self.frames.push(Frame { inside, outer_handler });
        self.graph.protect(handler);
        lower(self);
        self.frames.pop();
        self.graph.protect(outer_handler);
    }

    /// Cleans up all frames from `depth` inwards, and then lets `leave` end the block.
    fn unwind(&mut self, depth: usize, leave: impl FnOnce(&mut Self)) {
        let (frames, handler) = (self.frames.clone(), self.graph.handler);
        for frame in frames[depth..].iter().rev() {
            self.frames.pop();
            self.graph.protect(frame.outer_handler);
            self.clean_up(frame.inside);
        }
        leave(self);
        (self.frames, self.graph.handler) = (frames, handler);
    }

    fn clean_up(&mut self, inside: Inside<'a>) {
        match inside {
            Inside::Loop { .. } | Inside::Attempt | Inside::Handling { .. } => {}
            Inside::Finally(body) => self.statements(body),
            Inside::Named(clause) => {
                self.at(clause, |this| clause.name.iter().for_each(|name| this.unbind(name)));
            }
            Inside::With { manager, item } => {
                self.at(item, |this| this.graph.call_library("syntax.leave", &[manager]));
            }
        }
    }

    /// `break` or `continue`: `target` chooses between the loop's head and its end.
    pub(super) fn leave_loop(&mut self, target: impl Fn(Block, Block) -> Block) {
        let innermost =
            self.frames.iter().enumerate().rev().find_map(|(depth, frame)| match frame.inside {
                Inside::Loop { head, end } => Some((depth, target(head, end))),
                _ => None,
            });
        match innermost {
            Some((depth, target)) => self.unwind(depth, |this| this.graph.jump(target)),
            None => _ = self.refuse("this statement outside a loop", "remove it"),
        }
    }

    pub(super) fn return_statement(&mut self, stmt: &'a ast::StmtReturn) {
        let mut result = self.expression_or_none(stmt.value.as_deref());
        if self
            .frames
            .iter()
            .any(|frame| matches!(frame.inside, Inside::Finally(_) | Inside::Named(_)))
        {
            result = self.hold(result);
        }
        self.unwind(0, |this| this.leave_function(result));
    }

    pub(super) fn raise(&mut self, stmt: &'a ast::StmtRaise) {
        let Some(exception) = &stmt.exc else { return self.reraise() };
        let mut exception = self.expression(exception);
        if let Some(cause) = &stmt.cause {
            let cause = self.expression(cause);
            exception = self.graph.call_library("syntax.with_cause", &[exception, cause]);
        }
        self.graph.exit(Exit::Raise(exception));
    }

    fn reraise(&mut self) {
        let token = self.frames.iter().rev().find_map(|frame| match frame.inside {
            Inside::Handling { token } => Some(token),
            _ => None,
        });
        match token {
            Some(token) => self.graph.exit(Exit::Reraise(token)),
            None => {
                let what = "a bare `raise` outside an `except` clause";
                self.refuse(what, "pass the exception in, and write `raise error`");
            }
        }
    }

    pub(super) fn try_statement(&mut self, stmt: &'a ast::StmtTry) {
        if stmt.finalbody.is_empty() {
            self.try_except(stmt);
        } else {
            self.with_clean_up(Inside::Finally(&stmt.finalbody), |this| this.try_except(stmt));
        }
    }

    /// Lowers `body`, and cleans up after it however it ends.
    fn with_clean_up(&mut self, inside: Inside<'a>, body: impl FnOnce(&mut Self)) {
        let (handler, end) = (self.graph.block(), self.graph.block());
        self.inside(inside, Some(handler), body);
        self.clean_up(inside);
        self.graph.jump(end);

        self.graph.enter(handler);
        let token = self.graph.value(Op::Caught);
        if let Inside::With { manager, .. } = inside {
            let exception = self.graph.value(Op::Exception { token, classes: None });
            let is_swallowed =
                self.graph.call_library("syntax.leave_failing", &[manager, exception]);
            self.graph.leave_if(is_swallowed, end);
        } else {
            self.inside(Inside::Handling { token }, self.graph.handler, |this| {
                this.clean_up(inside)
            });
        }
        self.graph.exit(Exit::Reraise(token));
        self.graph.enter(end);
    }

    fn try_except(&mut self, stmt: &'a ast::StmtTry) {
        if stmt.handlers.is_empty() {
            return self.statements(&stmt.body);
        }
        let (handler, end) = (self.graph.block(), self.graph.block());
        self.inside(Inside::Attempt, Some(handler), |this| this.statements(&stmt.body));
        self.statements(&stmt.orelse);
        self.graph.jump(end);

        self.graph.enter(handler);
        let token = self.graph.value(Op::Caught);
        for ast::ExceptHandler::ExceptHandler(clause) in &stmt.handlers {
            let next = self.graph.block();
            self.at(clause.range(), |this| this.except_clause(clause, token, next));
            self.graph.jump(end);
            self.graph.enter(next);
        }
        self.graph.exit(Exit::Reraise(token));
        self.graph.enter(end);
    }

    fn except_clause(
        &mut self,
        clause: &'a ast::ExceptHandlerExceptHandler,
        token: Var,
        next: Block,
    ) {
        let classes = clause.type_.as_ref().map(|classes| self.expression(classes));
        if let Some(classes) = classes {
            let matches = self.graph.value(Op::Matches { token, classes });
            self.graph.require(matches, next);
        }
        let body = |this: &mut Self| {
            this.inside(Inside::Handling { token }, this.graph.handler, |this| {
                this.statements(&clause.body)
            });
        };
        let Some(name) = &clause.name else { return body(self) };
        let exception = self.graph.value(Op::Exception { token, classes });
        self.store(name, exception);
        self.with_clean_up(Inside::Named(clause), body);
    }

    pub(super) fn with_statement(&mut self, items: &'a [ast::WithItem], body: &'a [Stmt]) {
        let Some((item, inner)) = items.split_first() else { return self.statements(body) };
        self.at(item, |this| {
            let manager = this.held_expression(&item.context_expr);
            let value = this.graph.call_library("syntax.enter", &[manager]);
            this.with_clean_up(Inside::With { manager, item }, |this| {
                item.optional_vars.iter().for_each(|target| this.assign(target, value));
                this.with_statement(inner, body);
            });
        });
    }
}

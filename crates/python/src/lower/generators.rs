//! Generators, as state machines.
//!
//! The body becomes a closure `resume(generator, state, sent, thrown)`, which the prelude's
//! generator class calls for each item. `yield` number `k` saves the live variables in fields of the
//! closure, sets the generator's state to `k` and returns the item. Each `yield` has fields of its
//! own, so that a variable keeps the type that it had there. At the end, `resume` returns `done()`.

use std::sync::Arc;

use ruff_python_ast as ast;
use ruff_python_ast::visitor::Visitor;
use ruff_text_size::Ranged;
use stellate_program::flow::{Block, Code, CompareOp, Exit, Op, Param, ParamKind, Statement, Var};
use stellate_program::{Name, liveness};

use super::Lowerer;
use super::functions::{Captured, Passed};
use crate::scope::{Definition, Scope};

/// The field that holds the first iterator of a generator expression.
const ITERATOR: &str = "%iterator";

pub(super) struct Machine {
    generator: Var,
    state: Var,
    sent: Var,
    thrown: Var,
    suspensions: Vec<Suspension>,
}

/// A `yield`. Until the machine is wired up, `before` jumps to `after`, as liveness needs.
struct Suspension {
    before: Block,
    after: Block,
    item: Var,
}

impl<'a> Lowerer<'a> {
    /// The body of a generator function, which only wraps up its arguments.
    pub(super) fn start_generator(
        &mut self,
        arguments: &[(Name, Var)],
        captures: &[(Name, Passed)],
    ) -> Var {
        let names: Vec<_> = arguments.iter().map(|&(name, _)| name).collect();
        let resume = Lowerer::new(self.context, self.definition, self.scope, self.qualified_name);
        let code = resume.resume_function(&names, captures);
        let mut fields = arguments.to_vec();
        fields
            .extend(captures.iter().map(|&(name, _)| (name, self.graph.value(Op::Capture(name)))));
        self.new_generator(code, fields)
    }

    pub(super) fn generator_expression(&mut self, generator: &'a ast::ExprGenerator) -> Var {
        let iterator = self.clause_iterator(&generator.generators[0]);
        let definition = Definition::Generator(generator);
        let scope = Scope::of(definition, self.context.naming);
        let Captured { kinds, mut fields } = self.capture(&scope);
        fields.push((ITERATOR.into(), iterator));
        let code = self.nested(definition, &scope).resume_function(&[], &kinds);
        self.new_generator(code, fields)
    }

    pub(super) fn generator_expression_body(&mut self, generator: &'a ast::ExprGenerator) {
        self.walrus_targets = self.find_walrus_targets(|visitor: &mut dyn Visitor<'a>| {
            generator.generators.iter().for_each(|clause| visitor.visit_comprehension(clause));
            visitor.visit_expr(&generator.elt);
        });
        let iterator = self.graph.value(Op::Capture(ITERATOR.into()));
        // With one loop and no cell, all that outlives an item is the iterator and the captures, so
        // resuming is the same as starting again.
        let restarts = generator.generators.len() == 1 && self.scope.shares_only_values();
        self.clauses(generator.range(), &generator.generators, iterator, &mut |this| {
            let item = this.expression(&generator.elt);
            if restarts {
                this.set_state(1);
                this.graph.exit(Exit::Return(item));
            } else {
                this.yield_item(item);
            }
        });
    }

    fn new_generator(&mut self, code: Arc<Code>, captures: Vec<(Name, Var)>) -> Var {
        let resume = self.graph.value(Op::Closure { code, captures });
        self.graph.call_library("types.GeneratorType", &[resume])
    }

    fn resume_function(mut self, parameters: &[Name], captures: &[(Name, Passed)]) -> Arc<Code> {
        let params = ["%generator", "%state", "%sent", "%thrown"].map(|name| Param {
            name: name.into(),
            var: self.graph.temporary(),
            kind: ParamKind::PositionalOnly,
        });
        let [generator, state, sent, thrown] = params.map(|param| param.var);
        self.machine = Some(Machine { generator, state, sent, thrown, suspensions: Vec::new() });

        let start = self.graph.enter_new();
        self.raise_if_thrown();
        self.receive(captures);
        let mut arguments = Vec::new();
        for &name in parameters {
            let var = self.graph.variable(name);
            self.graph.assign(var, Op::Capture(name));
            arguments.push((name, var));
        }
        self.declare(None, &arguments);
        self.body();
        self.drop_needless_checks(start, &params);
        let entry = self.wire_up(start, &params);
        self.finish(entry, params.into())
    }

    /// Makes each suspension save and return, and adds an entry that continues where `state` says.
    fn wire_up(&mut self, start: Block, params: &[Param]) -> Block {
        let state = self.machine().state;
        let suspensions = std::mem::take(&mut self.machine().suspensions);
        let live = liveness::live_in(&self.graph.blocks);
        let reached = self.graph.reachable_from(start);
        let entry = self.graph.enter_new();
        for (number, Suspension { before, after, item }) in (1..).zip(suspensions) {
            if !reached.contains(before) {
                continue;
            }
            let is_local = |var: &&Var| params.iter().all(|param| param.var != **var);
            // Saving the state too means that some field is unset, and so `after` is not compiled,
            // for as long as inference has not reached `before`.
            let saved: Vec<_> =
                live[after].iter().filter(is_local).chain([&state]).copied().collect();
            let field = |var: Var| Name::from(&format!("{number}:{var}"));

            let suspending = &mut self.graph.blocks[before];
            let span = suspending.exit_span;
            suspending.exit = Exit::Return(item);
            let save =
                |&var: &Var| Statement { target: None, op: Op::SetCapture(field(var), var), span };
            suspending.statements.extend(saved.iter().map(save));

            let expected = self.graph.int(number);
            let is_here = self.graph.value(Op::Compare(CompareOp::Eq, state, expected));
            let elsewhere = self.graph.block();
            self.graph.require(is_here, elsewhere);
            saved.iter().for_each(|&var| self.graph.assign(var, Op::Capture(field(var))));
            self.graph.jump(after);
            self.graph.enter(elsewhere);
        }
        self.graph.jump(start);
        entry
    }

    pub(super) fn yield_item(&mut self, item: Var) -> Var {
        self.suspend(item);
        self.raise_if_thrown();
        let sent = self.machine().sent;
        self.graph.value(Op::Copy(sent))
    }

    pub(super) fn yield_from(&mut self, iterable: Var) -> Var {
        let iterator = self.graph.call_library("syntax.delegate_to", &[iterable]);
        let (sent, thrown) = (self.graph.value(Op::None), self.graph.value(Op::None));
        let (head, end) = (self.graph.enter_new(), self.graph.block());
        self.graph.effect(Op::Poll);
        let item = self.graph.call_library("syntax.delegate", &[iterator, sent, thrown]);
        self.graph.leave_if_done(item, end);
        self.suspend(item);
        for (passed_on, received) in [(sent, self.machine().sent), (thrown, self.machine().thrown)]
        {
            self.graph.assign(passed_on, Op::Copy(received));
        }
        self.graph.jump(head);
        self.graph.enter(end);
        self.graph.call_library("syntax.delegate_result", &[iterator])
    }

    /// Returns, after all clean-up has run.
    pub(super) fn leave_function(&mut self, mut result: Var) {
        if let Some(machine) = &self.machine {
            self.graph.effect(Op::SetAttr(machine.generator, "%result".into(), result));
            result = self.graph.call_library("intrinsics.done", &[]);
        }
        self.graph.exit(Exit::Return(result));
    }

    fn suspend(&mut self, item: Var) {
        let number = self.machine().suspensions.len() + 1;
        // Liveness must see the item being read, although the block does not return it yet.
        let item = self.graph.value(Op::Copy(item));
        self.set_state(number);
        let (before, after) = (self.graph.current(), self.graph.enter_new());
        self.machine().suspensions.push(Suspension { before, after, item });
    }

    fn set_state(&mut self, number: usize) {
        let (generator, state) = (self.machine().generator, self.graph.int(number));
        self.graph.effect(Op::SetAttr(generator, "%state".into(), state));
    }

    fn raise_if_thrown(&mut self) {
        let (thrown, none) = (self.machine().thrown, self.graph.value(Op::None));
        let is_plain = self.graph.value(Op::Is(thrown, none));
        let plain = self.graph.block();
        self.graph.leave_if(is_plain, plain);
        self.graph.exit(Exit::Raise(thrown));
        self.graph.enter(plain);
    }

    fn machine(&mut self) -> &mut Machine {
        self.machine.as_mut().expect("a function that yields is lowered as a generator")
    }
}

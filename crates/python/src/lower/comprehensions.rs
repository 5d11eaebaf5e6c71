//! Comprehensions, which are inlined as loops with variables of their own.

use ruff_python_ast::{self as ast, Expr};
use ruff_text_size::{Ranged, TextRange};
use stellate_program::flow::{Op, Var};

use super::Lowerer;

impl<'a> Lowerer<'a> {
    pub(super) fn list_comprehension(&mut self, list: &'a ast::ExprListComp) -> Var {
        let result = self.graph.value(Op::List(Vec::new()));
        let iterator = match &list.generators[..] {
            [only] if only.ifs.is_empty() && !only.is_async => {
                let values = self.read_only_collection(&only.iter);
                self.at(&only.iter, |this| {
                    this.graph.call_library("syntax.iterate_into", &[values, result])
                })
            }
            clauses => self.clause_iterator(&clauses[0]),
        };
        self.clauses(list.range(), &list.generators, iterator, &mut |this| {
            this.add_element(result, &list.elt, "append", "extend");
        });
        result
    }

    pub(super) fn set_comprehension(&mut self, set: &'a ast::ExprSetComp) -> Var {
        let iterator = self.clause_iterator(&set.generators[0]);
        let result = self.graph.call_library("builtins.set", &[]);
        self.clauses(set.range(), &set.generators, iterator, &mut |this| {
            this.add_element(result, &set.elt, "add", "update");
        });
        result
    }

    pub(super) fn dict_comprehension(&mut self, dict: &'a ast::ExprDictComp) -> Var {
        let iterator = self.clause_iterator(&dict.generators[0]);
        let result = self.graph.call_library("builtins.dict", &[]);
        self.clauses(dict.range(), &dict.generators, iterator, &mut |this| {
            this.add_entry(result, dict.key.as_deref(), &dict.value);
        });
        result
    }

    pub(super) fn clause_iterator(&mut self, clause: &'a ast::Comprehension) -> Var {
        if clause.is_async { self.refuse_async() } else { self.iterator(&clause.iter) }
    }

    pub(super) fn iterator(&mut self, iterable: &'a Expr) -> Var {
        let value = self.read_only_collection(iterable);
        self.at(iterable, |this| this.graph.call_library("support.iterate", &[value]))
    }

    /// Runs `body` in the loops of the comprehension at `range`, given its first iterator.
    pub(super) fn clauses(
        &mut self,
        range: TextRange,
        clauses: &'a [ast::Comprehension],
        first: Var,
        body: &mut dyn FnMut(&mut Self),
    ) {
        let outer_places = self.places.len();
        self.declare(Some(range), &[]);
        let end = self.graph.block();
        let mut next = end;
        for (index, clause) in clauses.iter().enumerate() {
            let iterator = if index == 0 { first } else { self.clause_iterator(clause) };
            let exhausted = std::mem::replace(&mut next, self.graph.enter_new());
            self.graph.effect(Op::Poll);
            let item = self.graph.call_library("support.step", &[iterator]);
            self.graph.leave_if_done(item, exhausted);
            self.assign(&clause.target, item);
            clause.ifs.iter().for_each(|test| self.require(test, next));
        }
        body(self);
        self.graph.jump(next);
        self.graph.enter(end);
        self.places.truncate(outer_places);
    }
}

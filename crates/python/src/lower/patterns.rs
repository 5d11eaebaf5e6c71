//! The `match` statement.
//!
//! Each pattern goes on if it matches and leaves for a given block if not. The prelude's helpers
//! return `done()` for "no match", so a branch on that narrows what they return.

use ruff_python_ast::{self as ast, Pattern, Singleton};
use stellate_program::Literal;
use stellate_program::flow::{BinaryOp, Block, CompareOp, Op, Var};

use super::Lowerer;

/// What a pattern has captured. The names are assigned only once all of it has matched.
type Captures<'a> = Vec<(&'a str, Var)>;

impl<'a> Lowerer<'a> {
    pub(super) fn match_statement(&mut self, stmt: &'a ast::StmtMatch) {
        // Testing the subject's own variable narrows it, but a case whose guard fails may have
        // assigned to that variable. Later cases then use this copy.
        let mut subject = self.expression(&stmt.subject);
        let (copy, end) = (self.hold(subject), self.graph.block());
        for case in &stmt.cases {
            let (next, mut captures) = (self.graph.block(), Captures::new());
            self.pattern(&case.pattern, subject, next, &mut captures);
            for (name, value) in captures {
                if self.store(name, value) == Some(subject) {
                    subject = copy;
                }
            }
            case.guard.iter().for_each(|guard| self.require(guard, next));
            self.statements(&case.body);
            self.graph.jump(end);
            self.graph.enter(next);
        }
        self.graph.enter(end);
    }

    fn pattern(
        &mut self,
        pattern: &'a Pattern,
        subject: Var,
        fail: Block,
        captures: &mut Captures<'a>,
    ) {
        self.at(pattern, |this| match pattern {
            Pattern::MatchValue(pattern) => {
                let value = this.expression(&pattern.value);
                this.require_op(Op::Compare(CompareOp::Eq, subject, value), fail);
            }
            Pattern::MatchSingleton(pattern) => {
                let singleton = this.graph.value(match pattern.value {
                    Singleton::None => Op::None,
                    Singleton::True => Op::Literal(Literal::Bool(true)),
                    Singleton::False => Op::Literal(Literal::Bool(false)),
                });
                this.require_op(Op::Is(subject, singleton), fail);
            }
            Pattern::MatchAs(ast::PatternMatchAs { pattern, name, .. }) => {
                pattern.iter().for_each(|inner| this.pattern(inner, subject, fail, captures));
                captures.extend(name.iter().map(|name| (name.as_str(), this.hold(subject))));
            }
            Pattern::MatchStar(star) => {
                captures.extend(star.name.iter().map(|n| (n.as_str(), subject)))
            }
            Pattern::MatchOr(or) => this.alternatives(&or.patterns, subject, fail, captures),
            Pattern::MatchSequence(sequence) => {
                this.sequence(&sequence.patterns, subject, fail, captures)
            }
            Pattern::MatchMapping(mapping) => this.mapping(mapping, subject, fail, captures),
            Pattern::MatchClass(class) => this.instance(class, subject, fail, captures),
        });
    }

    fn alternatives(
        &mut self,
        patterns: &'a [Pattern],
        subject: Var,
        fail: Block,
        captures: &mut Captures<'a>,
    ) {
        let (matched, mut merged) = (self.graph.block(), Captures::new());
        for pattern in patterns {
            let (next, mut own) = (self.graph.block(), Captures::new());
            self.pattern(pattern, subject, next, &mut own);
            for (name, value) in own {
                let known = merged.iter().find(|(other, _)| *other == name).map(|&(_, var)| var);
                let shared = known.unwrap_or_else(|| {
                    let var = self.graph.temporary();
                    merged.push((name, var));
                    var
                });
                self.graph.assign(shared, Op::Copy(value));
            }
            self.graph.jump(matched);
            self.graph.enter(next);
        }
        self.graph.jump(fail);
        self.graph.enter(matched);
        captures.extend(merged);
    }

    fn sequence(
        &mut self,
        patterns: &'a [Pattern],
        subject: Var,
        fail: Block,
        captures: &mut Captures<'a>,
    ) {
        let (count, star) = (patterns.len(), patterns.iter().position(Pattern::is_match_star));
        let least = self.graph.int(count - usize::from(star.is_some()));
        let is_open = self.graph.value(Op::Literal(Literal::Bool(star.is_some())));
        let value = self.attempt("syntax.match_sequence", &[subject, least, is_open], fail);

        let ignored =
            star.filter(|&at| patterns[at].as_match_star().is_some_and(|s| s.name.is_none()));
        let items = if ignored.is_some() {
            value
        } else {
            self.graph.value(Op::Unpack { value, count, star })
        };
        for (index, pattern) in patterns.iter().enumerate() {
            let item = match ignored {
                Some(star) if index == star => continue,
                Some(star) if index > star => {
                    let length = self.graph.call_library("builtins.len", &[items]);
                    let from_end = self.graph.int(count - index);
                    let index = self.stored(BinaryOp::Sub, length, from_end);
                    self.graph.value(Op::Item(items, index))
                }
                _ => self.graph.item(items, index),
            };
            self.pattern(pattern, item, fail, captures);
        }
    }

    fn mapping(
        &mut self,
        mapping: &'a ast::PatternMatchMapping,
        subject: Var,
        fail: Block,
        captures: &mut Captures<'a>,
    ) {
        let least = self.graph.int(mapping.keys.len());
        let subject = self.attempt("syntax.match_mapping", &[subject, least], fail);
        let keys: Vec<_> = mapping.keys.iter().map(|key| self.expression(key)).collect();
        let values =
            keys.iter().map(|&key| self.attempt("syntax.match_key", &[subject, key], fail));
        for (value, pattern) in values.collect::<Vec<_>>().into_iter().zip(&mapping.patterns) {
            self.pattern(pattern, value, fail, captures);
        }
        if let Some(name) = &mapping.rest {
            let rest = self.graph.call_library("builtins.dict", &[subject]);
            keys.iter().for_each(|&key| self.graph.effect(Op::DelItem(rest, key)));
            captures.push((name, rest));
        }
    }

    fn instance(
        &mut self,
        pattern: &'a ast::PatternMatchClass,
        subject: Var,
        fail: Block,
        captures: &mut Captures<'a>,
    ) {
        let ast::PatternArguments { patterns, keywords, .. } = &pattern.arguments;
        let class = self.expression(&pattern.cls);
        let is_instance = self.graph.call_library("intrinsics.is_instance", &[subject, class]);
        self.graph.require(is_instance, fail);
        let mut parts = Vec::new();
        for (index, inner) in patterns.iter().enumerate() {
            let index = self.graph.int(index);
            parts.push((
                inner,
                self.attempt("syntax.match_position", &[subject, class, index], fail),
            ));
        }
        for keyword in keywords {
            let name = self.graph.string(&keyword.attr);
            parts.push((
                &keyword.pattern,
                self.attempt("syntax.match_attribute", &[subject, name], fail),
            ));
        }
        parts.into_iter().for_each(|(inner, value)| self.pattern(inner, value, fail, captures));
    }

    fn attempt(&mut self, helper: &str, args: &[Var], fail: Block) -> Var {
        let value = self.graph.call_library(helper, args);
        self.graph.leave_if_done(value, fail);
        value
    }

    fn require_op(&mut self, test: Op, fail: Block) {
        let test = self.graph.value(test);
        self.graph.require(test, fail);
    }
}

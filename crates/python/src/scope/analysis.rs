//! One pass over a function that gathers what [`Scope`] says about its names.
//!
//! Outside loops, statements run in the order of their text. So an assignment can follow a capture
//! only if it stands after the start of the capturing statement, or of the outermost loop around it.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, Pattern, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};
use rustc_hash::FxHashMap;
use stellate_program::Name;

use super::{Definition, Local, Outer, Scope, Sharing, each_expression, imported_name, last_name};
use crate::naming::Naming;
use crate::with_stack;

pub(super) fn analyse(definition: Definition<'_>, naming: Naming) -> Scope {
    let mut analysis = Analysis {
        naming,
        in_generator_expression: matches!(definition, Definition::Generator(_)),
        variables: Vec::new(),
        indices: FxHashMap::default(),
        comprehensions: Vec::new(),
        statement_start: definition.start(),
        loop_start: None,
        is_conditional: false,
        yields: false,
        has_walrus: false,
    };
    for parameter in definition.parameters().into_iter().flatten() {
        analysis.store(parameter.name(), TextSize::default());
    }
    match definition {
        Definition::Function(def) => analysis.visit_body(&def.body),
        Definition::Lambda(lambda) => analysis.visit_expr(&lambda.body),
        Definition::Generator(generator) => {
            analysis.comprehension_body(
                generator.range(),
                &generator.generators,
                [&*generator.elt],
            );
        }
    }
    analysis.finish()
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Declared {
    #[default]
    Nothing,
    Global,
    Nonlocal,
    BoundOutside,
}

#[derive(Default)]
struct Variable {
    name: Name,
    comprehension: Option<TextRange>,
    declared: Declared,
    last_store: Option<TextSize>,
    captured_from: Option<TextSize>,
    written_by_closure: bool,
    inspected: bool,
    /// Once it has been mentioned: whether that was an assignment that always runs.
    starts_assigned: Option<bool>,
}

struct Analysis {
    naming: Naming,
    in_generator_expression: bool,
    variables: Vec<Variable>,
    indices: FxHashMap<(Option<TextRange>, Name), usize>,
    /// The comprehensions around the current expression, outermost first.
    comprehensions: Vec<TextRange>,
    statement_start: TextSize,
    loop_start: Option<TextSize>,
    is_conditional: bool,
    yields: bool,
    has_walrus: bool,
}

impl Analysis {
    fn finish(self) -> Scope {
        let mut scope = Scope {
            locals: Vec::new(),
            outer: Vec::new(),
            is_generator: self.yields || self.in_generator_expression,
            has_walrus: self.has_walrus,
        };
        for variable in self.variables {
            let Variable { name, comprehension, declared, last_store, inspected, .. } = variable;
            match (declared, last_store) {
                (Declared::Global, _) => {}
                (Declared::Nothing, Some(last_store)) => {
                    let sharing = match variable.captured_from {
                        _ if variable.written_by_closure => Sharing::Cell {
                            starts_assigned: variable.starts_assigned == Some(true),
                        },
                        Some(from) if last_store >= from => Sharing::Mirrored { from },
                        _ => Sharing::Value,
                    };
                    scope.locals.push(Local { name, sharing, comprehension, inspected });
                }
                _ => scope.outer.push(Outer {
                    name,
                    written: last_store.is_some() || variable.written_by_closure,
                    inspected,
                    binds: declared == Declared::BoundOutside,
                }),
            }
        }
        scope
    }

    fn declare(&mut self, comprehension: Option<TextRange>, name: Name) -> &mut Variable {
        let index = *self.indices.entry((comprehension, name)).or_insert_with(|| {
            self.variables.push(Variable { name, comprehension, ..Variable::default() });
            self.variables.len() - 1
        });
        &mut self.variables[index]
    }

    fn resolve(&mut self, name: Name) -> &mut Variable {
        let mut around = self.comprehensions.iter().rev().copied();
        let owner = around.find(|&range| self.indices.contains_key(&(Some(range), name)));
        self.declare(owner, name)
    }

    fn mention(&mut self, spelling: &str, surely_assigns: bool) -> &mut Variable {
        let variable = self.resolve(self.naming.variable(spelling));
        variable.starts_assigned.get_or_insert(surely_assigns);
        variable
    }

    fn store(&mut self, spelling: &str, at: TextSize) {
        let variable = self.mention(spelling, !self.is_conditional);
        variable.inspected |= variable.last_store.is_some();
        variable.last_store = variable.last_store.max(Some(at));
    }

    /// The target of `:=`, which may be skipped, and belongs to no comprehension.
    fn store_named(&mut self, name: Name, at: TextSize) {
        let binds_outside = self.in_generator_expression;
        let variable = self.declare(None, name);
        variable.starts_assigned.get_or_insert(false);
        variable.inspected = true;
        variable.last_store = variable.last_store.max(Some(at));
        if binds_outside {
            variable.declared = Declared::BoundOutside;
        }
    }

    fn declare_all(&mut self, names: &[ast::Identifier], declared: Declared) {
        names.iter().for_each(|name| self.mention(name, false).declared = declared);
    }

    fn closure(&mut self, definition: Definition<'_>) {
        let parameters = definition.parameters().into_iter().flatten();
        parameters.filter_map(|parameter| parameter.default()).for_each(|e| self.visit_expr(e));
        let from = self.loop_start.unwrap_or(self.statement_start);
        for outer in analyse(definition, self.naming).outer {
            if outer.binds {
                self.store_named(outer.name, definition.end());
            }
            let variable = self.resolve(outer.name);
            variable.starts_assigned.get_or_insert(false);
            variable.captured_from = Some(variable.captured_from.map_or(from, |old| old.min(from)));
            variable.written_by_closure |= outer.written;
            variable.inspected |= outer.inspected || outer.written;
        }
    }

    fn comprehension<'a>(
        &mut self,
        range: TextRange,
        clauses: &'a [ast::Comprehension],
        results: impl IntoIterator<Item = &'a Expr>,
    ) {
        self.visit_expr(&clauses[0].iter);
        self.comprehension_body(range, clauses, results);
    }

    /// All but the first iterable, which is evaluated in the scope around.
    fn comprehension_body<'a>(
        &mut self,
        range: TextRange,
        clauses: &'a [ast::Comprehension],
        results: impl IntoIterator<Item = &'a Expr>,
    ) {
        let targets = |visitor: &mut dyn Visitor<'a>| {
            clauses.iter().for_each(|clause| visitor.visit_expr(&clause.target));
        };
        each_expression(targets, |expr| {
            if let Expr::Name(ast::ExprName { id, ctx: ExprContext::Store, .. }) = expr {
                self.declare(Some(range), self.naming.variable(id));
            }
        });
        self.comprehensions.push(range);
        for (index, clause) in clauses.iter().enumerate() {
            if index > 0 {
                self.visit_expr(&clause.iter);
            }
            self.visit_expr(&clause.target);
            clause.ifs.iter().for_each(|test| self.visit_expr(test));
        }
        results.into_iter().for_each(|result| self.visit_expr(result));
        self.comprehensions.pop();
    }

    fn statement(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::FunctionDef(def) => {
                def.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                self.closure(Definition::Function(def));
                self.store(&def.name, def.end());
            }
            Stmt::ClassDef(def) => self.store(&def.name, def.end()),
            Stmt::Import(ast::StmtImport { names, .. })
            | Stmt::ImportFrom(ast::StmtImportFrom { names, .. }) => {
                names.iter().for_each(|alias| self.store(imported_name(alias), alias.start()));
            }
            Stmt::Global(global) => self.declare_all(&global.names, Declared::Global),
            Stmt::Nonlocal(nonlocal) => self.declare_all(&nonlocal.names, Declared::Nonlocal),
            Stmt::AugAssign(ast::StmtAugAssign { target, .. })
            | Stmt::AnnAssign(ast::StmtAnnAssign { target, value: None, .. }) => {
                if let Expr::Name(name) = &**target {
                    self.mention(&name.id, false);
                }
                visitor::walk_stmt(self, stmt);
            }
            Stmt::For(_) | Stmt::While(_) => {
                self.loop_start.get_or_insert(stmt.start());
                self.is_conditional = true;
                visitor::walk_stmt(self, stmt);
            }
            Stmt::If(_) | Stmt::Try(_) | Stmt::With(_) | Stmt::Match(_) | Stmt::Delete(_) => {
                self.is_conditional = true;
                visitor::walk_stmt(self, stmt);
            }
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn expression(&mut self, expr: &Expr) {
        match expr {
            Expr::Name(name) if name.ctx.is_load() => {
                self.mention(&name.id, false).inspected = true
            }
            Expr::Name(name) => self.store(&name.id, name.start()),
            Expr::Named(named) => {
                self.visit_expr(&named.value);
                self.has_walrus = true;
                if let Expr::Name(name) = &*named.target {
                    self.store_named(self.naming.variable(&name.id), name.start());
                }
            }
            Expr::Call(call)
                if self.naming.in_prelude && last_name(&call.func) == Some("keyword_items") =>
            {
                self.visit_expr(&call.func);
                call.arguments.args.iter().for_each(|record| self.forward(record));
            }
            Expr::Lambda(lambda) => self.closure(Definition::Lambda(lambda)),
            Expr::Generator(generator) => {
                self.visit_expr(&generator.generators[0].iter);
                self.closure(Definition::Generator(generator));
            }
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. }) => {
                self.comprehension(expr.range(), generators, [&**elt]);
            }
            Expr::DictComp(dict) => {
                let results = dict.key.as_deref().into_iter().chain([&*dict.value]);
                self.comprehension(expr.range(), &dict.generators, results);
            }
            _ => {
                self.yields |= matches!(expr, Expr::Yield(_) | Expr::YieldFrom(_));
                visitor::walk_expr(self, expr);
            }
        }
    }

    /// A use that a record of keyword arguments can serve as well as a dictionary.
    fn forward(&mut self, expr: &Expr) {
        match expr {
            Expr::Name(name) => _ = self.mention(&name.id, false),
            _ => self.visit_expr(expr),
        }
    }
}

impl<'a> Visitor<'a> for Analysis {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        let around = (self.statement_start, self.loop_start, self.is_conditional);
        self.statement_start = stmt.start();
        with_stack(|| self.statement(stmt));
        (self.statement_start, self.loop_start, self.is_conditional) = around;
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        with_stack(|| self.expression(expr));
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}

    fn visit_keyword(&mut self, keyword: &'a ast::Keyword) {
        match keyword.arg {
            Some(_) => self.visit_expr(&keyword.value),
            None => self.forward(&keyword.value),
        }
    }

    fn visit_except_handler(&mut self, handler: &'a ast::ExceptHandler) {
        let ast::ExceptHandler::ExceptHandler(clause) = handler;
        // The name is unbound again at the end of the clause.
        clause.name.iter().for_each(|name| self.store(name, clause.end()));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if let Pattern::MatchAs(ast::PatternMatchAs { name: Some(name), .. })
        | Pattern::MatchStar(ast::PatternMatchStar { name: Some(name), .. })
        | Pattern::MatchMapping(ast::PatternMatchMapping { rest: Some(name), .. }) = pattern
        {
            self.store(name, name.start());
        }
        with_stack(|| visitor::walk_pattern(self, pattern));
    }
}

//! Parameters, function bodies, and the closures that `def` and `lambda` make.

use std::sync::Arc;

use ruff_python_ast as ast;
use stellate_program::Name;
use stellate_program::flow::{Code, Exit, Op, Param, ParamKind, Var};

use super::Lowerer;
use crate::scope::{Definition, Scope};

/// How a closure holds a variable of an enclosing function.
#[derive(Clone, Copy)]
pub(super) enum Passed {
    Value,
    Cell,
}

/// The variables that a closure takes from the function that makes it.
#[derive(Default)]
pub(super) struct Captured {
    pub kinds: Vec<(Name, Passed)>,
    pub fields: Vec<(Name, Var)>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn function(mut self, captures: &[(Name, Passed)]) -> Arc<Code> {
        let entry = self.graph.enter_new();
        let params = self.parameters();
        let arguments: Vec<_> =
            params.iter().map(|param| (param.name, self.argument(param))).collect();
        if matches!(self.definition, Definition::Function(def) if def.is_async) {
            let nothing = self.refuse_async();
            self.graph.exit(Exit::Return(nothing));
        } else if self.scope.is_generator {
            let generator = self.start_generator(&arguments, captures);
            self.graph.exit(Exit::Return(generator));
        } else {
            self.receive(captures);
            self.declare(None, &arguments);
            self.body();
        }
        self.drop_needless_checks(entry, &params);
        self.finish(entry, params)
    }

    pub(super) fn body(&mut self) {
        let result = match self.definition {
            Definition::Function(def) => {
                self.statements(&def.body);
                self.graph.value(Op::None)
            }
            Definition::Lambda(lambda) => {
                self.walrus_targets = self.find_walrus_targets(|v| v.visit_expr(&lambda.body));
                self.expression(&lambda.body)
            }
            Definition::Generator(generator) => {
                self.generator_expression_body(generator);
                self.graph.value(Op::None)
            }
        };
        self.leave_function(result);
    }

    fn parameters(&mut self) -> Vec<Param> {
        let Some(all) = self.definition.parameters() else { return Vec::new() };
        let named = |list: &'a [ast::ParameterWithDefault], kind| {
            list.iter().map(move |parameter| (&parameter.parameter, kind))
        };
        named(&all.posonlyargs, ParamKind::PositionalOnly)
            .chain(named(&all.args, ParamKind::Positional))
            .chain(all.vararg.as_deref().map(|parameter| (parameter, ParamKind::Rest)))
            .chain(named(&all.kwonlyargs, ParamKind::KeywordOnly))
            .chain(all.kwarg.as_deref().map(|parameter| (parameter, ParamKind::Keywords)))
            .map(|(parameter, kind)| {
                let name = self.context.naming.variable(&parameter.name);
                Param { name, var: self.graph.variable(name), kind }
            })
            .collect()
    }

    /// The parameter as the body sees it: `**keywords` is a dictionary unless it is only forwarded.
    fn argument(&mut self, param: &Param) -> Var {
        let mut locals = self.scope.locals.iter();
        if param.kind == ParamKind::Keywords && locals.any(|l| l.name == param.name && l.inspected)
        {
            let items = self.graph.call_library("intrinsics.keyword_items", &[param.var]);
            let dictionary = self.graph.call_library("builtins.dict", &[]);
            self.graph.call_library("syntax.insert_keywords", &[dictionary, items]);
            self.graph.assign(param.var, Op::Copy(dictionary));
        }
        param.var
    }

    pub(super) fn define(&mut self, def: &'a ast::StmtFunctionDef) {
        let decorators = def.decorator_list.iter().map(|d| (d, self.expression(&d.expression)));
        let decorators: Vec<_> = decorators.collect();
        let mut function = self.closure(Definition::Function(def));
        for &(syntax, decorator) in decorators.iter().rev() {
            function = self.at(syntax, |this| this.graph.call(decorator, &[function]));
        }
        self.store(&def.name, function);
    }

    pub(super) fn closure(&mut self, definition: Definition<'a>) -> Var {
        let mut defaults = Vec::new();
        for parameter in definition.parameters().into_iter().flatten() {
            if let Some(default) = parameter.default() {
                let name = self.context.naming.variable(parameter.name());
                defaults.push((format!("default:{name}").into(), self.expression(default)));
            }
        }
        let scope = Scope::of(definition, self.context.naming);
        let Captured { kinds, mut fields } = self.capture(&scope);
        fields.extend(defaults);
        let code = self.nested(definition, &scope).function(&kinds);
        self.graph.value(Op::Closure { code, captures: fields })
    }

    pub(super) fn capture(&mut self, inner: &Scope) -> Captured {
        let mut captured = Captured::default();
        for outer in &inner.outer {
            if let Some((var, passed)) = self.share(outer.name) {
                captured.kinds.push((outer.name, passed));
                captured.fields.push((outer.name, var));
            }
        }
        captured
    }

    pub(super) fn nested<'s>(&self, definition: Definition<'a>, scope: &'s Scope) -> Lowerer<'s>
    where
        'a: 's,
    {
        let qualified_name = format!("{}.<locals>.{}", self.qualified_name, definition.name());
        Lowerer::new(self.context, definition, scope, qualified_name.into())
    }
}

//! The dispatch over expressions, and the kinds that need no file of their own.

use ruff_python_ast::{self as ast, Expr, Number};
use stellate_program::flow::{Op, Var, Width};
use stellate_program::{Literal, Name};

use super::Lowerer;
use crate::literals::literal;
use crate::scope::Definition;

impl<'a> Lowerer<'a> {
    pub(super) fn expression(&mut self, expr: &'a Expr) -> Var {
        self.operand(expr, Width::Stored)
    }

    pub(super) fn held_expression(&mut self, expr: &'a Expr) -> Var {
        let value = self.expression(expr);
        self.hold(value)
    }

    pub(super) fn expression_or_none(&mut self, expr: Option<&'a Expr>) -> Var {
        match expr {
            Some(expr) => self.expression(expr),
            None => self.graph.value(Op::None),
        }
    }

    /// An expression that gets `width` for its result, if it is integer arithmetic.
    pub(super) fn operand(&mut self, expr: &'a Expr, width: Width) -> Var {
        self.at(expr, |this| match expr {
            Expr::Name(name) => this.load(&name.id),
            Expr::NoneLiteral(_) => this.graph.value(Op::None),
            Expr::EllipsisLiteral(_) => this.pack("types.EllipsisType", &[]),
            Expr::BooleanLiteral(boolean) => {
                this.graph.value(Op::Literal(Literal::Bool(boolean.value)))
            }
            Expr::NumberLiteral(number) => this.number(expr, &number.value),
            Expr::StringLiteral(string) => this.string_literal(string.value.to_str()),
            Expr::FString(string) => this.f_string(string),
            Expr::TString(_) => this.refuse("a template string", "use an f-string"),
            Expr::BytesLiteral(bytes) => {
                let text =
                    this.graph.string(&bytes.value.bytes().map(char::from).collect::<String>());
                this.graph.call_library("number_lists.bytes_from_text", &[text])
            }
            Expr::Attribute(attribute) => {
                let (object, name) = this.attribute_operands(attribute);
                this.graph.value(Op::Attr(object, name))
            }
            Expr::Subscript(subscript) => {
                let (container, key) = this.subscript_operands(subscript);
                this.graph.value(Op::Item(container, key))
            }
            Expr::Slice(slice) => {
                let bounds = [&slice.lower, &slice.upper, &slice.step];
                let bounds = bounds.map(|bound| this.expression_or_none(bound.as_deref()));
                this.pack("builtins.slice", &bounds)
            }
            Expr::UnaryOp(unary) => match literal(expr) {
                Some(value) => this.graph.value(Op::Literal(value)),
                None => this.unary(unary, width),
            },
            Expr::BinOp(binary) => this.binary(binary, width),
            Expr::BoolOp(chain) => this.boolean_chain(chain),
            Expr::Compare(chain) => this.comparison_chain(chain),
            Expr::If(choice) => this.choice(choice),
            Expr::Named(named) => this.walrus(named),
            Expr::Call(call) => this.call(call),
            Expr::Lambda(lambda) => this.closure(Definition::Lambda(lambda)),
            Expr::Tuple(tuple) => this.tuple_display(&tuple.elts),
            Expr::List(list) => this.list_display(&list.elts),
            Expr::Set(set) => this.set_display(&set.elts),
            Expr::Dict(dict) => this.dict_display(&dict.items),
            Expr::ListComp(list) => this.list_comprehension(list),
            Expr::SetComp(set) => this.set_comprehension(set),
            Expr::DictComp(dict) => this.dict_comprehension(dict),
            Expr::Generator(generator) => this.generator_expression(generator),
            Expr::Yield(expr) => {
                let item = this.expression_or_none(expr.value.as_deref());
                this.yield_item(item)
            }
            Expr::YieldFrom(expr) => {
                let iterable = this.expression(&expr.value);
                this.yield_from(iterable)
            }
            Expr::Await(_) => this.refuse_async(),
            Expr::Starred(_) => this.refuse("`*` in this place", "put it inside a list or a tuple"),
            Expr::IpyEscapeCommand(_) => this.refuse_notebook_command(),
        })
    }

    pub(super) fn attribute_operands(&mut self, attribute: &'a ast::ExprAttribute) -> (Var, Name) {
        (self.expression(&attribute.value), self.context.naming.attribute(&attribute.attr))
    }

    pub(super) fn subscript_operands(&mut self, subscript: &'a ast::ExprSubscript) -> (Var, Var) {
        (self.expression(&subscript.value), self.expression(&subscript.slice))
    }

    pub(super) fn refuse_notebook_command(&mut self) -> Var {
        self.refuse("a notebook command", "move it out of the function")
    }

    fn number(&mut self, expr: &Expr, number: &Number) -> Var {
        match (literal(expr), number) {
            (Some(value), _) => self.graph.value(Op::Literal(value)),
            (None, &Number::Complex { real, imag }) => {
                let parts =
                    [real, imag].map(|part| self.graph.value(Op::Literal(Literal::float(part))));
                self.pack("builtins.complex", &parts)
            }
            (None, _) => self.big_integer(),
        }
    }

    fn big_integer(&mut self) -> Var {
        let promotes = self.graph.call_library("intrinsics.promotes_ints", &[]);
        let allowed = self.graph.block();
        self.graph.leave_if(promotes, allowed);
        self.refuse("an integer of more than 127 bits", "pass `bigint=True` to `jit`");
        self.graph.enter(allowed);
        let (digits, base_from_prefix) = (self.graph.string(self.source()), self.graph.int(0));
        self.graph.call_library("builtins.int", &[digits, base_from_prefix])
    }

    /// The text of what is being lowered.
    pub(super) fn source(&self) -> &'a str {
        &self.context.file.text[self.graph.span.start as usize..self.graph.span.end as usize]
    }

    fn pack(&mut self, class: &str, items: &[Var]) -> Var {
        let class = self.graph.library(class);
        self.graph.call_library("intrinsics.pack", &[&[class], items].concat())
    }
}

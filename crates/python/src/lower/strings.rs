//! String literals and f-strings.

use ruff_python_ast::{self as ast, ConversionFlag, FStringPart, InterpolatedStringElement};
use stellate_program::flow::{BinaryOp, Var};

use super::Lowerer;

impl<'a> Lowerer<'a> {
    pub(super) fn string_literal(&mut self, text: &str) -> Var {
        // The parser puts the replacement character in place of an escaped surrogate.
        if text.contains(char::REPLACEMENT_CHARACTER) && has_surrogate_escape(self.source()) {
            return self.refuse("a surrogate in a string literal", "make it with `chr`");
        }
        self.graph.string(text)
    }

    pub(super) fn f_string(&mut self, string: &'a ast::ExprFString) -> Var {
        let mut pieces = Vec::new();
        for part in &string.value {
            match part {
                FStringPart::Literal(literal) => pieces.push(self.string_literal(&literal.value)),
                FStringPart::FString(part) => self.interpolate(&part.elements, &mut pieces),
            }
        }
        self.concatenate(&pieces)
    }

    fn interpolate(&mut self, elements: &'a [InterpolatedStringElement], pieces: &mut Vec<Var>) {
        for element in elements {
            match element {
                InterpolatedStringElement::Literal(literal) => {
                    pieces.push(self.string_literal(&literal.value))
                }
                InterpolatedStringElement::Interpolation(field) => {
                    pieces.extend(
                        field.debug_text.iter().map(|text| self.graph.string(text.as_str())),
                    );
                    pieces.push(self.at(field, |this| this.replacement_field(field)));
                }
            }
        }
    }

    fn replacement_field(&mut self, field: &'a ast::InterpolatedElement) -> Var {
        let value = self.expression(&field.expression);
        let shows_itself = field.debug_text.is_some() && field.format_spec.is_none();
        let conversion = match field.conversion {
            ConversionFlag::None => shows_itself.then_some("builtins.repr"),
            ConversionFlag::Str => Some("builtins.str"),
            ConversionFlag::Repr => Some("builtins.repr"),
            ConversionFlag::Ascii => Some("builtins.ascii"),
        };
        let converted = conversion.map(|function| self.graph.call_library(function, &[value]));
        let Some(spec) = &field.format_spec else {
            return converted
                .unwrap_or_else(|| self.graph.call_library("builtins.format", &[value]));
        };
        let mut pieces = Vec::new();
        self.interpolate(&spec.elements, &mut pieces);
        let spec = self.concatenate(&pieces);
        self.graph.call_library("builtins.format", &[converted.unwrap_or(value), spec])
    }

    /// Joins halves, so that no character is copied more than a logarithmic number of times.
    fn concatenate(&mut self, pieces: &[Var]) -> Var {
        match *pieces {
            [] => self.graph.string(""),
            [only] => only,
            _ => {
                let (left, right) = pieces.split_at(pieces.len() / 2);
                let (left, right) = (self.concatenate(left), self.concatenate(right));
                self.stored(BinaryOp::Add, left, right)
            }
        }
    }
}

fn has_surrogate_escape(source: &str) -> bool {
    let source = source.to_ascii_lowercase();
    source.contains(r"\ud") || source.contains(r"\u0000d")
}

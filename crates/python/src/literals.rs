//! The values of literals.

use ruff_python_ast::{Expr, Int, Number, UnaryOp};
use stellate_program::Literal;

/// The value of a `bool`, `int`, `float` or `str` literal, where a number may have a sign.
pub(crate) fn literal(expr: &Expr) -> Option<Literal> {
    match expr {
        Expr::BooleanLiteral(boolean) => Some(Literal::Bool(boolean.value)),
        Expr::StringLiteral(string) => Some(Literal::Str(string.value.to_str().into())),
        Expr::UnaryOp(unary) => match (unary.op, number(&unary.operand)?) {
            (UnaryOp::UAdd, value) => Some(value),
            (UnaryOp::USub, value) => negated(value),
            _ => None,
        },
        _ => number(expr),
    }
}

pub(crate) fn negated(number: Literal) -> Option<Literal> {
    match number {
        Literal::Int(value) => Some(Literal::Int(-value)),
        Literal::Float(bits) => Some(Literal::float(-f64::from_bits(bits))),
        Literal::Bool(_) | Literal::Str(_) => None,
    }
}

/// Whether CPython's compiler reduces the expression to a constant.
pub(crate) fn is_constant(expr: &Expr) -> bool {
    crate::with_stack(|| match expr {
        Expr::Tuple(tuple) => tuple.iter().all(is_constant),
        Expr::UnaryOp(unary) => is_constant(&unary.operand),
        Expr::BinOp(binary) => is_constant(&binary.left) && is_constant(&binary.right),
        _ => expr.is_literal_expr(),
    })
}

fn number(expr: &Expr) -> Option<Literal> {
    match &expr.as_number_literal_expr()?.value {
        Number::Int(value) => integer(value).map(Literal::Int),
        Number::Float(value) => Some(Literal::float(*value)),
        Number::Complex { .. } => None,
    }
}

fn integer(value: &Int) -> Option<i128> {
    if let Some(small) = value.as_u64() {
        return Some(small.into());
    }
    // The parser keeps larger numbers as they were spelt.
    let text = value.to_string().replace('_', "").to_ascii_lowercase();
    let (digits, radix) = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)))
        .unwrap_or((&text, 10));
    i128::from_str_radix(digits, radix).ok()
}

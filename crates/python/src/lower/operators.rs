//! Arithmetic, and the choice of which integer operations are computed exactly.
//!
//! In `(a * x + c) % m` or `(x * k) & mask` the result fits although the steps do not. The operands
//! of such a reduction get [`Width::Exact`], which costs more, so `(i + 1) % n` does without.

use ruff_python_ast::{self as ast, Expr, Operator};
use stellate_program::Literal;
use stellate_program::flow::{BinaryOp, Op, UnaryOp, Var, Width};

use super::Lowerer;
use crate::literals::literal;
use crate::with_stack;

/// The sum of a few residues of a smaller modulus fits a word.
const LARGE_MODULUS: u128 = 1 << 60;

impl<'a> Lowerer<'a> {
    pub(super) fn unary(&mut self, unary: &'a ast::ExprUnaryOp, width: Width) -> Var {
        let op = match unary.op {
            ast::UnaryOp::USub => UnaryOp::Negate,
            ast::UnaryOp::UAdd => UnaryOp::Plus,
            ast::UnaryOp::Invert => UnaryOp::Invert,
            ast::UnaryOp::Not => {
                let operand = self.expression(&unary.operand);
                return self.graph.value(Op::Not(operand));
            }
        };
        let operand = self.operand(&unary.operand, width);
        self.graph.value(Op::Unary(op, operand))
    }

    pub(super) fn binary(&mut self, binary: &'a ast::ExprBinOp, width: Width) -> Var {
        let op = binary_op(binary.op);
        let width = match op {
            BinaryOp::Div | BinaryOp::FloorDiv | BinaryOp::MatMul => Width::Stored,
            _ => width,
        };
        let is_reduced = match op {
            BinaryOp::And => true,
            BinaryOp::Mod => can_be_large(&binary.left) || can_be_large(&binary.right),
            BinaryOp::ShiftRight => can_be_large(&binary.left),
            _ => false,
        };
        let left_width = match op {
            _ if is_reduced => Width::Exact,
            BinaryOp::Mod => Width::Stored,
            _ => width,
        };
        let left = self.operand(&binary.left, left_width);
        let right = self.operand(&binary.right, right_width(op, width));
        self.graph.value(Op::Binary { op, left, right, in_place: false, width })
    }

    pub(super) fn in_place(&mut self, op: Operator, left: Var, right: &'a Expr) -> Var {
        let (op, width) = (binary_op(op), Width::Stored);
        let right = self.operand(right, right_width(op, width));
        self.graph.value(Op::Binary { op, left, right, in_place: true, width })
    }

    pub(super) fn stored(&mut self, op: BinaryOp, left: Var, right: Var) -> Var {
        self.graph.value(Op::Binary { op, left, right, in_place: false, width: Width::Stored })
    }
}

fn right_width(op: BinaryOp, result: Width) -> Width {
    match op {
        BinaryOp::And => Width::Exact,
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Or | BinaryOp::Xor => result,
        _ => Width::Stored,
    }
}

/// Whether the text suggests a value beyond a word: it holds `*`, `<<`, `**` or a large literal.
fn can_be_large(expr: &Expr) -> bool {
    with_stack(|| match expr {
        Expr::BinOp(binary) => match binary.op {
            Operator::Mult | Operator::LShift | Operator::Pow => true,
            Operator::Div | Operator::FloorDiv | Operator::MatMult | Operator::Mod => false,
            _ => can_be_large(&binary.right) || can_be_large(&binary.left),
        },
        Expr::UnaryOp(unary) => can_be_large(&unary.operand),
        _ => matches!(literal(expr), Some(Literal::Int(n)) if n.unsigned_abs() >= LARGE_MODULUS),
    })
}

fn binary_op(op: Operator) -> BinaryOp {
    match op {
        Operator::Add => BinaryOp::Add,
        Operator::Sub => BinaryOp::Sub,
        Operator::Mult => BinaryOp::Mul,
        Operator::MatMult => BinaryOp::MatMul,
        Operator::Div => BinaryOp::Div,
        Operator::FloorDiv => BinaryOp::FloorDiv,
        Operator::Mod => BinaryOp::Mod,
        Operator::Pow => BinaryOp::Pow,
        Operator::LShift => BinaryOp::ShiftLeft,
        Operator::RShift => BinaryOp::ShiftRight,
        Operator::BitAnd => BinaryOp::And,
        Operator::BitOr => BinaryOp::Or,
        Operator::BitXor => BinaryOp::Xor,
    }
}

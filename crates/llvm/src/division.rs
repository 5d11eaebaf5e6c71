//! Division that rounds down, which no processor has.

use stellate_ir::{BinaryOp, Op, Operand, OverflowOp, Type};

use crate::builder::{Builder, Odds};
use crate::function::FunctionWriter;
use crate::syntax::Val;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Quotient,
    Remainder,
}

impl FunctionWriter<'_, '_> {
    pub fn floor_div(&mut self, a: Val, b: Val) -> Val {
        divide(&mut self.b, Part::Quotient, a, b)
    }

    pub fn floor_mod(&mut self, left: Operand, right: Operand) -> Val {
        let (a, b) = (self.val(left), self.val(right));
        if !self.wraps_an_index(left, right) {
            return divide(&mut self.b, Part::Remainder, a, b);
        }
        let limit = self.b.intrinsic("smax.i64", &[b.ty], &[b, Val::word(0)])[0];
        let in_range = self.b.compare("icmp ult", a, limit);
        self.b.choose(
            (in_range, Odds::Likely),
            a.ty,
            |_| a,
            |out| signed(out, Part::Remainder, a, b),
        )
    }

    pub fn unsigned_mod(&mut self, left: Operand, right: Operand) -> Val {
        let (a, b) = (self.val(left), self.val(right));
        if !self.wraps_an_index(left, right) {
            return self.b.binary("urem", a, b);
        }
        let in_range = self.b.compare("icmp ult", a, b);
        self.b.choose((in_range, Odds::Likely), a.ty, |_| a, |out| out.binary("urem", a, b))
    }

    /// In `(i + 1) % n` the dividend is nearly always the answer, so a test pays. Elsewhere the
    /// processor may not be able to predict it.
    fn wraps_an_index(&self, left: Operand, right: Operand) -> bool {
        use BinaryOp::{Add, AddExact, Sub, SubExact};
        let definition = |operand: Operand| self.definitions[operand.as_value()?];
        let is_product = |operand| {
            matches!(
                definition(operand),
                Some(Op::Overflowing(OverflowOp::Mul, ..))
                    | Some(Op::Binary(BinaryOp::Mul | BinaryOp::MulExact, ..))
            )
        };
        let is_step = match definition(left) {
            Some(Op::Overflowing(OverflowOp::Add | OverflowOp::Sub, a, b))
            | Some(Op::Binary(Add | AddExact | Sub | SubExact, a, b)) => {
                !is_product(*a) && !is_product(*b)
            }
            _ => false,
        };
        is_step
            && right.as_value().is_some_and(|it| self.function.values[it] == Type::I64)
            && !self.quotients.contains(&(left, right))
    }
}

fn divide(out: &mut Builder, part: Part, a: Val, b: Val) -> Val {
    let ty = a.ty;
    match b.as_int() {
        Some(divisor @ 1..) if divisor.count_ones() == 1 => match part {
            Part::Quotient => out.binary("ashr", a, Val::int(ty, divisor.ilog2().into())),
            Part::Remainder => out.binary("and", a, Val::int(ty, divisor - 1)),
        },
        Some(1..) if ty <= Type::I64 => by_positive(out, part, a, b),
        _ => {
            // Operands that are not negative and fit a word need one unsigned instruction.
            let either = out.binary("or", a, b);
            let simple = if ty <= Type::I64 {
                out.compare("icmp sge", either, Val::int(ty, 0))
            } else {
                let high = out.binary("lshr", either, Val::int(ty, 64));
                out.compare("icmp eq", high, Val::int(ty, 0))
            };
            let odds = if ty <= Type::I64 { Odds::Likely } else { Odds::Unknown };
            let otherwise = |out: &mut Builder| match b.as_int() {
                Some(1..) => by_positive(out, part, a, b),
                _ => signed(out, part, a, b),
            };
            out.choose((simple, odds), ty, |out| unsigned_word(out, part, a, b), otherwise)
        }
    }
}

fn unsigned_word(out: &mut Builder, part: Part, a: Val, b: Val) -> Val {
    let name = if part == Part::Quotient { "udiv" } else { "urem" };
    if a.ty <= Type::I64 {
        return out.binary(name, a, b);
    }
    let (low_a, low_b) = (out.cast("trunc", a, Type::I64), out.cast("trunc", b, Type::I64));
    let result = out.binary(name, low_a, low_b);
    out.cast("zext", result, a.ty)
}

/// For a negative `a`, the quotient is `!(!a / b)`.
fn by_positive(out: &mut Builder, part: Part, a: Val, b: Val) -> Val {
    let sign = out.binary("ashr", a, Val::int(a.ty, i64::from(a.ty.bytes()) * 8 - 1));
    let folded = out.binary("xor", a, sign);
    let quotient = out.binary("udiv", folded, b);
    let quotient = out.binary("xor", quotient, sign);
    if part == Part::Quotient {
        return quotient;
    }
    let product = out.binary("mul", quotient, b);
    out.binary("sub", a, product)
}

fn signed(out: &mut Builder, part: Part, a: Val, mut b: Val) -> Val {
    let zero = Val::int(a.ty, 0);
    if part == Part::Remainder {
        // The instruction traps on the least integer and -1; by 1, the remainder is the same.
        let traps = out.compare("icmp eq", b, Val::int(b.ty, -1));
        b = out.select(traps, Val::int(b.ty, 1), b);
    }
    let remainder = out.binary("srem", a, b);
    let inexact = out.compare("icmp ne", remainder, zero);
    let signs = out.binary("xor", remainder, b);
    let signs_differ = out.compare("icmp slt", signs, zero);
    let rounded_up = out.binary("and", inexact, signs_differ);
    let (truncated, correction) = match part {
        Part::Quotient => (out.binary("sdiv", a, b), Val::int(a.ty, -1)),
        Part::Remainder => (remainder, b),
    };
    let correction = out.select(rounded_up, correction, zero);
    out.binary("add", truncated, correction)
}

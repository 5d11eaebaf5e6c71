//! Identities, and the cheaper forms that known facts allow.

use smallvec::smallvec;
use stellate_ir::{
    Address, BinaryOp, Cast, Condition, Function, Inst, Module, Op, Operand, OverflowOp, Type,
    UnaryOp,
};

use super::facts::Facts;
use super::interval::Interval;
use crate::effects::is_allocation;
use crate::fold::Results;
use crate::induction::exact;
use crate::scalars::tag_of;

pub enum Rewrite {
    /// The instruction is not needed.
    Gives(Results),
    Becomes(Op),
    /// An `Overflowing` becomes this, and loses its flag.
    CannotOverflow(Op),
}

fn gives(operand: Operand) -> Option<Rewrite> {
    Some(Rewrite::Gives(smallvec![operand]))
}

fn becomes(op: Op) -> Option<Rewrite> {
    Some(Rewrite::Becomes(op))
}

/// The test itself if `truth`, or else its negation.
fn test_is(test: Operand, truth: bool) -> Option<Rewrite> {
    if truth { gives(test) } else { becomes(Op::Unary(UnaryOp::Not, test)) }
}

fn is_misordered(a: Operand, b: Operand) -> bool {
    a.as_value().is_none() && b.as_value().is_some()
}

pub fn rewrite(
    inst: &Inst,
    function: &Function,
    facts: &Facts,
    module: &Module,
) -> Option<Rewrite> {
    let result_type = || function.values[inst.results[0]];
    match inst.op {
        Op::Unary(UnaryOp::Not, a) => match facts.definition(a)? {
            Op::Unary(UnaryOp::Not, inner) => gives(*inner),
            _ => None,
        },
        Op::Binary(op, a, b) => binary(op, a, b, result_type(), facts),
        Op::Overflowing(op, a, b) if op != OverflowOp::Sub && is_misordered(a, b) => {
            becomes(Op::Overflowing(op, b, a))
        }
        Op::Overflowing(op, a, b) => cannot_overflow(exact(op), a, b, result_type(), facts)
            .then_some(Rewrite::CannotOverflow(Op::Binary(exact(op), a, b))),
        Op::Compare(condition, a, b) => compare(condition, a, b, function, facts),
        Op::Cast(outer, a) => match (outer, facts.definition(a)?) {
            // Adding zero turns -0.0 into 0.0, as the trip through an integer does.
            (Cast::SignedToFloat, &Op::Cast(Cast::FloatToSigned, real))
                if function.type_of(real) == result_type() && is_whole(real, facts) =>
            {
                becomes(Op::Binary(BinaryOp::FAdd, real, Operand::zero(result_type())))
            }
            (Cast::Bits, &Op::Cast(Cast::Bits, inner))
            | (Cast::Truncate, &Op::Cast(Cast::SignExtend | Cast::ZeroExtend, inner)) => {
                gives(inner).filter(|_| function.type_of(inner) == result_type())
            }
            _ => None,
        },
        Op::Select(Operand::Int(_, truth), a, b) => gives(if truth != 0 { a } else { b }),
        Op::Select(_, a, b) if a == b => gives(a),
        Op::Select(test, Operand::Int(Type::Bool, truth), Operand::Int(..)) => {
            test_is(test, truth != 0)
        }
        Op::Offset(pointer, Operand::Int(_, 0)) => gives(pointer),
        Op::Tag(object) => match facts.definition(object)? {
            Op::New(record) => gives(tag_of(module, *record)),
            _ => None,
        },
        Op::Load(address) => gives(constant_at(&address, result_type(), module)?),
        Op::Store(_, Operand::Undefined(ty)) if ty != Type::Ptr => {
            Some(Rewrite::Gives(smallvec![]))
        }
        Op::Check { holds: Operand::Int(_, 1), .. }
        | Op::Assume(Operand::Int(_, 1))
        | Op::LoopHint(_, Operand::Int(..))
        | Op::Move { bytes: Operand::Int(_, 0), .. } => Some(Rewrite::Gives(smallvec![])),
        _ => None,
    }
}

fn is_whole(real: Operand, facts: &Facts) -> bool {
    use UnaryOp::{Ceil, Floor, RoundEven, Trunc};
    matches!(facts.definition(real), Some(Op::Unary(Ceil | Floor | RoundEven | Trunc, _)))
}

fn cannot_overflow(op: BinaryOp, a: Operand, b: Operand, ty: Type, facts: &Facts) -> bool {
    let fits = || {
        Some(Interval::of_type(ty)?.contains(Interval::apply(
            op,
            facts.bounds(a)?,
            facts.bounds(b)?,
        )?))
    };
    fits() == Some(true)
}

fn binary(op: BinaryOp, a: Operand, b: Operand, ty: Type, facts: &Facts) -> Option<Rewrite> {
    use BinaryOp::*;
    let all_ones = if ty == Type::Bool { 1 } else { -1 };
    let is_natural = facts.is_at_least(a, 0) && facts.is_at_least(b, 0);
    match (op, b.as_int()) {
        (Add | AddExact | Mul | MulExact | And | Or | Xor, _) if is_misordered(a, b) => {
            becomes(Op::Binary(op, b, a))
        }
        (Add | AddExact | Sub | SubExact | Or | Xor, Some(0))
        | (ShiftLeft | ShiftRight | UnsignedShiftRight, Some(0))
        | (Mul | MulExact | FloorDiv | UnsignedDiv, Some(1)) => gives(a),
        (And, Some(mask)) if mask == all_ones => gives(a),
        (And | Or, _) if a == b => gives(a),
        (Sub | SubExact, _) if a == b => gives(Operand::Int(ty, 0)),
        (Add, _) if cannot_overflow(op, a, b, ty, facts) => becomes(Op::Binary(AddExact, a, b)),
        (Sub, _) if cannot_overflow(op, a, b, ty, facts) => becomes(Op::Binary(SubExact, a, b)),
        (Mul, _) if cannot_overflow(op, a, b, ty, facts) => becomes(Op::Binary(MulExact, a, b)),
        (FloorDiv, _) if is_natural => becomes(Op::Binary(UnsignedDiv, a, b)),
        (FloorMod, _) if is_natural => becomes(Op::Binary(UnsignedMod, a, b)),
        (UnsignedMod, _) if facts.decide(Condition::Below, a, b) == Some(true) => gives(a),
        _ => None,
    }
}

fn compare(
    condition: Condition,
    a: Operand,
    b: Operand,
    function: &Function,
    facts: &Facts,
) -> Option<Rewrite> {
    if let Some(outcome) = facts.decide(condition, a, b) {
        return gives(Operand::bool(outcome));
    }
    let equal = match condition {
        Condition::Eq | Condition::Ne if is_misordered(a, b) => {
            return becomes(Op::Compare(condition, b, a));
        }
        Condition::Eq => true,
        Condition::Ne => false,
        _ => return None,
    };
    match (facts.definition(a), b) {
        (_, Operand::Int(Type::Bool, truth)) => test_is(a, equal == (truth != 0)),
        (Some(op), Operand::Null) if is_allocation(op) => gives(Operand::bool(!equal)),
        (Some(&Op::Cast(Cast::ZeroExtend, test)), Operand::Int(_, truth @ (0 | 1)))
            if function.type_of(test) == Type::Bool =>
        {
            test_is(test, equal == (truth != 0))
        }
        (Some(&Op::Select(test, yes @ Operand::Int(..), no @ Operand::Int(..))), _)
            if b == yes || b == no =>
        {
            test_is(test, equal == (b == yes))
        }
        _ => None,
    }
}

fn constant_at(address: &Address, ty: Type, module: &Module) -> Option<Operand> {
    let (Operand::Data(data), Type::Int(bits @ ..=64)) = (address.base, ty) else { return None };
    let start = usize::try_from(address.constant_offset()?).ok()?;
    let bytes = module.data[data].get(start..)?.get(..ty.bytes() as usize)?;
    let number = bytes.iter().rfold(0, |number, &byte| number << 8 | i64::from(byte));
    Some(Operand::Int(ty, number << (64 - bits) >> (64 - bits)))
}

//! Evaluates operations on constants.

use smallvec::{SmallVec, smallvec};
use stellate_ir::{
    BinaryOp, Cast, Condition, Function, Inst, Op, Operand, OverflowOp, Type, UnaryOp,
};

pub type Results = SmallVec<[Operand; 2]>;

/// The results of an instruction, if they are constant once `known` has replaced its operands.
pub fn evaluate(
    function: &Function,
    inst: &Inst,
    known: impl Fn(Operand) -> Operand,
) -> Option<Results> {
    let result = match inst.op {
        Op::Unary(op, a) => unary(op, known(a))?,
        Op::Binary(op, a, b) => binary(op, known(a), known(b))?,
        Op::Overflowing(op, a, b) => return overflowing(op, known(a), known(b)),
        Op::Compare(condition, a, b) => Operand::bool(compare(condition, known(a), known(b))?),
        Op::Cast(op, a) => cast(op, known(a), function.values[inst.results[0]])?,
        Op::Select(test, a, b) => {
            let chosen = known(if known(test).as_int()? != 0 { a } else { b });
            chosen.as_value().is_none().then_some(chosen)?
        }
        _ => return None,
    };
    Some(smallvec![result])
}

/// The constant with these low bits, unless it is wide and too large for an operand.
fn integer(ty: Type, number: i128) -> Option<Operand> {
    let number = match ty {
        Type::Bool => number & 1,
        Type::Int(bits @ ..=64) => number << (128 - bits) >> (128 - bits),
        _ => number,
    };
    Some(Operand::Int(ty, number.try_into().ok()?))
}

fn unsigned(ty: Type, number: i64) -> Option<i128> {
    match ty {
        Type::Int(bits @ ..=64) => Some(i128::from(number) & ((1 << bits) - 1)),
        _ => (number >= 0).then_some(number.into()),
    }
}

fn float(number: f64) -> Operand {
    Operand::Float(Type::F64, number.to_bits())
}

fn as_float(operand: Operand) -> Option<f64> {
    if let Operand::Float(Type::F64, bits) = operand { Some(f64::from_bits(bits)) } else { None }
}

fn unary(op: UnaryOp, a: Operand) -> Option<Operand> {
    match (op, a) {
        (UnaryOp::Not, Operand::Int(ty, number)) => integer(ty, (!number).into()),
        (UnaryOp::FNeg, _) => Some(float(-as_float(a)?)),
        (UnaryOp::FAbs, _) => Some(float(as_float(a)?.abs())),
        (UnaryOp::Floor, _) => Some(float(as_float(a)?.floor())),
        (UnaryOp::Trunc, _) => Some(float(as_float(a)?.trunc())),
        _ => None,
    }
}

fn binary(op: BinaryOp, left: Operand, right: Operand) -> Option<Operand> {
    use BinaryOp::*;
    let (ty, x, y) = match (op, left, right) {
        (_, Operand::Int(ty, x), Operand::Int(_, y)) => (ty, x, y),
        (And | Mul | MulExact, zero @ Operand::Int(_, 0), _)
        | (And | Mul | MulExact, _, zero @ Operand::Int(_, 0)) => return Some(zero),
        (Or, truth @ Operand::Int(Type::Bool, 1), _)
        | (Or, _, truth @ Operand::Int(Type::Bool, 1)) => {
            return Some(truth);
        }
        _ => return float_binary(op, as_float(left)?, as_float(right)?),
    };
    let (a, b) = (i128::from(x), i128::from(y));
    let count = (0..64).contains(&b).then_some(b);
    let number = match op {
        Add | AddExact => a + b,
        Sub | SubExact => a - b,
        Mul | MulExact => a * b,
        FloorDiv => floor_div(a, b)?,
        FloorMod => a - floor_div(a, b)? * b,
        UnsignedDiv => unsigned(ty, x)?.checked_div(unsigned(ty, y)?)?,
        UnsignedMod => unsigned(ty, x)?.checked_rem(unsigned(ty, y)?)?,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        ShiftLeft => a << count?,
        ShiftRight => a >> count?,
        UnsignedShiftRight => unsigned(ty, x)? >> count?,
        FAdd | FSub | FMul | FDiv | CopySign => return None,
    };
    integer(ty, number)
}

pub fn floor_div(a: i128, b: i128) -> Option<i128> {
    if b < 0 { (-a).checked_div_euclid(-b) } else { a.checked_div_euclid(b) }
}

fn float_binary(op: BinaryOp, a: f64, b: f64) -> Option<Operand> {
    let result = match op {
        BinaryOp::FAdd => a + b,
        BinaryOp::FSub => a - b,
        BinaryOp::FMul => a * b,
        BinaryOp::FDiv => a / b,
        _ => return None,
    };
    Some(float(result))
}

fn overflowing(op: OverflowOp, left: Operand, right: Operand) -> Option<Results> {
    let Operand::Int(ty, a) = left else { return None };
    let (a, b) = (i128::from(a), i128::from(right.as_int()?));
    let exact = match op {
        OverflowOp::Add => a + b,
        OverflowOp::Sub => a - b,
        OverflowOp::Mul => a * b,
    };
    let wrapped = integer(ty, exact)?;
    Some(smallvec![wrapped, Operand::bool(wrapped.as_int().map(i128::from) != Some(exact))])
}

fn compare(condition: Condition, left: Operand, right: Operand) -> Option<bool> {
    let order = match (left, right) {
        (Operand::Int(_, a), Operand::Int(_, b)) if condition == Condition::Below => {
            Some(a.cast_unsigned().cmp(&b.cast_unsigned()))
        }
        (Operand::Int(_, a), Operand::Int(_, b)) => Some(a.cmp(&b)),
        (Operand::Null | Operand::Data(_), Operand::Null | Operand::Data(_)) => {
            (left == right).then_some(std::cmp::Ordering::Equal)
        }
        _ => as_float(left)?.partial_cmp(&as_float(right)?),
    };
    Some(order.map_or(condition == Condition::Ne, |order| match condition {
        Condition::Eq => order.is_eq(),
        Condition::Ne => order.is_ne(),
        Condition::Lt | Condition::Below => order.is_lt(),
        Condition::Le => order.is_le(),
        Condition::Gt => order.is_gt(),
        Condition::Ge => order.is_ge(),
    }))
}

fn cast(op: Cast, a: Operand, to: Type) -> Option<Operand> {
    match (op, a, to) {
        (Cast::SignExtend | Cast::Truncate, Operand::Int(_, number), _) => {
            integer(to, number.into())
        }
        (Cast::ZeroExtend, Operand::Int(from, number), _) => integer(to, unsigned(from, number)?),
        (Cast::SignedToFloat, Operand::Int(_, number), Type::F64) => Some(float(number as f64)),
        (Cast::Bits, Operand::Int(_, bits), Type::F64) => Some(Operand::Float(to, bits as u64)),
        (Cast::Bits, Operand::Int(_, 0), Type::Ptr) => Some(Operand::Null),
        (Cast::Bits, Operand::Float(Type::F64, bits), _) => Some(Operand::word(bits as i64)),
        (Cast::Bits, Operand::Null, _) => Some(Operand::word(0)),
        (_, Operand::Undefined(_), _) => Some(Operand::Undefined(to)),
        _ => None,
    }
}

//! Operations on scalars.

use stellate_ir::{BinaryOp, Cast, Condition, Operand, OverflowOp, Type, UnaryOp};

use crate::function::FunctionWriter;
use crate::syntax::Val;

impl FunctionWriter<'_, '_> {
    pub fn unary(&mut self, op: UnaryOp, a: Val) -> Val {
        match op {
            UnaryOp::Not if a.ty == Type::Bool => self.b.binary("xor", a, Val::bool(true)),
            UnaryOp::Not => self.b.binary("xor", a, Val::int(a.ty, -1)),
            UnaryOp::LeadingZeros => self.overloaded("ctlz", &[a, Val::bool(false)]),
            UnaryOp::TrailingZeros => self.overloaded("cttz", &[a, Val::bool(false)]),
            UnaryOp::CountOnes => self.overloaded("ctpop", &[a]),
            UnaryOp::FNeg => self.b.value(a.ty, format_args!("fneg {a}")),
            UnaryOp::FAbs => self.overloaded("fabs", &[a]),
            UnaryOp::Sqrt => self.overloaded("sqrt", &[a]),
            UnaryOp::Floor => self.overloaded("floor", &[a]),
            UnaryOp::Ceil => self.overloaded("ceil", &[a]),
            UnaryOp::Trunc => self.overloaded("trunc", &[a]),
            // The rounding mode is never changed, and every C library has `rint`.
            UnaryOp::RoundEven => self.overloaded("rint", &[a]),
        }
    }

    pub fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Val {
        let (a, b) = (self.val(left), self.val(right));
        let name = match op {
            BinaryOp::Add => "add",
            BinaryOp::Sub => "sub",
            BinaryOp::Mul => "mul",
            BinaryOp::AddExact => "add nsw",
            BinaryOp::SubExact => "sub nsw",
            BinaryOp::MulExact => "mul nsw",
            BinaryOp::UnsignedDiv => "udiv",
            BinaryOp::And => "and",
            BinaryOp::Or => "or",
            BinaryOp::Xor => "xor",
            BinaryOp::ShiftLeft => "shl",
            BinaryOp::ShiftRight => "ashr",
            BinaryOp::UnsignedShiftRight => "lshr",
            BinaryOp::FAdd => return self.float("fadd", a, b),
            BinaryOp::FSub => return self.float("fsub", a, b),
            BinaryOp::FMul => return self.float("fmul", a, b),
            BinaryOp::FDiv => return self.float("fdiv", a, b),
            BinaryOp::CopySign => return self.overloaded("copysign", &[a, b]),
            BinaryOp::FloorDiv => return self.floor_div(a, b),
            BinaryOp::FloorMod => return self.floor_mod(left, right),
            BinaryOp::UnsignedMod => return self.unsigned_mod(left, right),
        };
        self.b.binary(name, a, b)
    }

    /// NaN and infinity keep their meaning under `fastmath`: checks depend on them.
    fn float(&mut self, name: &str, a: Val, b: Val) -> Val {
        let flags = if self.may_reassociate { " reassoc contract arcp nsz" } else { "" };
        self.b.value(a.ty, format_args!("{name}{flags} {a}, {}", b.atom))
    }

    pub fn overflowing(&mut self, op: OverflowOp, a: Val, b: Val) -> Vec<Val> {
        let name = match op {
            OverflowOp::Add => "sadd",
            OverflowOp::Sub => "ssub",
            OverflowOp::Mul => "smul",
        };
        self.b.intrinsic(&format!("{name}.with.overflow.{}", a.ty), &[a.ty, Type::Bool], &[a, b])
    }

    pub fn compare(&mut self, condition: Condition, left: Operand, right: Operand) -> Val {
        let (a, b) = (self.val(left), self.val(right));
        let (integer, float) = match condition {
            Condition::Eq => ("icmp eq", "fcmp oeq"),
            Condition::Ne => ("icmp ne", "fcmp une"),
            Condition::Lt => ("icmp slt", "fcmp olt"),
            Condition::Le => ("icmp sle", "fcmp ole"),
            Condition::Gt => ("icmp sgt", "fcmp ogt"),
            Condition::Ge => ("icmp sge", "fcmp oge"),
            Condition::Below => return self.b.compare("icmp ult", a, b),
        };
        self.b.compare(if matches!(a.ty, Type::F32 | Type::F64) { float } else { integer }, a, b)
    }

    pub fn cast(&mut self, cast: Cast, a: Val, to: Type) -> Val {
        let name = match cast {
            Cast::SignExtend => "sext",
            Cast::ZeroExtend => "zext",
            Cast::Truncate => "trunc",
            Cast::SignedToFloat => "sitofp",
            Cast::UnsignedToFloat => "uitofp",
            Cast::FloatToSigned => {
                let unless_too_large = self.b.cast("fptosi", a, to);
                return self.b.value(to, format_args!("freeze {unless_too_large}"));
            }
            Cast::FloatResize if to == Type::F64 => "fpext",
            Cast::FloatResize => "fptrunc",
            Cast::Bits if to == Type::Ptr => "inttoptr",
            Cast::Bits if a.ty == Type::Ptr => "ptrtoint",
            Cast::Bits => "bitcast",
        };
        self.b.cast(name, a, to)
    }

    /// An intrinsic that is named after, and returns, the type of its first argument.
    pub fn overloaded(&mut self, name: &str, args: &[Val]) -> Val {
        let ty = args[0].ty;
        self.b.intrinsic(&format!("{name}.{ty}"), &[ty], args)[0]
    }
}

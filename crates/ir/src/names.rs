//! The mnemonics of the text form, which the printer and the parser share.

use crate::{BinaryOp, Cast, Condition, Effects, LoopHint, OverflowOp, UnaryOp};

macro_rules! mnemonics {
    ($($kind:ident { $($variant:ident $name:literal)* })*) => {$(
        impl $kind {
            pub(crate) fn mnemonic(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub(crate) fn from_mnemonic(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    )*};
}

mnemonics! {
    UnaryOp {
        Not "not" LeadingZeros "leading_zeros" TrailingZeros "trailing_zeros"
        CountOnes "count_ones" FNeg "fneg" FAbs "fabs" Sqrt "sqrt" Floor "floor" Ceil "ceil"
        Trunc "trunc" RoundEven "round_even"
    }
    BinaryOp {
        Add "add" Sub "sub" Mul "mul" AddExact "add_exact" SubExact "sub_exact"
        MulExact "mul_exact" FloorDiv "floor_div" FloorMod "floor_mod" UnsignedDiv "udiv"
        UnsignedMod "umod" And "and" Or "or" Xor "xor" ShiftLeft "shl" ShiftRight "shr"
        UnsignedShiftRight "ushr" FAdd "fadd" FSub "fsub" FMul "fmul" FDiv "fdiv"
        CopySign "copysign"
    }
    OverflowOp { Add "add_overflow" Sub "sub_overflow" Mul "mul_overflow" }
    Condition { Eq "eq" Ne "ne" Lt "lt" Le "le" Gt "gt" Ge "ge" Below "below" }
    Cast {
        SignExtend "sign_extend" ZeroExtend "zero_extend" Truncate "truncate"
        SignedToFloat "signed_to_float" UnsignedToFloat "unsigned_to_float"
        FloatToSigned "float_to_signed" FloatResize "float_resize" Bits "bits"
    }
    LoopHint { Independent "independent_loop" Plain "plain_loop" }
    Effects {
        Pure "pure" Reads "reads" Writes "writes" Allocates "allocates" Anything "anything"
    }
}

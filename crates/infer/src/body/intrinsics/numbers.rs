//! Intrinsics that are one machine operation on words or floats.

use stellate_ir::{
    BinaryOp, Cast, Condition, Effects, Extern, Op, Operand, Type, UnaryOp, VECTOR_MATHS_PREFIX,
};
use stellate_program::Name;

use crate::body::scalars::known_integer;
use crate::body::{Body, Flow, Val};
use crate::types::Atom;

#[derive(Clone, Copy)]
enum Rule {
    Words(BinaryOp),
    Word(UnaryOp),
    Floats(BinaryOp),
    Float(UnaryOp),
    WordToFloat(Cast),
    FloatToWord(Cast),
}

const RULES: &[(&str, Rule)] = &[
    ("wrapping_add", Rule::Words(BinaryOp::Add)),
    ("wrapping_sub", Rule::Words(BinaryOp::Sub)),
    ("wrapping_mul", Rule::Words(BinaryOp::Mul)),
    ("shift_left", Rule::Words(BinaryOp::ShiftLeft)),
    ("unsigned_shift_right", Rule::Words(BinaryOp::UnsignedShiftRight)),
    ("unsigned_div", Rule::Words(BinaryOp::UnsignedDiv)),
    ("unsigned_mod", Rule::Words(BinaryOp::UnsignedMod)),
    ("leading_zeros", Rule::Word(UnaryOp::LeadingZeros)),
    ("trailing_zeros", Rule::Word(UnaryOp::TrailingZeros)),
    ("count_ones", Rule::Word(UnaryOp::CountOnes)),
    ("float_divide", Rule::Floats(BinaryOp::FDiv)),
    ("float_copysign", Rule::Floats(BinaryOp::CopySign)),
    ("float_abs", Rule::Float(UnaryOp::FAbs)),
    ("float_sqrt", Rule::Float(UnaryOp::Sqrt)),
    ("float_floor", Rule::Float(UnaryOp::Floor)),
    ("float_ceil", Rule::Float(UnaryOp::Ceil)),
    ("float_trunc", Rule::Float(UnaryOp::Trunc)),
    ("float_round_even", Rule::Float(UnaryOp::RoundEven)),
    ("unsigned_to_float", Rule::WordToFloat(Cast::UnsignedToFloat)),
    ("bits_to_float", Rule::WordToFloat(Cast::Bits)),
    ("float_to_word", Rule::FloatToWord(Cast::FloatToSigned)),
    ("float_to_bits", Rule::FloatToWord(Cast::Bits)),
];

impl Body<'_, '_> {
    pub(super) fn number_intrinsic(&mut self, name: &str, values: &[Val]) -> Option<Flow> {
        self.number_rule(name, values).transpose()
    }

    fn number_rule(&mut self, name: &str, values: &[Val]) -> Flow<Option<Val>> {
        let known: Option<Vec<i64>> =
            values.iter().map(|value| known_integer(self.atom(value)).map(|n| n as i64)).collect();
        match (name, known.as_deref()) {
            ("low_word", Some(&[word])) => return Ok(Some(self.known_int(word))),
            ("unsigned_less", Some(&[a, b])) => {
                return Ok(Some(self.known_bool((a as u64) < b as u64)));
            }
            _ => {}
        }
        let rule = RULES.iter().find(|(known, _)| *known == name).map(|&(_, rule)| rule);
        let (atom, result) = match (rule, name, values) {
            (Some(Rule::Words(op)), _, [a, b]) => {
                let (a, b) = (self.low_word(a)?, self.low_word(b)?);
                (Atom::Int, self.binary(op, a, b))
            }
            (Some(Rule::Word(op)), _, [a]) => {
                (Atom::Int, self.low_word(a).map(|a| self.unary(op, a))?)
            }
            (Some(Rule::Floats(op)), _, [a, b]) => {
                let (a, b) = (self.real(a)?, self.real(b)?);
                (Atom::Float, self.binary(op, a, b))
            }
            (Some(Rule::Float(op)), _, [a]) => {
                (Atom::Float, self.real(a).map(|a| self.unary(op, a))?)
            }
            (Some(Rule::WordToFloat(cast)), _, [a]) => {
                (Atom::Float, self.low_word(a).map(|a| self.cast(cast, a, Type::F64))?)
            }
            (Some(Rule::FloatToWord(cast)), _, [a]) => {
                (Atom::Int, self.real(a).map(|a| self.cast(cast, a, Type::I64))?)
            }
            (_, "unsigned_less", [a, b]) => {
                let (a, b) = (self.low_word(a)?, self.low_word(b)?);
                (Atom::Bool, self.test(Condition::Below, a, b))
            }
            (_, "mul_high", [a, b]) => {
                let wide = Type::Int(128);
                let a = self.low_word(a).map(|a| self.cast(Cast::ZeroExtend, a, wide))?;
                let b = self.low_word(b).map(|b| self.cast(Cast::ZeroExtend, b, wide))?;
                let product = self.binary(BinaryOp::Mul, a, b);
                let high =
                    self.binary(BinaryOp::UnsignedShiftRight, product, Operand::Int(wide, 64));
                (Atom::Int, self.cast(Cast::Truncate, high, Type::I64))
            }
            (_, "vector_maths", [name, operands @ ..]) => {
                (Atom::Float, self.vector_maths(name, operands)?)
            }
            (_, "low_word", [a]) => (Atom::Int, self.low_word(a)?),
            (_, "join_words", [high, low]) => {
                let (high, low) = (self.low_word(high)?, self.low_word(low)?);
                (Atom::Wide, self.join_words(high, low))
            }
            (_, "int_to_float", [a]) if self.atom(a).is_number() => {
                return self.float_of(a).map(Some);
            }
            (_, "int_to_float", [a]) => return self.wrong_kind("an integer", a),
            _ => return Ok(None),
        };
        Ok(Some(self.scalar(atom, result)))
    }

    fn vector_maths(&mut self, name: &Val, operands: &[Val]) -> Flow<Operand> {
        let name = self.known_text(name)?;
        let ty = if name.ends_with('f') { Type::F32 } else { Type::F64 };
        let callee = self.p.tables.externs.intern(
            Name::from(&format!("{VECTOR_MATHS_PREFIX}{name}")).as_str(),
            || Extern {
                symbol: format!("{VECTOR_MATHS_PREFIX}{name}"),
                params: vec![ty; operands.len()],
                result: Some(ty),
                effects: Effects::Pure,
            },
        );
        let operands = operands
            .iter()
            .map(|value| self.real(value).map(|real| self.cast(Cast::FloatResize, real, ty)));
        let call = Op::CallExtern(callee, operands.collect::<Flow<_>>()?);
        let result = self.compute(call, ty);
        Ok(self.cast(Cast::FloatResize, result, Type::F64))
    }

    /// The low 64 bits of an integer that is not on the heap.
    pub(super) fn low_word(&mut self, value: &Val) -> Flow<Operand> {
        match (self.atom(value), known_integer(self.atom(value))) {
            (_, Some(number)) => Ok(Operand::word(number as i64)),
            (Atom::Wide, _) => Ok(self.extended(value, Type::I64)),
            _ => self.word(value),
        }
    }

    /// A number as a float, or the float that a subclass of `float` packs.
    pub(super) fn real(&mut self, value: &Val) -> Flow<Operand> {
        match self.atom(value) {
            atom if atom.is_number() => {
                let real = self.float_of(value)?;
                Ok(self.operand(&real))
            }
            Atom::Struct(class, _) if self.p.inherits(class, "builtins.float") => {
                let inner = self.components(value).remove(0);
                self.real(&inner)
            }
            _ => self.wrong_kind("a float", value),
        }
    }
}

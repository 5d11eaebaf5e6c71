//! Making values and instructions.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;
use stellate_ir::{self as ir, BinaryOp, Cast, Condition, Op, Operand, Target, Terminator, Type};
use stellate_program::{Literal, Name};

use super::{Body, Flow, Stop, Val};
use crate::types::{Atom, Ty};

pub type Parts = SmallVec<[Operand; 2]>;

impl Body<'_, '_> {
    pub(super) fn value(&mut self, ty: Ty, parts: Parts) -> Val {
        self.next_id += 1;
        Val { id: self.next_id, ty, parts }
    }

    /// A value of an atom that needs no storage.
    pub(super) fn constant(&mut self, atom: Atom) -> Val {
        let ty = self.p.types.single(atom);
        self.value(ty, Parts::new())
    }

    pub(super) fn scalar(&mut self, atom: Atom, operand: Operand) -> Val {
        let ty = self.p.types.single(atom);
        self.value(ty, Parts::from_slice(&[operand]))
    }

    pub(super) fn none(&mut self) -> Val {
        self.constant(Atom::None)
    }

    pub(super) fn known_bool(&mut self, value: bool) -> Val {
        self.constant(Atom::Known(Literal::Bool(value)))
    }

    pub(super) fn known_int(&mut self, value: impl TryInto<i128>) -> Val {
        let value = value.try_into().unwrap_or_else(|_| unreachable!("counts fit 128 bits"));
        self.constant(Atom::Known(Literal::Int(value)))
    }

    pub(super) fn known_str(&mut self, text: impl Into<Name>) -> Val {
        self.constant(Atom::Known(Literal::Str(text.into())))
    }

    /// The atom of a value that is not a union.
    pub(super) fn atom(&self, value: &Val) -> Atom {
        self.p.types.only(value.ty).expect("the value has been split")
    }

    pub(super) fn literal(&self, value: &Val) -> Option<Literal> {
        match self.p.types.only(value.ty) {
            Some(Atom::Known(literal)) => Some(literal),
            _ => None,
        }
    }

    /// The one operand of a scalar, made from its type if it is known.
    pub(super) fn operand(&mut self, value: &Val) -> Operand {
        match self.literal(value) {
            None => value.parts[0],
            Some(Literal::Bool(flag)) => Operand::bool(flag),
            Some(Literal::Float(bits)) => Operand::Float(Type::F64, bits),
            Some(Literal::Str(text)) => Operand::Data(self.p.string_data(text)),
            Some(Literal::Int(number)) => match i64::try_from(number) {
                Ok(word) => Operand::word(word),
                Err(_) => self
                    .join_words(Operand::word((number >> 64) as i64), Operand::word(number as i64)),
            },
        }
    }

    pub(super) fn join_words(&mut self, high: Operand, low: Operand) -> Operand {
        let wide = Type::Int(128);
        let high = self.cast(Cast::SignExtend, high, wide);
        let high = self.binary(BinaryOp::ShiftLeft, high, Operand::Int(wide, 64));
        let low = self.cast(Cast::ZeroExtend, low, wide);
        self.binary(BinaryOp::Or, high, low)
    }

    pub(super) fn new_block(&mut self) -> ir::Block {
        self.out.function.blocks.push(ir::BlockData::default())
    }

    pub(super) fn add_params(&mut self, block: ir::Block, ty: Ty) -> Val {
        let mut parts = Parts::new();
        for &part in &self.p.layout(ty).parts {
            let param = self.out.function.values.push(part);
            self.out.function.blocks[block].params.push(param);
            parts.push(Operand::Value(param));
        }
        self.value(ty, parts)
    }

    pub(super) fn terminate(&mut self, terminator: Terminator) {
        self.out.function.blocks[self.block].terminator = terminator;
    }

    /// Ends the block in a branch, and returns where each outcome goes on.
    pub(super) fn fork(&mut self, test: Operand) -> (ir::Block, ir::Block) {
        let (then, otherwise) = (self.new_block(), self.new_block());
        self.terminate(Terminator::Branch {
            test,
            then: Target::plain(then),
            otherwise: Target::plain(otherwise),
        });
        (then, otherwise)
    }

    /// Ends a path that is never taken. A block is unreachable until it gets a terminator.
    pub(super) fn unreachable<T>(&mut self) -> Flow<T> {
        Err(Stop)
    }

    pub(super) fn emit(&mut self, op: Op, results: &[Type]) -> Parts {
        if self.out.spans.last() != Some(&self.span) {
            self.out.spans.push(self.span);
        }
        let loc = Some(ir::Loc::new(self.out.spans.len() - 1));
        let function = &mut self.out.function;
        let results: SmallVec<_> = results.iter().map(|&ty| function.values.push(ty)).collect();
        let parts = results.iter().map(|&value| Operand::Value(value)).collect();
        function.blocks[self.block].insts.push(ir::Inst { results, op, loc });
        parts
    }

    /// Emits an instruction that may fail, with an edge to the handler if there is one.
    pub(super) fn emit_fallible(&mut self, op: Op, results: &[Type]) -> Parts {
        let Some(handler) = self.handler else { return self.emit(op, results) };
        let (own, ok, failed) = (self.new_block(), self.new_block(), self.new_block());
        self.terminate(Terminator::Jump(Target::plain(own)));
        self.block = own;
        let parts = self.emit(op, results);
        self.terminate(Terminator::Catch { ok: Target::plain(ok), failed: Target::plain(failed) });
        self.block = failed;
        self.jump(handler);
        self.block = ok;
        parts
    }

    pub(super) fn compute(&mut self, op: Op, result: Type) -> Operand {
        self.emit(op, &[result])[0]
    }

    pub(super) fn type_of(&self, operand: Operand) -> Type {
        self.out.function.type_of(operand)
    }

    pub(super) fn unary(&mut self, op: ir::UnaryOp, operand: Operand) -> Operand {
        self.compute(Op::Unary(op, operand), self.type_of(operand))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.compute(Op::Binary(op, left, right), self.type_of(left))
    }

    pub(super) fn test(&mut self, condition: Condition, left: Operand, right: Operand) -> Operand {
        self.compute(Op::Compare(condition, left, right), Type::Bool)
    }

    pub(super) fn select(&mut self, test: Operand, then: Operand, otherwise: Operand) -> Operand {
        self.compute(Op::Select(test, then, otherwise), self.type_of(then))
    }

    pub(super) fn cast(&mut self, cast: Cast, operand: Operand, to: Type) -> Operand {
        match (cast, operand) {
            _ if self.type_of(operand) == to => operand,
            (_, Operand::Undefined(_)) => Operand::Undefined(to),
            (Cast::SignExtend, Operand::Int(_, value)) => Operand::Int(to, value),
            (Cast::ZeroExtend, Operand::Int(_, value)) if value >= 0 => Operand::Int(to, value),
            (Cast::SignedToFloat, Operand::Int(_, value)) if to == Type::F64 => {
                Operand::Float(to, (value as f64).to_bits())
            }
            _ => self.compute(Op::Cast(cast, operand), to),
        }
    }
}

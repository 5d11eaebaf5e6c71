//! Access to the operands and the targets of any instruction.

use cranelift_entity::PrimaryMap;

use crate::{Address, Block, BlockData, Function, Op, Operand, Target, Terminator, Type, Value};

/// The body of both visitors: `$op` is a shared or a mutable reference.
macro_rules! visit_operands {
    ($op:expr, $visit:ident) => {
        match $op {
            Op::Unary(_, a)
            | Op::Cast(_, a)
            | Op::Tag(a)
            | Op::NewBuffer { bytes: a, .. }
            | Op::WriteSlot(_, a)
            | Op::Assume(a)
            | Op::LoopHint(_, a)
            | Op::Throw { object: a, .. }
            | Op::Rethrow(a)
            | Op::KeepAlive(a) => $visit(a),
            Op::Binary(_, a, b)
            | Op::Overflowing(_, a, b)
            | Op::Compare(_, a, b)
            | Op::Offset(a, b)
            | Op::Load(Address { base: a, index: b, .. }) => {
                $visit(a);
                $visit(b);
            }
            Op::Select(a, b, c)
            | Op::Fused(a, b, c)
            | Op::Store(Address { base: a, index: b, .. }, c)
            | Op::Move { to: a, from: b, bytes: c } => {
                $visit(a);
                $visit(b);
                $visit(c);
            }
            Op::Call(_, rest) | Op::CallExtern(_, rest) => rest.into_iter().for_each($visit),
            Op::CallPointer(first, rest) | Op::Check { holds: first, numbers: rest, .. } => {
                $visit(first);
                rest.into_iter().for_each($visit);
            }
            Op::Statics
            | Op::New(_)
            | Op::StackBuffer { .. }
            | Op::ReadSlot(_)
            | Op::Caught
            | Op::Cold
            | Op::Poll
            | Op::CheckStack => {}
        }
    };
}

impl Op {
    pub fn for_each_operand(&self, mut visit: impl FnMut(Operand)) {
        let mut visit = |operand: &Operand| visit(*operand);
        visit_operands!(self, visit)
    }

    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        visit_operands!(self, visit)
    }

    pub fn for_each_value(&self, mut visit: impl FnMut(Value)) {
        self.for_each_operand(|operand| {
            if let Operand::Value(value) = operand {
                visit(value);
            }
        });
    }

    /// Whether its results depend on its operands alone, and it has no effect.
    pub fn is_arithmetic(&self) -> bool {
        matches!(
            self,
            Op::Unary(..)
                | Op::Binary(..)
                | Op::Overflowing(..)
                | Op::Compare(..)
                | Op::Cast(..)
                | Op::Select(..)
                | Op::Fused(..)
                | Op::Offset(..)
                | Op::Statics
        )
    }

    pub fn always_fails(&self) -> bool {
        matches!(
            self,
            Op::Throw { .. } | Op::Rethrow(_) | Op::Check { holds: Operand::Int(_, 0), .. }
        )
    }
}

impl Operand {
    pub fn as_value(self) -> Option<Value> {
        match self {
            Operand::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_int(self) -> Option<i64> {
        match self {
            Operand::Int(_, number) => Some(number),
            _ => None,
        }
    }

    pub fn type_in(self, values: &PrimaryMap<Value, Type>) -> Type {
        match self {
            Operand::Value(value) => values[value],
            Operand::Int(ty, _) | Operand::Float(ty, _) | Operand::Undefined(ty) => ty,
            Operand::Null | Operand::Data(_) => Type::Ptr,
        }
    }

    /// The constant whose bits are all clear.
    pub fn zero(ty: Type) -> Self {
        match ty {
            Type::Bool | Type::Int(_) => Operand::Int(ty, 0),
            Type::F32 | Type::F64 => Operand::Float(ty, 0),
            Type::Ptr => Operand::Null,
        }
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Operand::Value(value)
    }
}

impl Address {
    /// Whether it is a field of a record or of the statics, and not an element of a buffer. A
    /// region holds only one kind. `Move`, and externs short of `Anything`, touch only elements.
    pub fn is_field(&self) -> bool {
        self.scale == 0
    }

    /// The distance from the base in bytes, if it is constant.
    pub fn constant_offset(&self) -> Option<i64> {
        let index = if self.scale == 0 { 0 } else { self.index.as_int()? };
        index.checked_mul(self.scale.into())?.checked_add(self.offset.into())
    }
}

impl Terminator {
    pub fn target(&self, index: usize) -> Option<&Target> {
        match (self, index) {
            (Self::Jump(to) | Self::Branch { then: to, .. } | Self::Catch { ok: to, .. }, 0)
            | (Self::Branch { otherwise: to, .. } | Self::Catch { failed: to, .. }, 1) => Some(to),
            _ => None,
        }
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        (0..2).map_while(|index| self.target(index))
    }

    pub fn targets_mut(&mut self) -> impl Iterator<Item = &mut Target> {
        let (first, second) = match self {
            Self::Jump(target) => (Some(target), None),
            Self::Branch { then, otherwise, .. } => (Some(then), Some(otherwise)),
            Self::Catch { ok, failed } => (Some(ok), Some(failed)),
            Self::Return(_) | Self::Unreachable => (None, None),
        };
        first.into_iter().chain(second)
    }

    /// The operands that are not arguments of a target.
    pub fn inputs(&self) -> &[Operand] {
        match self {
            Self::Branch { test, .. } => std::slice::from_ref(test),
            Self::Return(values) => values,
            _ => &[],
        }
    }

    pub fn for_each_operand(&self, mut visit: impl FnMut(Operand)) {
        self.inputs().iter().for_each(|&operand| visit(operand));
        for target in self.targets() {
            target.args.iter().for_each(|&operand| visit(operand));
        }
    }

    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        match self {
            Self::Branch { test, .. } => visit(test),
            Self::Return(values) => values.iter_mut().for_each(&mut visit),
            _ => {}
        }
        for target in self.targets_mut() {
            target.args.iter_mut().for_each(&mut visit);
        }
    }
}

impl BlockData {
    pub fn for_each_operand(&self, mut visit: impl FnMut(Operand)) {
        for inst in &self.insts {
            inst.op.for_each_operand(&mut visit);
        }
        self.terminator.for_each_operand(visit);
    }

    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        for inst in &mut self.insts {
            inst.op.for_each_operand_mut(&mut visit);
        }
        self.terminator.for_each_operand_mut(visit);
    }

    /// The parameters, then the results of the instructions.
    pub fn definitions(&self) -> impl Iterator<Item = Value> {
        self.params.iter().chain(self.insts.iter().flat_map(|inst| &inst.results)).copied()
    }

    pub fn is_cold(&self) -> bool {
        self.insts.iter().any(|inst| inst.op == Op::Cold)
    }

    pub fn catches(&self) -> bool {
        matches!(self.terminator, Terminator::Catch { .. })
    }
}

impl Function {
    pub fn entry(&self) -> Block {
        Block::from_u32(0)
    }

    pub fn params(&self) -> &[Value] {
        &self.blocks[self.entry()].params
    }

    /// The operations of all blocks, whether or not they can be reached.
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.blocks.values().flat_map(|block| &block.insts).map(|inst| &inst.op)
    }
}

//! What operations and whole functions may do.

use std::ops::BitOrAssign;

use cranelift_entity::{EntityRef, SecondaryMap};
use stellate_ir::{Address, Effects, FuncId, Function, Module, Op, Operand, Type};

use crate::edit::definitions;

/// A set of regions that may be too large: regions share a fixed number of buckets, with fields in
/// the lower half and elements in the upper.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Regions([u64; WORDS]);

const WORDS: usize = 8;
const BUCKETS: usize = WORDS * 64;

impl Regions {
    pub const ALL: Self = Self([!0; WORDS]);
    const ELEMENTS: Self = Self([0, 0, 0, 0, !0, !0, !0, !0]);

    fn bucket(address: &Address) -> usize {
        address.region.index() % (BUCKETS / 2) + if address.is_field() { 0 } else { BUCKETS / 2 }
    }

    fn of(address: &Address) -> Self {
        let (mut set, bucket) = (Self::default(), Self::bucket(address));
        set.0[bucket / 64] = 1 << (bucket % 64);
        set
    }

    pub fn contains(&self, address: &Address) -> bool {
        let bucket = Self::bucket(address);
        self.0[bucket / 64] >> (bucket % 64) & 1 != 0
    }
}

impl BitOrAssign for Regions {
    fn bitor_assign(&mut self, other: Self) {
        for at in 0..WORDS {
            self.0[at] |= other.0[at];
        }
    }
}

/// What a call may do, as its caller sees it.
#[derive(Clone, PartialEq)]
pub struct Summary {
    pub may_fail: bool,
    pub may_collect: bool,
    /// In memory that existed before the call.
    pub writes: Regions,
    /// Its results depend on its arguments alone, and it does nothing else but fail.
    pub is_pure: bool,
}

impl Summary {
    const NOTHING: Self =
        Self { may_fail: false, may_collect: false, writes: Regions([0; WORDS]), is_pure: true };
}

impl Default for Summary {
    fn default() -> Self {
        Self { may_fail: true, may_collect: true, writes: Regions::ALL, is_pure: false }
    }
}

pub type Summaries = SecondaryMap<FuncId, Summary>;

/// What a pass over one function knows of the rest of the module.
pub struct Program<'a> {
    pub module: &'a Module,
    pub summaries: &'a Summaries,
}

impl Program<'_> {
    pub fn may_fail(&self, op: &Op) -> bool {
        op.may_fail(&self.module.externs, |callee| self.summaries[callee].may_fail)
    }

    /// Apart from the record of an exception, which any failure allocates.
    pub fn may_collect(&self, op: &Op) -> bool {
        match op {
            Op::Call(callee, _) => self.summaries[*callee].may_collect,
            Op::CallExtern(id, _) => self.module.externs[*id].effects >= Effects::Allocates,
            Op::New(_) | Op::NewBuffer { .. } => true,
            _ => false,
        }
    }

    /// Whether a second run with the same operands may take the results of the first.
    pub fn is_repeatable(&self, op: &Op) -> bool {
        match op {
            Op::Tag(_) => true,
            Op::Call(callee, _) => self.summaries[*callee].is_pure,
            Op::CallExtern(id, _) => {
                let callee = &self.module.externs[*id];
                callee.effects == Effects::Pure && !callee.params.contains(&Type::Ptr)
            }
            _ => op.is_arithmetic(),
        }
    }

    /// Whether it must run even if its results are not used.
    pub fn has_effect(&self, op: &Op) -> bool {
        match op {
            Op::Load(_) | Op::New(_) | Op::StackBuffer { .. } | Op::ReadSlot(_) => false,
            Op::NewBuffer { bytes, .. } => !is_modest(*bytes),
            Op::CallExtern(id, _) => self.module.externs[*id].effects > Effects::Reads,
            _ => !self.is_repeatable(op) || self.may_fail(op),
        }
    }

    pub fn writes(&self, op: &Op) -> Option<Regions> {
        match op {
            Op::Store(address, _) => Some(Regions::of(address)),
            // Failing changes the record of the exception, which a handler may read.
            Op::Move { .. } | Op::Caught => Some(Regions::ELEMENTS),
            Op::Call(callee, _) => Some(self.summaries[*callee].writes),
            Op::CallExtern(id, _) => match &self.module.externs[*id] {
                callee if callee.effects == Effects::Anything => Some(Regions::ALL),
                callee
                    if callee.effects >= Effects::Writes && callee.params.contains(&Type::Ptr) =>
                {
                    Some(Regions::ELEMENTS)
                }
                _ => None,
            },
            Op::CallPointer(..) => Some(Regions::ALL),
            _ => None,
        }
    }

    fn add_to_summary(&self, function: &Function, summary: &mut Summary) {
        let definitions = definitions(function);
        let is_new = |pointer: Operand| {
            let definition = pointer.as_value().and_then(|value| definitions[value]);
            definition.is_some_and(|inst| is_allocation(&inst.op))
        };
        for data in function.blocks.values() {
            for op in data.insts.iter().map(|inst| &inst.op) {
                summary.may_fail |= !data.catches() && self.may_fail(op);
                summary.may_collect |= self.may_collect(op) || data.catches();
                summary.is_pure &= self.is_repeatable(op)
                    || matches!(
                        op,
                        Op::Check { .. } | Op::Assume(_) | Op::Cold | Op::Poll | Op::CheckStack
                    );
                match op {
                    Op::Store(Address { base: to, .. }, _) | Op::Move { to, .. } if is_new(*to) => {
                    }
                    _ => summary.writes |= self.writes(op).unwrap_or_default(),
                }
            }
        }
    }
}

/// Sums up functions that may call each other.
pub fn summarize(
    module: &Module,
    summaries: &mut Summaries,
    component: &[FuncId],
    recursive: bool,
) {
    let mut summary = Summary { may_fail: recursive, ..Summary::NOTHING };
    component.iter().for_each(|&id| summaries[id] = summary.clone());
    for &id in component {
        Program { module, summaries }.add_to_summary(&module.functions[id], &mut summary);
    }
    component.iter().for_each(|&id| summaries[id] = summary.clone());
}

pub fn is_allocation(op: &Op) -> bool {
    matches!(op, Op::New(_) | Op::NewBuffer { .. } | Op::StackBuffer { .. })
}

/// A buffer of this size may be dropped or put on the stack.
pub fn is_modest(bytes: Operand) -> bool {
    matches!(bytes.as_int(), Some(0..=512))
}

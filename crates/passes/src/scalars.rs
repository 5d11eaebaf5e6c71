//! Dissolves allocations that do not escape.
//!
//! Pointers that flow together form a *web*. If a web's pointers all come from allocations of one
//! shape, are only used to reach memory, and are all dead whenever it allocates again, then at most
//! one of its objects matters at a time. Its fields become slots; or, if it is a short buffer with
//! computed indices, it moves to the stack.

use std::collections::BTreeMap;

use cranelift_entity::EntityRef;
use stellate_ir::{
    Address, Cast, Cfg, Function, Inst, Module, Op, Operand, RecordId, Slot, Terminator, Type,
    Value,
};

use crate::edit::{Replacements, define, effect};
use crate::effects::is_modest;
use crate::liveness::Liveness;
use crate::ssa;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Record(RecordId),
    Buffer(u32),
}

#[derive(Clone, Default)]
struct Web {
    shape: Option<Shape>,
    allocations: usize,
    escapes: bool,
    /// Some access is not to a whole field at a constant offset.
    needs_memory: bool,
    fields: BTreeMap<i64, Type>,
}

impl Web {
    fn dissolves(&self) -> bool {
        self.shape.is_some() && !self.escapes && !self.needs_memory
    }

    fn fits_the_stack(&self) -> bool {
        matches!(self.shape, Some(Shape::Buffer(_))) && !self.escapes && self.allocations == 1
    }

    fn access(&mut self, address: &Address, ty: Type) {
        let Some(offset) = address.constant_offset().filter(|at| (0..1 << 20).contains(at)) else {
            self.needs_memory = true;
            return;
        };
        let held = *self.fields.entry(offset).or_insert(ty);
        let before = self.fields.range(..offset).next_back();
        self.needs_memory |= !converts(held, ty)
            || before.is_some_and(|(at, other)| at + i64::from(other.bytes()) > offset)
            || self.fields.range(offset..offset + i64::from(ty.bytes())).count() > 1;
    }
}

/// The members of a union may share a place.
fn converts(a: Type, b: Type) -> bool {
    a == b || (a == Type::I64 || b == Type::I64) && a.bytes() == b.bytes()
}

struct Webs {
    /// For each value, the index of its web.
    index: Vec<usize>,
    all: Vec<Web>,
}

/// Returns whether any fields became slots. Buffers move to the stack only if `use_stack`.
pub fn dissolve_allocations(function: &mut Function, module: &Module, use_stack: bool) -> bool {
    if !function.ops().any(|op| shape(op).is_some()) {
        return false;
    }
    let mut webs = Webs::new(function);
    webs.classify_uses(function);
    webs.find_overlapping_lives(function);
    if use_stack {
        move_to_stack(function, &webs);
    }
    let changed = webs.all.iter().any(Web::dissolves);
    if changed {
        replace_fields(function, &webs, module);
    }
    changed
}

fn shape(op: &Op) -> Option<Shape> {
    match *op {
        Op::New(record) => Some(Shape::Record(record)),
        Op::NewBuffer { bytes, .. } if is_modest(bytes) => {
            Some(Shape::Buffer(bytes.as_int()? as u32))
        }
        _ => None,
    }
}

impl Webs {
    fn new(function: &Function) -> Self {
        fn root(parents: &mut [usize], mut at: usize) -> usize {
            while parents[at] != at {
                parents[at] = parents[parents[at]];
                at = parents[at];
            }
            at
        }
        let mut parents: Vec<_> = (0..function.values.len()).collect();
        let mut unite = |value: Value, source: Operand| {
            if let Some(source) = source.as_value().filter(|_| function.values[value] == Type::Ptr)
            {
                let joined = root(&mut parents, value.index());
                parents[joined] = root(&mut parents, source.index());
            }
        };
        for data in function.blocks.values() {
            for inst in &data.insts {
                if let Op::Offset(pointer, _) = inst.op {
                    unite(inst.results[0], pointer);
                }
            }
            for target in data.terminator.targets() {
                let params = &function.blocks[target.block].params;
                params.iter().zip(&target.args).for_each(|(&param, &arg)| unite(param, arg));
            }
        }
        let index = (0..parents.len()).map(|value| root(&mut parents, value)).collect();
        Self { index, all: vec![Web::default(); parents.len()] }
    }

    fn of(&self, value: Value) -> &Web {
        &self.all[self.index[value.index()]]
    }

    fn update(&mut self, pointer: impl Into<Operand>, change: impl FnOnce(&mut Web)) {
        if let Operand::Value(value) = pointer.into() {
            change(&mut self.all[self.index[value.index()]]);
        }
    }

    fn escape(&mut self, pointer: impl Into<Operand>) {
        self.update(pointer, |web| web.escapes = true);
    }

    fn classify_uses(&mut self, function: &Function) {
        function.params().iter().for_each(|&param| self.escape(param));
        for data in function.blocks.values() {
            data.insts.iter().for_each(|inst| self.classify(function, inst));
            if let Terminator::Return(values) = &data.terminator {
                values.iter().for_each(|&value| self.escape(value));
            }
            for target in data.terminator.targets() {
                let pairs = function.blocks[target.block].params.iter().zip(&target.args);
                pairs
                    .filter(|it| matches!(it.1, Operand::Data(_)))
                    .for_each(|it| self.escape(*it.0));
            }
        }
    }

    fn classify(&mut self, function: &Function, inst: &Inst) {
        if let Some(shape) = shape(&inst.op) {
            return self.update(inst.results[0], |web| {
                web.allocations += 1;
                web.escapes |= *web.shape.get_or_insert(shape) != shape;
            });
        }
        match &inst.op {
            Op::Load(address) => {
                self.update(address.base, |web| {
                    web.access(address, function.values[inst.results[0]])
                });
                self.escape(inst.results[0]);
            }
            Op::Store(address, value) => {
                self.update(address.base, |web| web.access(address, function.type_of(*value)));
                self.escape(*value);
            }
            Op::Offset(pointer @ Operand::Value(_), _) => {
                self.update(*pointer, |web| web.needs_memory = true);
            }
            Op::Move { to, from, .. } => {
                self.update(*to, |web| web.needs_memory = true);
                self.update(*from, |web| web.needs_memory = true);
            }
            Op::Tag(_) => {}
            other => {
                other.for_each_operand(|operand| self.escape(operand));
                inst.results.iter().for_each(|&result| self.escape(result));
            }
        }
    }

    fn find_overlapping_lives(&mut self, function: &Function) {
        let is_candidate = |value| self.of(value).shape.is_some() && !self.of(value).escapes;
        let cfg = Cfg::new(function);
        let liveness = Liveness::new(function, &cfg, is_candidate);
        let mut overlapping = Vec::new();
        for &block in &cfg.order {
            liveness.for_each_inst(function, block, |_, inst, live| {
                if shape(&inst.op).is_some() {
                    let web = self.index[inst.results[0].index()];
                    overlapping.extend(live.iter().find(|other| self.index[other.index()] == web));
                }
            });
        }
        overlapping.into_iter().for_each(|value: Value| self.escape(value));
    }
}

fn move_to_stack(function: &mut Function, webs: &Webs) {
    for inst in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
        if let Some(Shape::Buffer(bytes)) = shape(&inst.op)
            && webs.of(inst.results[0]).needs_memory
            && webs.of(inst.results[0]).fits_the_stack()
        {
            inst.op = Op::StackBuffer { bytes };
        }
    }
}

fn replace_fields(function: &mut Function, webs: &Webs, module: &Module) {
    let Function { blocks, values, slots, .. } = function;
    let mut fields: BTreeMap<(usize, i64), Slot> = BTreeMap::new();
    for (index, web) in webs.all.iter().enumerate().filter(|(_, web)| web.dissolves()) {
        fields.extend(web.fields.iter().map(|(&offset, &ty)| ((index, offset), slots.push(ty))));
    }
    let dissolved = |pointer: Operand| pointer.as_value().filter(|&it| webs.of(it).dissolves());
    let slot_at = |address: &Address| {
        let web = webs.index[dissolved(address.base)?.index()];
        Some(fields[&(web, address.constant_offset()?)])
    };

    let mut replacements = Replacements::default();
    for data in blocks.values_mut() {
        for inst in std::mem::take(&mut data.insts) {
            match inst.op {
                Op::New(_) | Op::NewBuffer { .. } if webs.of(inst.results[0]).dissolves() => {
                    let web = webs.index[inst.results[0].index()];
                    let clear =
                        |(_, &slot)| effect(Op::WriteSlot(slot, Operand::zero(slots[slot])));
                    data.insts.extend(fields.range((web, 0)..(web + 1, 0)).map(clear));
                    replacements.insert(inst.results[0], Operand::Undefined(Type::Ptr));
                }
                Op::Load(address) if let Some(slot) = slot_at(&address) => {
                    let result = inst.results[0];
                    let held = if slots[slot] == values[result] {
                        result
                    } else {
                        values.push(slots[slot])
                    };
                    data.insts.push(define(held, Op::ReadSlot(slot)));
                    if held != result {
                        data.insts.push(define(result, Op::Cast(Cast::Bits, held.into())));
                    }
                }
                Op::Store(address, mut value) if let Some(slot) = slot_at(&address) => {
                    if value.type_in(values) != slots[slot] {
                        let converted = values.push(slots[slot]);
                        data.insts.push(define(converted, Op::Cast(Cast::Bits, value)));
                        value = converted.into();
                    }
                    data.insts.push(effect(Op::WriteSlot(slot, value)));
                }
                Op::Tag(object)
                    if let Some(Shape::Record(id)) =
                        dissolved(object).and_then(|it| webs.of(it).shape) =>
                {
                    replacements.insert(inst.results[0], tag_of(module, id));
                }
                _ => data.insts.push(inst),
            }
        }
    }
    replacements.apply(function);
    ssa::rebuild(function);
}

pub fn tag_of(module: &Module, record: RecordId) -> Operand {
    Operand::Int(Type::I32, module.records[record].tag.cast_signed().into())
}

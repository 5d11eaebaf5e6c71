//! Finds which of the interpreter's arrays a program may write to.
//!
//! Types do not say, since all like arrays share one. So each pointer that is written through, or
//! handed to code that might do so, is traced back through the IR to the variables, attributes and
//! containers that it can have come from. The order of instructions and the callers of a function
//! are ignored, which can only make an array count as written.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};
use stellate_infer::RawRegion;
use stellate_infer::boundary::{Boundary, BufferId, Repr};
use stellate_ir::{
    Address, Effects, Extern, FuncId, Function, Inst, Module, Op, Operand, RecordId, Region, Slot,
    Terminator, Type, Value,
};

use crate::plan::{Plan, Shape};

/// The offsets at which the pointer to an array that may be written can lie.
#[derive(Default)]
pub struct WrittenArrays {
    pub in_statics: Vec<u32>,
    pub in_records: SecondaryMap<RecordId, Vec<u32>>,
    pub in_buffers: SecondaryMap<BufferId, Vec<u32>>,
}

impl WrittenArrays {
    pub fn find(module: &Module, boundary: &Boundary, plan: &Plan) -> Self {
        let is_array = |record: RecordId| matches!(plan.records[record].shape, Shape::Array { .. });
        let mut found = Self::default();
        if !boundary.records.keys().any(is_array) {
            return found;
        }
        let written = Flows::of(module, boundary, &is_array).written();
        let offsets = |region: Region, repr: &Repr| match written.contains(&Node::Memory(region)) {
            true => pointers(repr, &is_array),
            false => Vec::new(),
        };
        let arguments = boundary.argument_regions.iter().copied().zip(&boundary.arguments);
        let variables = boundary.variables.iter().map(|it| (it.region, &it.repr));
        found.in_statics =
            arguments.chain(variables).flat_map(|(region, repr)| offsets(region, repr)).collect();
        for (id, record) in &boundary.records {
            found.in_records[id] =
                record.fields.iter().flat_map(|it| offsets(it.region, &it.repr)).collect();
        }
        for (id, buffer) in &boundary.buffers {
            found.in_buffers[id] = offsets(buffer.region, &buffer.element);
        }
        found
    }
}

/// Where a value may hold pointers to objects of the wanted records.
fn pointers(repr: &Repr, wanted: &dyn Fn(RecordId) -> bool) -> Vec<u32> {
    let within = |part| pointers(part, wanted);
    match repr {
        Repr::Object { at, records, .. } if records.iter().copied().any(wanted) => vec![*at],
        Repr::Struct { items, .. } => items.iter().flat_map(within).collect(),
        Repr::Tagged { members, .. } => members.iter().flat_map(|(_, it)| within(it)).collect(),
        Repr::Method { function, receiver } => [within(function), within(receiver)].concat(),
        _ => Vec::new(),
    }
}

/// Something that can hold an array's header or the address of its elements.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Value(FuncId, Value),
    Local(FuncId, Slot),
    Result(FuncId, usize),
    Memory(Region),
    /// Whatever flows here is written to.
    Written,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Role {
    /// Elements, or other memory that has no type.
    #[default]
    Raw,
    /// A field of an array's header. It is traced with its header, since all arrays share a region.
    Header,
    Cell,
}

struct Flows<'a> {
    module: &'a Module,
    roles: SecondaryMap<Region, Role>,
    /// The offsets in a request to the host whose arrays it may write to. `None` stands for all.
    host_outputs: Option<Vec<u32>>,
    sources: FxHashMap<Node, Vec<Node>>,
}

impl<'a> Flows<'a> {
    fn of(module: &'a Module, boundary: &Boundary, is_array: &dyn Fn(RecordId) -> bool) -> Self {
        let mut roles = SecondaryMap::new();
        // Objects that never leave compiled code have cells too, so all but the raw regions are.
        for region in module.regions.keys().skip(RawRegion::NAMES.len()) {
            roles[region] = Role::Cell;
        }
        for (_, record) in boundary.records.iter().filter(|&(id, _)| is_array(id)) {
            record.fields.iter().for_each(|field| roles[field.region] = Role::Header);
        }
        let host_outputs = host_outputs(boundary);
        let mut flows = Self { module, roles, host_outputs, sources: FxHashMap::default() };
        module.functions.iter().for_each(|(id, function)| flows.add_function(id, function));
        flows
    }

    fn written(mut self) -> FxHashSet<Node> {
        let (mut reached, mut pending) = (FxHashSet::default(), vec![Node::Written]);
        while let Some(node) = pending.pop() {
            reached.insert(node);
            pending.extend(self.sources.remove(&node).unwrap_or_default());
        }
        reached
    }

    fn link(&mut self, to: Node, from: Node) {
        self.sources.entry(to).or_default().push(from);
    }

    fn flow(&mut self, to: Node, function: FuncId, from: Operand) {
        if let Operand::Value(value) = from {
            self.link(to, Node::Value(function, value));
        }
    }

    fn add_function(&mut self, id: FuncId, function: &Function) {
        let instructions = || function.blocks.values().flat_map(|block| &block.insts);
        let new = instructions().filter(|inst| matches!(inst.op, Op::New(_)));
        let new: FxHashSet<Value> = new.map(|inst| inst.results[0]).collect();
        for inst in instructions() {
            self.add_result(id, inst);
            self.add_effect(id, &inst.op, &new);
        }
        for block in function.blocks.values() {
            for target in block.terminator.targets() {
                for (&to, &from) in function.blocks[target.block].params.iter().zip(&target.args) {
                    self.flow(Node::Value(id, to), id, from);
                }
            }
            if let Terminator::Return(results) = &block.terminator {
                for (position, &result) in results.iter().enumerate() {
                    self.flow(Node::Result(id, position), id, result);
                }
            }
        }
    }

    /// Integers are traced like pointers, since unions and C code may carry one as the other.
    fn add_result(&mut self, id: FuncId, inst: &Inst) {
        for (position, &result) in inst.results.iter().enumerate() {
            let result = Node::Value(id, result);
            match inst.op {
                Op::Load(at) if self.roles[at.region] == Role::Header => {
                    self.flow(result, id, at.base);
                }
                Op::Load(at) => self.link(result, Node::Memory(at.region)),
                Op::ReadSlot(slot) => self.link(result, Node::Local(id, slot)),
                Op::Call(callee, _) => self.link(result, Node::Result(callee, position)),
                Op::Offset(pointer, _) => self.flow(result, id, pointer),
                Op::Select(_, first, second) => {
                    self.flow(result, id, first);
                    self.flow(result, id, second);
                }
                Op::Compare(..) | Op::Tag(_) | Op::NewBuffer { .. } => {}
                ref op => op.for_each_operand(|operand| self.flow(result, id, operand)),
            }
        }
    }

    fn add_effect(&mut self, id: FuncId, op: &Op, new: &FxHashSet<Value>) {
        let module = self.module;
        match *op {
            Op::Store(at, value) => self.add_store(id, at, value, new),
            Op::Move { to, .. } => self.flow(Node::Written, id, to),
            Op::WriteSlot(slot, value) => self.flow(Node::Local(id, slot), id, value),
            Op::Call(callee, ref arguments) => {
                for (&to, &from) in module.functions[callee].params().iter().zip(arguments) {
                    self.flow(Node::Value(callee, to), id, from);
                }
            }
            Op::CallExtern(callee, ref arguments) => {
                let callee = &module.externs[callee];
                let output = only_output(callee);
                for (position, &argument) in arguments.iter().enumerate() {
                    if callee.effects >= Effects::Writes && output.is_none_or(|it| it == position) {
                        self.escape(id, argument);
                    }
                }
            }
            Op::CallPointer(_, ref arguments) => {
                arguments.iter().for_each(|&argument| self.flow(Node::Written, id, argument));
            }
            Op::Load(_) | Op::Offset(..) | Op::Select(..) | Op::Compare(..) | Op::Cast(..) => {}
            Op::Tag(_) | Op::KeepAlive(_) => {}
            _ => op.for_each_operand(|operand| self.escape(id, operand)),
        }
    }

    fn add_store(&mut self, id: FuncId, at: Address, value: Operand, new: &FxHashSet<Value>) {
        let is_pointer = self.module.functions[id].type_of(value) == Type::Ptr;
        match (self.roles[at.region], at.base) {
            (Role::Cell, _) => self.flow(Node::Memory(at.region), id, value),
            (Role::Header, _) if !is_pointer => {}
            (Role::Header, Operand::Value(header)) if new.contains(&header) => {
                self.flow(Node::Value(id, header), id, value);
            }
            (Role::Header, _) => self.flow(Node::Written, id, value),
            (Role::Raw, _) if at.region.index() == RawRegion::Runtime as usize => {
                if self.host_outputs.as_ref().is_none_or(|it| it.contains(&at.offset)) {
                    self.flow(Node::Written, id, value);
                }
            }
            (Role::Raw, _) => {
                self.flow(Node::Written, id, at.base);
                self.escape(id, value);
            }
        }
    }

    /// Anything may write through a pointer that goes where it cannot be traced.
    fn escape(&mut self, id: FuncId, value: Operand) {
        if self.module.functions[id].type_of(value) == Type::Ptr {
            self.flow(Node::Written, id, value);
        }
    }
}

/// The position of the one array that a function of the runtime writes to, if it takes others.
fn only_output(function: &Extern) -> Option<usize> {
    match (function.symbol.strip_prefix("stellate_array_")?, function.params.len()) {
        ("copy", 5) => Some(0),
        ("reduce", 8) => Some(3),
        ("map_unary", 6) | ("map_matrices", 5) => Some(4),
        ("map_binary", 8) | ("dot", 7) => Some(6),
        _ => None,
    }
}

/// A call that only reads its arguments may still fill the arrays in the first one. One that
/// returns objects may return views of any.
fn host_outputs(boundary: &Boundary) -> Option<Vec<u32>> {
    let mut offsets = Vec::new();
    for call in &boundary.host_calls {
        let Repr::Struct { items: request, .. } = &call.request else { return None };
        let Some(Repr::Struct { items: arguments, .. }) = request.get(1) else { return None };
        if !pointers(&call.result, &|_| true).is_empty() {
            return None;
        }
        offsets.extend(arguments.iter().take(1).flat_map(|first| pointers(first, &|_| true)));
    }
    Some(offsets)
}

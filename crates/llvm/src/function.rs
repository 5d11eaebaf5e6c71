//! One function: its signature, its blocks, and the dispatch on each instruction.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashSet;
use stellate_ir::{
    BinaryOp, Block, Condition, Flow, FuncId, Function, Inst, Op, Operand, Slot, Target,
    Terminator, Type, Value, doomed_blocks,
};
use stellate_runtime::abi::Shared;

use crate::builder::{Builder, Label, Odds, put};
use crate::failure::Exits;
use crate::loops::LoopFacts;
use crate::module::{AliasClass, ModuleWriter};
use crate::syntax::{Results, Val};

pub struct FunctionWriter<'a, 'm> {
    /// Whether `fastmath` applies to the current instruction.
    pub may_reassociate: bool,
    pub shared: &'a mut ModuleWriter<'m>,
    pub function: &'m Function,
    pub b: Builder,
    pub exits: Exits,
    /// Where a failure in the current block goes, if the block catches it.
    pub handler: Option<&'m Target>,
    /// Of the current block, if it is in a loop whose iterations are independent.
    pub access_group: Option<usize>,
    /// The current block may run often, so its speed matters more than its size.
    pub is_hot: bool,
    pub definitions: SecondaryMap<Value, Option<&'m Op>>,
    /// The operands of every division.
    pub quotients: FxHashSet<(Operand, Operand)>,
    id: FuncId,
    values: SecondaryMap<Value, Option<Val>>,
    labels: SecondaryMap<Block, Option<Label>>,
    slots: SecondaryMap<Slot, Option<Val>>,
}

impl<'a, 'm> FunctionWriter<'a, 'm> {
    pub fn new(shared: &'a mut ModuleWriter<'m>, id: FuncId) -> Self {
        let function = &shared.module.functions[id];
        let (mut definitions, mut quotients) = (SecondaryMap::new(), FxHashSet::default());
        for inst in function.blocks.values().flat_map(|block| &block.insts) {
            inst.results.iter().for_each(|&result| definitions[result] = Some(&inst.op));
            if let Op::Binary(BinaryOp::FloorDiv | BinaryOp::UnsignedDiv, left, right) = inst.op {
                quotients.insert((left, right));
            }
        }
        Self {
            may_reassociate: false,
            shared,
            function,
            b: Builder::new(),
            exits: Exits::default(),
            handler: None,
            access_group: None,
            is_hot: false,
            definitions,
            quotients,
            id,
            values: SecondaryMap::new(),
            labels: SecondaryMap::new(),
            slots: SecondaryMap::new(),
        }
    }

    pub fn write(mut self, out: &mut String) {
        let function = self.function;
        let flow = Flow::new(function);
        let has_cycle = flow.cfg.order.iter().any(|&block| flow.may_repeat(block));
        self.write_signature(out, !has_cycle && !self.shared.is_repeated[self.id]);
        let doomed = doomed_blocks(function, &flow.cfg);
        let loops = LoopFacts::new(function, &flow, self.shared);
        for &block in &flow.cfg.order {
            self.access_group = loops.access_group(block);
            let is_repeated = self.shared.is_repeated[self.id] || flow.may_repeat(block);
            self.is_hot = is_repeated && !doomed[block.index()];
            let data = &function.blocks[block];
            if block != function.entry() {
                let label = self.label(block);
                let params = self.b.enter(label);
                self.bind(&data.params, &params);
            }
            self.handler = match &data.terminator {
                Terminator::Catch { failed, .. } => Some(failed),
                _ => None,
            };
            self.write_insts(&data.insts);
            self.write_terminator(&data.terminator, &doomed);
            if let Some(node) = loops.node(block) {
                self.b.annotate(format_args!("!llvm.loop !{node}"));
            }
        }
        self.write_exits();
        self.b.write_body(out);
        out.push_str("}\n");
        self.shared.declarations.append(&mut self.b.declarations);
    }

    fn write_signature(&mut self, out: &mut String, runs_once: bool) {
        let (linkage, results) = match self.id.index() {
            0 => ("", vec![Type::I32]),
            _ => ("internal fastcc ", self.returned_types(self.id)),
        };
        let (symbol, size) = (self.shared.symbol(self.id), size_of::<Shared>());
        put(out, format_args!("\ndefine {linkage}{} {symbol}", Results(&results)));
        put(out, format_args!("(ptr align 8 dereferenceable({size}) %context"));
        for &param in self.function.params() {
            let register = self.b.register(self.function.values[param]);
            self.values[param] = Some(register);
            put(out, format_args!(", {register}"));
        }
        // Code that runs once is not worth LLVM's time.
        let effort = if runs_once { " optnone" } else { "" };
        // Runaway recursion must use up the stack, and so raise, even in tail position.
        put(out, format_args!("){effort} noinline nounwind \"disable-tail-calls\"=\"true\" {{\n"));
    }

    pub fn returned_types(&self, id: FuncId) -> Vec<Type> {
        let flag = self.shared.fails[id].then_some(Type::Bool);
        self.shared.module.functions[id].results.iter().copied().chain(flag).collect()
    }

    pub fn write_return(&mut self, mut values: Vec<Val>, failed: bool) {
        if self.id.index() == 0 {
            values.push(Val::int(Type::I32, failed.into()));
        } else if self.shared.fails[self.id] {
            values.push(Val::bool(failed));
        }
        self.b.ret(&values);
    }

    pub fn val(&self, operand: Operand) -> Val {
        operand.as_value().and_then(|it| self.values[it]).unwrap_or_else(|| Val::constant(operand))
    }

    pub fn vals(&self, operands: &[Operand]) -> Vec<Val> {
        operands.iter().map(|&operand| self.val(operand)).collect()
    }

    pub fn edge(&mut self, target: &Target) -> (Label, Vec<Val>) {
        (self.label(target.block), self.vals(&target.args))
    }

    fn label(&mut self, block: Block) -> Label {
        *self.labels[block].get_or_insert_with(|| {
            let params = self.function.blocks[block].params.iter();
            self.b.block(&params.map(|&param| self.function.values[param]).collect::<Vec<_>>())
        })
    }

    fn slot(&mut self, slot: Slot) -> Val {
        *self.slots[slot].get_or_insert_with(|| self.b.alloca(self.function.slots[slot].bytes()))
    }

    fn bind(&mut self, values: &[Value], vals: &[Val]) {
        values.iter().zip(vals).for_each(|(&value, &val)| self.values[value] = Some(val));
    }

    fn write_terminator(&mut self, terminator: &Terminator, doomed: &[bool]) {
        match terminator {
            Terminator::Jump(target) => {
                let (label, args) = self.edge(target);
                self.b.jump((label, &args));
            }
            Terminator::Catch { ok, failed } => {
                // The handler keeps an edge even if nothing can fail, since its phis need one.
                let (ok, failed) = (self.edge(ok), self.edge(failed));
                self.b.branch(Val::bool(true), (ok.0, &ok.1), (failed.0, &failed.1), Odds::Unknown);
            }
            Terminator::Branch { test, then, otherwise } => {
                let odds = self.odds([then.block, otherwise.block], doomed);
                let (then, otherwise) = (self.edge(then), self.edge(otherwise));
                self.b.branch(
                    self.val(*test),
                    (then.0, &then.1),
                    (otherwise.0, &otherwise.1),
                    odds,
                );
            }
            Terminator::Return(values) => self.write_return(self.vals(values), false),
            Terminator::Unreachable => self.b.statement(format_args!("unreachable")),
        }
    }

    fn odds(&self, targets: [Block; 2], doomed: &[bool]) -> Odds {
        let cold = targets.map(|block| self.function.blocks[block].is_cold());
        match (targets.map(|block| doomed[block.index()]), cold) {
            ([true, false], _) => Odds::Never,
            ([false, true], _) => Odds::Certain,
            (_, [true, false]) => Odds::Unlikely,
            (_, [false, true]) => Odds::Likely,
            _ => Odds::Unknown,
        }
    }

    fn write_insts(&mut self, insts: &[Inst]) {
        let mut stated = None;
        for (at, inst) in insts.iter().enumerate() {
            if stated == Some(at) {
                continue;
            }
            self.write_inst(inst);
            if loads_a_length(self.function, &insts[at..]) {
                self.b.annotate(format_args!("!range !{{i64 0, i64 {}}}", i64::MIN));
                stated = Some(at + 2);
            }
        }
    }

    fn write_inst(&mut self, inst: &Inst) {
        let types: Vec<_> = inst.results.iter().map(|&it| self.function.values[it]).collect();
        let is_strict = |&result| self.function.strict_from.is_some_and(|first| result >= first);
        self.may_reassociate = self.function.fastmath && !inst.results.iter().any(is_strict);
        let results = match &inst.op {
            Op::Fused(a, b, c) => vec![self.overloaded("fma", &[a, b, c].map(|&it| self.val(it)))],
            Op::Unary(op, a) => vec![self.unary(*op, self.val(*a))],
            Op::Binary(op, a, b) => vec![self.binary(*op, *a, *b)],
            Op::Overflowing(op, a, b) => self.overflowing(*op, self.val(*a), self.val(*b)),
            Op::Compare(condition, a, b) => vec![self.compare(*condition, *a, *b)],
            Op::Cast(cast, a) => vec![self.cast(*cast, self.val(*a), types[0])],
            Op::Select(test, a, b) => {
                vec![self.b.select(self.val(*test), self.val(*a), self.val(*b))]
            }
            Op::Offset(pointer, bytes) => {
                let (pointer, bytes) = (self.val(*pointer), self.val(*bytes));
                self.b.values(&types, format_args!("getelementptr i8, {pointer}, {bytes}"))
            }
            Op::Load(address) => {
                let pointer = self.address(address);
                vec![self.load(types[0], pointer, AliasClass::of(address))]
            }
            Op::Tag(object) => vec![self.load(Type::I32, self.val(*object), AliasClass::Tags)],
            Op::Statics => vec![self.statics(inst.results[0])],
            Op::New(record) => vec![self.new_object(*record)],
            Op::NewBuffer { bytes, has_pointers } => {
                vec![self.new_buffer(self.val(*bytes), *has_pointers, inst.loc)]
            }
            Op::StackBuffer { bytes } => vec![self.stack_buffer(*bytes)],
            Op::ReadSlot(slot) => {
                let pointer = self.slot(*slot);
                vec![self.load(types[0], pointer, AliasClass::Context)]
            }
            Op::Call(callee, args) => self.call(*callee, args, inst.loc),
            Op::CallExtern(callee, args) => self.call_extern(*callee, args, inst.loc),
            Op::CallPointer(callee, args) => self.call_pointer(*callee, args, &types),
            Op::Caught => vec![self.caught()],
            _ => return self.write_effect(inst),
        };
        self.bind(&inst.results, &results);
    }

    fn write_effect(&mut self, inst: &Inst) {
        match &inst.op {
            Op::Store(address, value) => {
                let pointer = self.address(address);
                self.store(self.val(*value), pointer, AliasClass::of(address));
            }
            Op::Move { to, from, bytes } => {
                self.move_bytes(self.val(*to), self.val(*from), self.val(*bytes));
            }
            Op::WriteSlot(slot, value) => {
                let pointer = self.slot(*slot);
                self.store(self.val(*value), pointer, AliasClass::Context);
            }
            Op::Check { holds, failure, numbers } => {
                self.check(self.val(*holds), *failure, numbers, inst.loc);
            }
            Op::Assume(holds) => drop(self.b.intrinsic("assume", &[], &[self.val(*holds)])),
            Op::Throw { class, object } => self.throw(*class, self.val(*object), inst.loc),
            Op::Rethrow(raised) => self.rethrow(self.val(*raised)),
            Op::LoopHint(..) | Op::Cold => {}
            Op::Poll => self.poll(inst.loc),
            Op::CheckStack => self.check_stack(inst.loc),
            Op::KeepAlive(pointer) => {
                let pointer = self.val(*pointer);
                self.b.declarations.insert("declare void @llvm.fake.use(...)".into());
                self.b.statement(format_args!("call void (...) @llvm.fake.use({pointer})"));
            }
            op => unreachable!("`{op}` has results"),
        }
    }
}

/// Whether the instructions load a word and assume that it is not negative. LLVM takes that better
/// as a range on the load, which does not get in the way of other optimisations.
fn loads_a_length(function: &Function, insts: &[Inst]) -> bool {
    let [load @ Inst { op: Op::Load(_), .. }, compare, assume, ..] = insts else { return false };
    function.values[load.results[0]] == Type::I64
        && compare.op == Op::Compare(Condition::Ge, load.results[0].into(), Operand::word(0))
        && assume.op == Op::Assume(compare.results[0].into())
}

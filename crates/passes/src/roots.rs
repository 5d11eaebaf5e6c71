//! Keeps pointers where the collector can see them.
//!
//! The collector honours any pointer into an object, but LLVM may turn `base[index]` into a
//! pointer that lies outside it, and drop the base. So a pointer that leads to an indexed access
//! gets a `KeepAlive` after whatever may collect while it is live. If it comes from outside a
//! loop, one at the end of that loop serves for everything inside.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use stellate_ir::{Address, Block, Flow, Function, Inst, Op, Operand, Type, Value};

use crate::edit::{effect, homes, jump, new_block};
use crate::effects::Program;
use crate::liveness::Liveness;

pub fn keep_pointers_alive(function: &mut Function, program: &Program<'_>) {
    for (block, kept) in places(function, program) {
        let keep = |&value: &Value| effect(Op::KeepAlive(value.into()));
        if function.blocks[block].catches() {
            keep_on_both_edges(function, block, kept.keys().map(keep).collect());
            continue;
        }
        let mut kept: Vec<_> = kept.into_iter().collect();
        kept.sort_by_key(|&(_, position)| std::cmp::Reverse(position));
        for (value, position) in kept {
            function.blocks[block].insts.insert(position, keep(&value));
        }
    }
}

/// In each block, the pointers to keep, and up to which position.
fn places(function: &Function, program: &Program<'_>) -> BTreeMap<Block, BTreeMap<Value, usize>> {
    let (at_risk, homes) = (pointers_at_risk(function), homes(function));
    let Flow { cfg, loops, .. } = Flow::new(function);
    let liveness = Liveness::new(function, &cfg, |value| at_risk[value]);
    let mut places: BTreeMap<Block, BTreeMap<Value, usize>> = BTreeMap::new();
    let mut keep = |block: Block, value: Value, position: usize| {
        let latest = places.entry(block).or_default().entry(value).or_default();
        *latest = position.max(*latest);
    };
    for &block in &cfg.order {
        liveness.for_each_inst(function, block, |position, inst, live| {
            // An exception is allocated too.
            if !function.blocks[block].catches() && !program.may_collect(&inst.op) {
                return;
            }
            for &value in live {
                let is_outside =
                    |&index: &usize| homes[value].is_some_and(|it| !loops.contains(index, it));
                match loops.around(block).take_while(is_outside).last() {
                    Some(index) => loops.all[index].latches.iter().for_each(|&latch| {
                        keep(latch, value, function.blocks[latch].insts.len());
                    }),
                    None => keep(block, value, position + 1),
                }
            }
        });
    }
    places
}

fn keep_on_both_edges(function: &mut Function, block: Block, insts: Vec<Inst>) {
    let mut terminator = function.blocks[block].terminator.clone();
    for target in terminator.targets_mut() {
        target.block = new_block(function, jump(target.block, std::mem::take(&mut target.args)));
        function.blocks[target.block].insts.clone_from(&insts);
    }
    function.blocks[block].terminator = terminator;
}

/// The bases of indexed accesses, and the pointers that those are read or computed from.
fn pointers_at_risk(function: &Function) -> SecondaryMap<Value, bool> {
    let mut sources: SecondaryMap<Value, Vec<Operand>> = SecondaryMap::new();
    let mut on_heap: SecondaryMap<Value, bool> = SecondaryMap::with_default(true);
    let mut pending: Vec<Operand> = Vec::new();
    for data in function.blocks.values() {
        for inst in &data.insts {
            match inst.op {
                Op::Load(address) | Op::Store(address, _)
                    if address.constant_offset().is_none() =>
                {
                    pending.push(address.base);
                }
                Op::Offset(base, _) => pending.push(base),
                Op::Load(Address { base, .. }) => sources[inst.results[0]].push(base),
                Op::Select(_, a, b) => sources[inst.results[0]].extend([a, b]),
                Op::Statics | Op::StackBuffer { .. } => on_heap[inst.results[0]] = false,
                _ => {}
            }
        }
        for target in data.terminator.targets() {
            let params = &function.blocks[target.block].params;
            params.iter().zip(&target.args).for_each(|(&param, &arg)| sources[param].push(arg));
        }
    }
    let mut at_risk: SecondaryMap<Value, bool> = SecondaryMap::new();
    while let Some(operand) = pending.pop() {
        if let Operand::Value(value) = operand
            && function.values[value] == Type::Ptr
            && on_heap[value]
            && !std::mem::replace(&mut at_risk[value], true)
        {
            pending.append(&mut sources[value]);
        }
    }
    at_risk
}

//! Keeps pointers where the collector can see them.
//!
//! The collector honours any pointer into an object, but LLVM may turn `base[index]` into a
//! pointer that lies outside it, and drop the base. So a pointer that leads to an indexed access
//! gets a `KeepAlive` after whatever may collect while it is live.

use cranelift_entity::SecondaryMap;
use stellate_ir::{Address, Cfg, Function, Op, Operand, Terminator, Type, Value};

use crate::edit::{effect, jump, new_block};
use crate::effects::Program;
use crate::liveness::Liveness;

pub fn keep_pointers_alive(function: &mut Function, program: &Program<'_>) {
    let at_risk = pointers_at_risk(function);
    let cfg = Cfg::new(function);
    let liveness = Liveness::new(function, &cfg, |value| at_risk[value]);
    for &block in &cfg.order {
        let catches = function.blocks[block].catches();
        let mut needed: Vec<(usize, Value)> = Vec::new();
        liveness.for_each_inst(function, block, |position, inst, live| {
            if catches || program.may_collect(&inst.op) {
                for &value in live {
                    if !needed.iter().any(|&(_, kept)| kept == value) {
                        needed.push((position + 1, value));
                    }
                }
            }
        });
        let keep = |&(_, value): &(usize, Value)| effect(Op::KeepAlive(value.into()));
        if !catches {
            for entry in &needed {
                function.blocks[block].insts.insert(entry.0, keep(entry));
            }
        } else if !needed.is_empty() {
            let data = &function.blocks[block];
            let collects = data.insts.iter().any(|inst| program.may_collect(&inst.op));
            let mut terminator: Terminator = data.terminator.clone();
            // An exception is allocated too.
            for target in terminator.targets_mut().skip(usize::from(!collects)) {
                target.block =
                    new_block(function, jump(target.block, std::mem::take(&mut target.args)));
                function.blocks[target.block].insts.extend(needed.iter().map(keep));
            }
            function.blocks[block].terminator = terminator;
        }
    }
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

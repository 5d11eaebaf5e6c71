//! Moves values into slots, so that blocks can be copied freely, and rebuilds SSA from the slots.
//!
//! The reconstruction follows Cytron et al., "Efficiently Computing Static Single Assignment Form
//! and the Control Dependence Graph". It leaves unused parameters for [`crate::dead_code`].

use cranelift_entity::{EntityRef, SecondaryMap};
use stellate_ir::{Block, Cfg, Dominators, Function, Inst, Op, Operand, Slot, Value};

use crate::edit::{Replacements, define, effect};

/// Afterwards, a value that is defined in a group of blocks is used only in that group.
pub fn isolate(function: &mut Function, group_of: impl Fn(Block) -> Option<usize>) {
    let Function { blocks, values, slots, .. } = function;
    let mut groups: SecondaryMap<Value, Option<usize>> = SecondaryMap::new();
    for (block, data) in blocks.iter() {
        if let Some(group) = group_of(block) {
            data.definitions().for_each(|value| groups[value] = Some(group));
        }
    }

    let mut slot_of: SecondaryMap<Value, Option<Slot>> = SecondaryMap::new();
    for (block, data) in blocks.iter_mut() {
        let (group, mut reads) = (group_of(block), Vec::new());
        data.for_each_operand_mut(|operand| {
            if let Operand::Value(value) = operand
                && groups[*value].is_some_and(|home| Some(home) != group)
            {
                let slot = *slot_of[*value].get_or_insert_with(|| slots.push(values[*value]));
                *value = values.push(slots[slot]);
                reads.push(define(*value, Op::ReadSlot(slot)));
            }
        });
        data.insts.splice(..0, reads);
    }

    for (_, data) in blocks.iter_mut().filter(|(block, _)| group_of(*block).is_some()) {
        let write = |value: Value| Some(effect(Op::WriteSlot(slot_of[value]?, value.into())));
        let writes: Vec<_> = data.definitions().filter_map(write).collect();
        data.insts.extend(writes);
    }
}

/// Replaces every slot with values and block parameters.
pub fn rebuild(function: &mut Function) {
    if function.slots.is_empty() {
        return;
    }
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let merged = merge_points(function, &cfg, &dominators);

    let Function { blocks, values, slots, .. } = function;
    let mut current: Vec<_> = slots.values().map(|&ty| Operand::Undefined(ty)).collect();
    let mut overwritten: Vec<(Block, Slot, Operand)> = Vec::new();
    let mut replacements = Replacements::default();
    for &block in &dominators.preorder {
        while let Some((_, slot, old)) = overwritten.pop_if(|it| !dominators.dominates(it.0, block))
        {
            current[slot.index()] = old;
        }
        let data = &mut blocks[block];
        for &slot in &merged[block] {
            let param = values.push(slots[slot]);
            data.params.push(param);
            overwritten.push((
                block,
                slot,
                std::mem::replace(&mut current[slot.index()], param.into()),
            ));
        }
        data.insts.retain(|Inst { op, results, .. }| {
            match *op {
                Op::ReadSlot(slot) => replacements.insert(results[0], current[slot.index()]),
                Op::WriteSlot(slot, new) => {
                    overwritten.push((
                        block,
                        slot,
                        std::mem::replace(&mut current[slot.index()], new),
                    ));
                }
                _ => return true,
            }
            false
        });
        for target in data.terminator.targets_mut() {
            target.args.extend(merged[target.block].iter().map(|slot| current[slot.index()]));
        }
    }
    for (_, data) in blocks.iter_mut().filter(|(block, _)| !cfg.is_reachable(*block)) {
        *data = Default::default();
    }
    slots.clear();
    replacements.apply(function);
}

/// The slots that need a parameter in each block: the iterated dominance frontier of their writes.
fn merge_points(
    function: &Function,
    cfg: &Cfg,
    dominators: &Dominators,
) -> SecondaryMap<Block, Vec<Slot>> {
    let mut frontiers: SecondaryMap<Block, Vec<Block>> = SecondaryMap::new();
    let mut writers: SecondaryMap<Slot, Vec<Block>> = SecondaryMap::new();
    let mut crosses_blocks: SecondaryMap<Slot, bool> = SecondaryMap::new();
    for &block in &cfg.order {
        for &predecessor in cfg.predecessors(block) {
            let mut runner = predecessor;
            while runner != dominators.parent(block) && frontiers[runner].last() != Some(&block) {
                frontiers[runner].push(block);
                runner = dominators.parent(runner);
            }
        }
        for inst in &function.blocks[block].insts {
            match inst.op {
                Op::WriteSlot(slot, _) => writers[slot].push(block),
                Op::ReadSlot(slot) => crosses_blocks[slot] |= writers[slot].last() != Some(&block),
                _ => {}
            }
        }
    }

    let mut merged: SecondaryMap<Block, Vec<Slot>> = SecondaryMap::new();
    for (slot, pending) in writers.iter_mut().filter(|(slot, _)| crosses_blocks[*slot]) {
        while let Some(block) = pending.pop() {
            for &join in &frontiers[block] {
                if merged[join].last() != Some(&slot) {
                    merged[join].push(slot);
                    pending.push(join);
                }
            }
        }
    }
    merged
}

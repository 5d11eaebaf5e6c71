//! Type shifting: peels the first iteration off a loop in which a tag or a flag settles.
//!
//! After `t = 0`, a loop of `t += dt` enters with the tag of an int, and goes round with that of a
//! float. With the first iteration outside, the tag is constant, and its guards fold away.

use cranelift_entity::SecondaryMap;
use stellate_ir::{Flow, Function, Loop, Op, Operand, Terminator, Type, Value};

use crate::edit::{self, copy_blocks, edges_into, redirect};
use crate::ssa;

const LARGEST_LOOP: usize = 600;

/// Returns whether anything changed.
pub fn peel_loops(function: &mut Function) -> bool {
    let flow = Flow::new(function);
    let loops = &flow.loops;
    // A loop waits for a later round if one inside it is chosen.
    let mut holds_chosen = vec![false; loops.all.len()];
    let mut chosen = vec![false; loops.all.len()];
    for (index, candidate) in loops.all.iter().enumerate() {
        chosen[index] = !holds_chosen[index] && settles(function, candidate);
        if let Some(parent) = candidate.parent {
            holds_chosen[parent] |= chosen[index] || holds_chosen[index];
        }
    }
    if !chosen.contains(&true) {
        return false;
    }

    ssa::isolate(function, |block| loops.around(block).find(|&index| chosen[index]));
    // Later loops come first, so an exit that leads straight into one is redirected before it is
    // copied.
    for (index, peeled) in loops.all.iter().enumerate().filter(|(index, _)| chosen[*index]) {
        let copies = copy_blocks(function, &peeled.blocks);
        let first = copies.blocks[&peeled.header];
        for latch in &peeled.latches {
            redirect(function, copies.blocks[latch], first, peeled.header);
        }
        for &from in flow.cfg.predecessors(peeled.header) {
            if !loops.contains(index, from) {
                redirect(function, from, peeled.header, first);
            }
        }
    }
    ssa::rebuild(function);
    true
}

/// Whether the loop tests a parameter that has one constant on all its back edges.
fn settles(function: &Function, candidate: &Loop) -> bool {
    let blocks = || candidate.blocks.iter().map(|&block| &function.blocks[block]);
    let mut settled: SecondaryMap<Value, bool> = SecondaryMap::new();
    for (at, &param) in function.blocks[candidate.header].params.iter().enumerate() {
        let mut args =
            edges_into(function, &candidate.latches, candidate.header).map(|to| to.args[at]);
        if let Some(first @ Operand::Int(Type::I32 | Type::Bool, _)) = args.next() {
            settled[param] = args.all(|arg| arg == first);
        }
    }
    let is_settled = |operand: Operand| operand.as_value().is_some_and(|value| settled[value]);
    !settled.is_empty()
        && edit::size(blocks()) <= LARGEST_LOOP
        && blocks().any(|data| {
            matches!(data.terminator, Terminator::Branch { test, .. } if is_settled(test))
                || data
                    .insts
                    .iter()
                    .any(|it| matches!(it.op, Op::Compare(_, a, _) if is_settled(a)))
        })
}

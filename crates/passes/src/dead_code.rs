//! Removes the instructions and parameters that no effect or result depends on.

use cranelift_entity::EntityRef;
use stellate_ir::{Cfg, Function, Operand, Value};

use crate::edit::{definitions, edges_into, retain_params};
use crate::effects::Program;

pub fn remove(function: &mut Function, program: &Program<'_>) {
    let live = live_values(function, program);
    for data in function.blocks.values_mut() {
        data.insts.retain(|inst| {
            inst.results.iter().any(|result| live[result.index()]) || program.has_effect(&inst.op)
        });
    }
    retain_params(function, |param| live[param.index()]);
}

fn live_values(function: &Function, program: &Program<'_>) -> Vec<bool> {
    let cfg = Cfg::new(function);
    let definitions = definitions(function);
    let mut positions = vec![None; function.values.len()];
    let mut pending: Vec<Value> = Vec::new();
    for &block in &cfg.order {
        let data = &function.blocks[block];
        for (at, param) in data.params.iter().enumerate() {
            positions[param.index()] = Some((block, at));
        }
        for inst in data.insts.iter().filter(|inst| program.has_effect(&inst.op)) {
            inst.op.for_each_value(|value| pending.push(value));
        }
        pending.extend(data.terminator.inputs().iter().copied().filter_map(Operand::as_value));
    }

    let mut live = vec![false; function.values.len()];
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut live[value.index()], true) {
            continue;
        }
        if let Some((block, at)) = positions[value.index()] {
            let edges = edges_into(function, cfg.predecessors(block), block);
            pending.extend(edges.filter_map(|edge| edge.args[at].as_value()));
        } else if let Some(inst) = definitions[value] {
            inst.op.for_each_value(|operand| pending.push(operand));
        }
    }
    live
}

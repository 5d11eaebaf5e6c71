//! Writes out the functions of the vector maths library where they are called.
//!
//! It comes last, so that the other passes see one pure call in place of a hundred instructions.

use cranelift_entity::SecondaryMap;
use stellate_ir::{ExternId, Function, Inst, Module, Op, Operand, Terminator, Value};

use crate::edit::Replacements;

pub fn expand(module: &mut Module) {
    let mut bodies: SecondaryMap<ExternId, Option<(Function, u32)>> = SecondaryMap::new();
    for id in module.externs.keys() {
        let name = module.externs[id].symbol.strip_prefix(stellate_ir::VECTOR_MATHS_PREFIX);
        bodies[id] = name.and_then(stellate_maths::graph).map(|graph| {
            (stellate_maths::lower(&graph, module), stellate_maths::interleaving(&graph))
        });
    }
    if bodies.values().all(Option::is_none) {
        return;
    }
    for function in module.functions.values_mut() {
        function.strict_from = Some(function.values.next_key());
        let mut replacements = Replacements::default();
        for block in function.blocks.keys() {
            let mut insts = Vec::new();
            for inst in std::mem::take(&mut function.blocks[block].insts) {
                match &inst.op {
                    Op::CallExtern(callee, arguments)
                        if let Some((body, copies)) = &bodies[*callee] =>
                    {
                        let result = splice(function, body, arguments, &inst, &mut insts);
                        replacements.insert(inst.results[0], result);
                        function.interleaving.push((block, *copies));
                    }
                    _ => insts.push(inst),
                }
            }
            function.blocks[block].insts = insts;
        }
        replacements.apply(function);
    }
}

fn splice(
    function: &mut Function,
    body: &Function,
    arguments: &[Operand],
    call: &Inst,
    insts: &mut Vec<Inst>,
) -> Operand {
    let block = &body.blocks[body.entry()];
    let mut copies: SecondaryMap<Value, Option<Operand>> = SecondaryMap::new();
    block
        .params
        .iter()
        .zip(arguments)
        .for_each(|(&param, &argument)| copies[param] = Some(argument));
    let copied = |copies: &SecondaryMap<Value, Option<Operand>>, operand: Operand| {
        operand.as_value().and_then(|value| copies[value]).unwrap_or(operand)
    };
    for inst in &block.insts {
        let mut copy = Inst { loc: call.loc, ..inst.clone() };
        copy.op.for_each_operand_mut(|operand| *operand = copied(&copies, *operand));
        copy.results[0] = function.values.push(body.values[inst.results[0]]);
        copies[inst.results[0]] = Some(Operand::Value(copy.results[0]));
        insts.push(copy);
    }
    match &block.terminator {
        Terminator::Return(results) => copied(&copies, results[0]),
        _ => unreachable!("a graph is one block that returns"),
    }
}

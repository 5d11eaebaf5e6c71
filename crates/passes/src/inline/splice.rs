//! Replaces calls with copies of their callees.

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashMap;
use stellate_ir::{
    Block, BlockData, Function, Inst, Loc, Location, Module, Op, Operand, Target, Terminator, Value,
};

use super::sites::CallSite;
use crate::edit::{for_each_definition_mut, jump, new_block};
use crate::effects::{Program, Summaries};

pub fn inline_sites(
    function: &mut Function,
    mut sites: Vec<CallSite>,
    module: &mut Module,
    summaries: &Summaries,
) {
    // Splitting a block leaves the positions before the split as they are.
    sites.sort_by_key(|site| std::cmp::Reverse((site.block, site.position)));
    for site in sites {
        let (call, after, handler) = split_at_call(function, site.block, site.position);
        let Op::Call(_, args) = call.op else { unreachable!("the site is a call") };
        let first = function.blocks.next_key();
        let mut nested = Nested { call: call.loc, made: FxHashMap::default() };
        copy_body(function, &module.functions[site.callee], after, |loc| {
            nested.location(&mut module.locations, loc)
        });
        function.blocks[site.block].terminator = jump(first, args);
        if let Some(handler) = handler {
            for block in first.index()..function.blocks.len() {
                catch_failures(
                    function,
                    Block::new(block),
                    &handler,
                    &Program { module, summaries },
                );
            }
        }
    }
}

/// Returns the call, a block that goes on with its results, and the handler of its failure.
fn split_at_call(
    function: &mut Function,
    block: Block,
    position: usize,
) -> (Inst, Block, Option<Target>) {
    let data = &mut function.blocks[block];
    let insts = data.insts.split_off(position + 1);
    let call = data.insts.pop().expect("the site is an instruction");
    let (terminator, handler) = match std::mem::take(&mut data.terminator) {
        Terminator::Catch { ok, failed } => (Terminator::Jump(ok), Some(failed)),
        other => (other, None),
    };
    let after =
        function.blocks.push(BlockData { params: call.results.to_vec(), insts, terminator });
    (call, after, handler)
}

fn copy_body(
    function: &mut Function,
    callee: &Function,
    after: Block,
    mut location: impl FnMut(Option<Loc>) -> Option<Loc>,
) {
    let (first_block, first_value) = (function.blocks.len(), function.values.len());
    let shift = |value: &mut Value| *value = Value::new(value.index() + first_value);
    for &ty in callee.values.values() {
        function.values.push(ty);
    }
    for mut data in callee.blocks.values().cloned() {
        for_each_definition_mut(&mut data, shift);
        data.for_each_operand_mut(|operand| {
            if let Operand::Value(value) = operand {
                shift(value);
            }
        });
        data.insts.iter_mut().for_each(|inst| inst.loc = location(inst.loc));
        for target in data.terminator.targets_mut() {
            target.block = Block::new(target.block.index() + first_block);
        }
        if let Terminator::Return(values) = &mut data.terminator {
            data.terminator = jump(after, std::mem::take(values));
        }
        function.blocks.push(data);
    }
}

/// Gives each instruction of a block that may fail a `Catch` of its own.
fn catch_failures(function: &mut Function, block: Block, handler: &Target, program: &Program<'_>) {
    if function.blocks[block].catches() {
        return;
    }
    while let Some(last) =
        function.blocks[block].insts.iter().rposition(|it| program.may_fail(&it.op))
    {
        let data = &mut function.blocks[block];
        let rest = data.insts.split_off(last + 1);
        let (failing, terminator) =
            (data.insts.split_off(last), std::mem::take(&mut data.terminator));
        let ok = new_block(function, terminator);
        let catch = new_block(
            function,
            Terminator::Catch { ok: Target::plain(ok), failed: handler.clone() },
        );
        function.blocks[ok].insts = rest;
        function.blocks[catch].insts = failing;
        function.blocks[block].terminator = jump(catch, Vec::new());
    }
}

/// The locations of a callee, as seen through one call.
struct Nested {
    call: Option<Loc>,
    made: FxHashMap<Loc, Loc>,
}

impl Nested {
    fn location(&mut self, table: &mut PrimaryMap<Loc, Location>, loc: Option<Loc>) -> Option<Loc> {
        let (Some(inner), Some(_)) = (loc, self.call) else { return loc.or(self.call) };
        if !self.made.contains_key(&inner) {
            let inlined_at = self.location(table, table[inner].inlined_at);
            self.made.insert(inner, table.push(Location { inlined_at, ..table[inner].clone() }));
        }
        Some(self.made[&inner])
    }
}

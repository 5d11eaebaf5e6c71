//! Inlining. Functions are visited from the bottom up, so a callee is judged by its optimised size.

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use stellate_ir::{
    BinaryOp, Block, BlockData, CallGraph, Flow, FuncId, Function, Inst, Loc, Location, Module, Op,
    Operand, Target, Terminator, Value, doomed_blocks,
};

use crate::edit::{self, for_each_definition_mut, jump, new_block};
use crate::effects::{Program, Summaries};

/// The largest callees to inline: anywhere, since the call is no smaller;
const TINY: usize = 10;
/// off the paths that raise;
const SMALL: usize = 50;
/// where the call is repeated, if the callee has a loop that hides the cost of the call;
const HOT_WITH_LOOP: usize = 120;
/// where the call is repeated;
const HOT: usize = 250;
/// where there is no other call.
const ONLY_CALL: usize = 2500;
/// LLVM's time grows faster than the size of a function, so past this only small callees go in.
const LARGE_CALLER: usize = 5000;
/// A recursive function is inlined into itself while it stays below this size.
const UNROLLED_RECURSION: usize = 120;

#[derive(Clone, Default)]
struct Profile {
    calls: usize,
    /// It is reached from a loop or from recursion.
    is_hot: bool,
    /// Present once the function has been optimised.
    body: Option<Body>,
}

#[derive(Clone)]
struct Body {
    size: usize,
    has_loop: bool,
    has_float_arithmetic: bool,
    calls_itself: bool,
}

pub struct Inliner {
    profiles: SecondaryMap<FuncId, Profile>,
}

impl Inliner {
    pub fn new(module: &Module, calls: &CallGraph) -> Self {
        let mut profiles: SecondaryMap<FuncId, Profile> = SecondaryMap::new();
        for id in calls.bottom_up().rev() {
            profiles[id].is_hot |= calls.is_recursive(id);
            let function = &module.functions[id];
            for site in call_sites(function, profiles[id].is_hot) {
                profiles[site.callee].calls += 1;
                profiles[site.callee].is_hot |= site.is_hot;
            }
        }
        Self { profiles }
    }

    /// Makes an optimised function available for inlining.
    pub fn finish(&mut self, id: FuncId, function: &Function) {
        use BinaryOp::{FAdd, FDiv, FMul, FSub};
        let jumps_back = |(block, data): (Block, &BlockData)| {
            data.terminator.targets().any(|target| target.block <= block)
        };
        let is_float = |op: &Op| matches!(op, Op::Binary(FAdd | FSub | FMul | FDiv, ..));
        self.profiles[id].body = Some(Body {
            size: edit::size(function.blocks.values()),
            has_loop: function.blocks.iter().any(jumps_back),
            has_float_arithmetic: function.ops().any(is_float),
            calls_itself: function.ops().any(|op| matches!(op, Op::Call(to, _) if *to == id)),
        });
    }

    /// `function` has been taken out of the module, where it had the number `id`. Returns whether
    /// anything was inlined.
    pub fn inline_calls(
        &self,
        id: FuncId,
        function: &mut Function,
        module: &mut Module,
        summaries: &Summaries,
    ) -> bool {
        let mut sites = call_sites(function, self.profiles[id].is_hot);
        sites.sort_by_key(|site| !site.is_hot);
        let mut size = edit::size(function.blocks.values());
        sites.retain(|site| {
            let Some(body) = &self.profiles[site.callee].body else { return false };
            let same_arithmetic = !body.has_float_arithmetic
                || module.functions[site.callee].fastmath == function.fastmath;
            let chosen = same_arithmetic && body.size <= self.limit(site, body, size);
            size += if chosen { body.size } else { 0 };
            chosen
        });
        let changed = !sites.is_empty();
        inline_sites(function, sites, module, summaries);
        changed
    }

    fn limit(&self, site: &CallSite, body: &Body, caller_size: usize) -> usize {
        match () {
            () if body.calls_itself => 0,
            () if site.is_cold && !site.takes_new_object => TINY,
            () if site.is_cold => SMALL,
            () if caller_size > LARGE_CALLER => SMALL,
            () if self.profiles[site.callee].calls == 1 => ONLY_CALL,
            () if !site.is_hot && !site.takes_new_object => SMALL,
            () if body.has_loop => HOT_WITH_LOOP,
            () => HOT,
        }
    }
}

/// Inlines a small function into itself, which saves most of its calls. Returns whether it did.
pub fn unroll_recursion(id: FuncId, module: &mut Module, summaries: &Summaries) -> bool {
    let mut function = module.functions[id].clone();
    let mut sites = call_sites(&function, true);
    sites.retain(|site| site.callee == id);
    if sites.is_empty()
        || edit::size(function.blocks.values()) * (sites.len() + 1) > UNROLLED_RECURSION
    {
        return false;
    }
    inline_sites(&mut function, sites, module, summaries);
    module.functions[id] = function;
    true
}

struct CallSite {
    block: Block,
    position: usize,
    callee: FuncId,
    is_hot: bool,
    is_cold: bool,
    /// Inlining may let the object dissolve.
    takes_new_object: bool,
}

fn call_sites(function: &Function, function_is_hot: bool) -> Vec<CallSite> {
    if !function.ops().any(|op| matches!(op, Op::Call(..))) {
        return Vec::new();
    }
    let flow = Flow::new(function);
    let definitions = edit::definitions(function);
    let is_new = |arg: &Operand| {
        arg.as_value()
            .and_then(|it| definitions[it])
            .is_some_and(|inst| matches!(inst.op, Op::New(_)))
    };
    let doomed = doomed_blocks(function, &flow.cfg);
    let mut cold: SecondaryMap<Block, bool> = SecondaryMap::new();
    let mut sites = Vec::new();
    for &block in &flow.cfg.order {
        let data = &function.blocks[block];
        // A function that always raises may still do all the work, as `main` does before `exit`.
        let is_doomed = doomed[block.index()] && !doomed[0];
        let is_cold = is_doomed || data.is_cold() || cold[flow.dominators.parent(block)];
        let is_hot = !is_cold && (function_is_hot || flow.loops.innermost(block).is_some());
        cold[block] = is_cold;
        for (position, inst) in data.insts.iter().enumerate() {
            if let Op::Call(callee, args) = &inst.op {
                let takes_new_object = !is_doomed && args.iter().any(is_new);
                sites.push(CallSite {
                    block,
                    position,
                    callee: *callee,
                    is_hot,
                    is_cold,
                    takes_new_object,
                });
            }
        }
    }
    sites
}

fn inline_sites(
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

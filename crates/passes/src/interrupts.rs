//! Places the checks for a full stack, and drops the polls that others make needless.

use cranelift_entity::SecondaryMap;
use stellate_ir::{Block, CallGraph, Cfg, Dominators, Flow, FuncId, Function, Inst, Op};

/// Puts a `CheckStack` ahead of all recursive calls, and as late as possible, so that the base
/// case of a recursion skips it.
pub fn check_stack(id: FuncId, function: &mut Function, calls: &CallGraph) {
    let recurses = |inst: &Inst| matches!(inst.op, Op::Call(to, _) if calls.same_component(id, to));
    let flow = Flow::new(function);
    let mut blocks = flow.cfg.order.clone();
    blocks.retain(|&block| function.blocks[block].insts.iter().any(recurses));
    let Some(&first) = blocks.first() else { return };
    let loc = function.blocks[first].insts.iter().find(|inst| recurses(inst)).and_then(|it| it.loc);

    // Elsewhere than at the start, failing could skip a handler that is meant to clean up.
    let catches = function.blocks.values().any(|data| data.catches());
    let mut block = blocks.iter().fold(first, |common, &it| flow.dominators.common(common, it));
    while block != function.entry() && (catches || flow.loops.innermost(block).is_some()) {
        block = flow.dominators.parent(block);
    }
    if function.blocks[block].catches() {
        let entry = &mut function.blocks[block];
        let moved = stellate_ir::BlockData {
            params: Vec::new(),
            insts: std::mem::take(&mut entry.insts),
            terminator: std::mem::take(&mut entry.terminator),
        };
        let moved = function.blocks.push(moved);
        function.blocks[block].terminator = crate::edit::jump(moved, Vec::new());
    }
    function.blocks[block].insts.insert(0, Inst { loc, ..crate::edit::effect(Op::CheckStack) });
}

/// Drops each poll that follows another in the same iteration of the same loop.
pub fn thin_polls(function: &mut Function) {
    let flow = Flow::new(function);
    if !is_reducible(&flow.cfg, &flow.dominators) {
        return;
    }
    let mut polled: SecondaryMap<Block, bool> = SecondaryMap::new();
    for &block in &flow.cfg.order {
        let around = flow.loops.innermost(block);
        let mut above = flow.dominators.parent(block);
        let is_header = around.is_some_and(|index| flow.loops.all[index].header == block);
        while !is_header && flow.loops.innermost(above) != around {
            above = flow.dominators.parent(above);
        }
        let mut seen = !is_header && polled[above];
        function.blocks[block]
            .insts
            .retain(|inst| inst.op != Op::Poll || !std::mem::replace(&mut seen, true));
        polled[block] = seen;
    }
}

fn is_reducible(cfg: &Cfg, dominators: &Dominators) -> bool {
    cfg.order.iter().all(|&to| {
        let mut edges = cfg.predecessors(to).iter();
        edges.all(|&from| !cfg.is_retreating(from, to) || dominators.dominates(to, from))
    })
}

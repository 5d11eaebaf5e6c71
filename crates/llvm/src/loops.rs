//! What LLVM is told about loops, and which functions they reach.

use cranelift_entity::{EntityRef, SecondaryMap};
use stellate_ir::{
    Block, CallGraph, Flow, FuncId, Function, Loop, LoopHint, Module, Op, doomed_blocks,
};

use crate::module::ModuleWriter;

/// Unrolling a loop of unknown length costs much compile time, and slows short loops down.
const NO_RUNTIME_UNROLLING: &str = r#"!{!"llvm.loop.unroll.runtime.disable"}"#;

/// The numbers of the metadata nodes for the loops of one function.
pub struct LoopFacts<'a> {
    flow: &'a Flow,
    /// Each loop's own node, and the group of its accesses if its iterations are independent.
    nodes: Vec<(usize, Option<usize>)>,
}

impl<'a> LoopFacts<'a> {
    pub fn new(function: &Function, flow: &'a Flow, shared: &mut ModuleWriter<'_>) -> Self {
        let describe = |it: &Loop| {
            let group = is_independent(function, it).then(|| shared.node("distinct !{}".into()));
            let parallel =
                group.map(|group| format!(r#", !{{!"llvm.loop.parallel_accesses", !{group}}}"#));
            let (own, parallel) = (shared.next_node(), parallel.unwrap_or_default());
            let hints = parallel + &interleaving(function, it).unwrap_or_default();
            (shared.node(format!("distinct !{{!{own}, {NO_RUNTIME_UNROLLING}{hints}}}")), group)
        };
        Self { flow, nodes: flow.loops.all.iter().map(describe).collect() }
    }

    /// The node of the loop that this block is a latch of.
    pub fn node(&self, block: Block) -> Option<usize> {
        let loops = &self.flow.loops;
        let index = loops.around(block).find(|&index| loops.all[index].latches.contains(&block))?;
        Some(self.nodes[index].0)
    }

    pub fn access_group(&self, block: Block) -> Option<usize> {
        self.nodes[self.flow.loops.innermost(block)?].1
    }
}

fn interleaving(function: &Function, candidate: &Loop) -> Option<String> {
    /// Instructions in all the copies together.
    const LONGEST: usize = 450;
    let wishes = function.interleaving.iter().filter(|(block, _)| candidate.blocks.contains(block));
    let wanted =
        wishes.map(|&(_, copies)| copies as usize).min().filter(|_| candidate.is_innermost)?;
    let copies = 1 << wanted.min(LONGEST / candidate.ops(function).count()).checked_ilog2()?;
    Some(format!(r#", !{{!"llvm.loop.interleave.count", i32 {copies}}}"#))
}

/// The hint speaks only of elements.
fn is_independent(function: &Function, candidate: &Loop) -> bool {
    let is_covered = |op: &Op| match op {
        Op::Store(address, _) => !address.is_field(),
        _ => !matches!(op, Op::New(_) | Op::NewBuffer { .. } | Op::StackBuffer { .. }),
    };
    candidate.is_innermost
        && candidate.has_hint(function, LoopHint::Independent)
        && candidate.ops(function).all(is_covered)
}

/// The functions that a loop or recursion calls, directly or not.
pub fn repeated_functions(module: &Module, calls: &CallGraph) -> SecondaryMap<FuncId, bool> {
    let mut is_repeated = SecondaryMap::new();
    for id in calls.bottom_up().rev() {
        is_repeated[id] |= calls.is_recursive(id);
        let (function, flow) = (&module.functions[id], Flow::new(&module.functions[id]));
        let doomed = doomed_blocks(function, &flow.cfg);
        for &block in flow.cfg.order.iter().filter(|block| !doomed[block.index()]) {
            for inst in &function.blocks[block].insts {
                if let Op::Call(callee, _) = inst.op {
                    is_repeated[callee] |= is_repeated[id] || flow.may_repeat(block);
                }
            }
        }
    }
    is_repeated
}

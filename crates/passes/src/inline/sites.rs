//! The calls in a function, with what is known of how often they run.

use cranelift_entity::{EntityRef, SecondaryMap};
use stellate_ir::{Block, Flow, FuncId, Function, Op, Operand, Value, doomed_blocks};

use crate::edit::cold_blocks;

/// An object that is passed to more calls than this is not worth dissolving.
const MOST_CALLS_WITH_OBJECT: usize = 3;

pub struct CallSite {
    pub block: Block,
    pub position: usize,
    pub callee: FuncId,
    /// The number of loops around it.
    pub depth: usize,
    /// It is on a rare path.
    pub is_cold: bool,
    pub is_caught: bool,
    /// It takes a new object that may dissolve if the call is inlined.
    pub frees_object: bool,
}

pub fn call_sites(function: &Function) -> Vec<CallSite> {
    if !function.ops().any(|op| matches!(op, Op::Call(..))) {
        return Vec::new();
    }
    let flow = Flow::new(function);
    let (doomed, calls_with) = (doomed_blocks(function, &flow.cfg), calls_with_objects(function));
    let is_local = |arg: &Operand| {
        arg.as_value().and_then(|it| calls_with[it]).is_some_and(|it| it <= MOST_CALLS_WITH_OBJECT)
    };
    let cold = cold_blocks(function, &flow);
    let mut sites = Vec::new();
    for &block in &flow.cfg.order {
        let data = &function.blocks[block];
        // A function that always raises may still do all the work, as `main` does before `exit`.
        let is_doomed = doomed[block.index()] && !doomed[0];
        let is_cold = is_doomed || cold[block];
        for (position, inst) in data.insts.iter().enumerate() {
            if let Op::Call(callee, args) = &inst.op {
                let depth = flow.loops.around(block).count();
                let frees_object = !is_doomed && args.iter().any(is_local);
                sites.push(CallSite {
                    block,
                    position,
                    callee: *callee,
                    depth,
                    is_cold,
                    is_caught: data.catches(),
                    frees_object,
                });
            }
        }
    }
    sites
}

/// For each new object that is neither returned nor stored in an old one, the calls that take it.
fn calls_with_objects(function: &Function) -> SecondaryMap<Value, Option<usize>> {
    let mut counts: SecondaryMap<Value, Option<usize>> = SecondaryMap::new();
    for inst in function.blocks.values().flat_map(|block| &block.insts) {
        if let Op::New(_) = inst.op {
            counts[inst.results[0]] = Some(0);
        }
    }
    let new = counts.clone();
    for op in function.ops() {
        match op {
            Op::Call(..) => op.for_each_value(|arg| counts[arg] = counts[arg].map(|it| it + 1)),
            Op::Store(address, Operand::Value(stored))
                if address.base.as_value().is_none_or(|base| new[base].is_none()) =>
            {
                counts[*stored] = None;
            }
            _ => {}
        }
    }
    for operand in function.blocks.values().flat_map(|block| block.terminator.inputs()) {
        operand.as_value().into_iter().for_each(|returned| counts[returned] = None);
    }
    counts
}

//! Branch threading: an edge whose constant arguments decide the branches ahead gets its own copy
//! of the short path to them, and so skips the tests.
//!
//! This removes the guard on a union that was just made, the test on what an iterator's step
//! returned, and the dispatch on the state of an inlined generator.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use stellate_ir::{Block, Cfg, Function, Op, Operand, Target, Terminator, Value};

use crate::edit::{self, copy_blocks};
use crate::{fold, ssa};

/// The most instructions, apart from those that fold away, and blocks to copy for one edge.
const MOST_INSTRUCTIONS: usize = 12;
const MOST_BLOCKS: usize = 24;

/// An edge, as a block and the index of one of its targets.
type Edge = (Block, usize);

/// Returns whether anything changed.
pub fn thread_branches(function: &mut Function) -> bool {
    let paths = find_paths(function);
    if paths.is_empty() {
        return false;
    }
    let mut copied: SecondaryMap<Block, bool> = SecondaryMap::new();
    paths.iter().flat_map(|(_, path)| path).for_each(|&(block, _)| copied[block] = true);
    ssa::isolate(function, |block| copied[block].then_some(block.index()));
    let starts: Vec<_> = paths.iter().map(|(_, path)| copy_path(function, path)).collect();
    for (((from, index), _), start) in paths.into_iter().zip(starts) {
        target_mut(function, (from, index)).block = start;
    }
    ssa::rebuild(function);
    true
}

fn find_paths(function: &Function) -> Vec<(Edge, Vec<Edge>)> {
    let cfg = Cfg::new(function);
    let explorer = Explorer { function, cfg: &cfg };
    let mut budget = edit::size(function.blocks.values()) + MOST_BLOCKS;
    let mut paths = Vec::new();
    for &block in &cfg.order {
        for (index, target) in function.blocks[block].terminator.targets().enumerate() {
            let path = explorer.decided_path(block, target, false);
            if !path.is_empty() && path.len() <= budget {
                budget -= path.len();
                paths.push(((block, index), path));
            }
        }
    }
    paths
}

struct Explorer<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
}

impl<'a> Explorer<'a> {
    /// The edges that must follow this one, up to the last branch that it decides.
    fn decided_path(&self, mut from: Block, mut target: &'a Target, may_enter: bool) -> Vec<Edge> {
        let mut path: Vec<Edge> = Vec::new();
        if !target.args.iter().any(|arg| matches!(arg, Operand::Int(..) | Operand::Null)) {
            return path;
        }
        let mut known: FxHashMap<Value, Operand> = FxHashMap::default();
        let (mut decided, mut cost) = (0, 0);
        while path.len() < MOST_BLOCKS && !path.iter().any(|&(block, _)| block == target.block) {
            let (block, data) = (target.block, &self.function.blocks[target.block]);
            if self.cfg.starts_cycle(block) && !may_enter && !self.may_bypass_header(from, block) {
                break;
            }
            let args: Vec<_> = target.args.iter().map(|&arg| lookup(&known, arg)).collect();
            known.extend(
                data.params.iter().copied().zip(args).filter(|it| it.1.as_value().is_none()),
            );
            for inst in &data.insts {
                if let Op::Check { holds: Operand::Value(test), .. } = inst.op
                    && known.contains_key(&test)
                {
                    decided = path.len() + 1;
                }
                match fold::evaluate(self.function, inst, |operand| lookup(&known, operand)) {
                    Some(constants) => known.extend(inst.results.iter().copied().zip(constants)),
                    None if cost < MOST_INSTRUCTIONS => cost += 1,
                    None => return path[..decided.min(path.len())].to_vec(),
                }
            }
            let index = match &data.terminator {
                Terminator::Jump(_) | Terminator::Catch { .. } => 0,
                Terminator::Branch { test, .. }
                    if let Some(truth) = lookup(&known, *test).as_int() =>
                {
                    decided = path.len() + 1;
                    usize::from(truth == 0)
                }
                _ => break,
            };
            path.push((block, index));
            (from, target) = (block, data.terminator.target(index).expect("it has this target"));
        }
        path.truncate(decided);
        path
    }

    /// Only a back edge may, and only if the ways into the loop are decided too. Otherwise the
    /// loop would be unrolled without end, or get a second entry.
    fn may_bypass_header(&self, from: Block, header: Block) -> bool {
        let mut entries = self.cfg.predecessors(header).to_vec();
        entries.retain(|&entry| !self.cfg.is_retreating(entry, header));
        self.cfg.is_retreating(from, header)
            && entries.iter().all(|&entry| {
                let mut edges = self.function.blocks[entry].terminator.targets();
                edges.all(|to| to.block != header || !self.decided_path(entry, to, true).is_empty())
            })
    }
}

fn lookup(known: &FxHashMap<Value, Operand>, operand: Operand) -> Operand {
    operand.as_value().and_then(|value| known.get(&value)).copied().unwrap_or(operand)
}

/// Returns the first block of the copy.
fn copy_path(function: &mut Function, path: &[Edge]) -> Block {
    let mut next = None;
    for &(block, index) in path.iter().rev() {
        let onward = next.unwrap_or(target_mut(function, (block, index)).block);
        let copy = copy_blocks(function, &[block]).blocks[&block];
        edit::redirect(function, copy, copy, block);
        let target = target_mut(function, (copy, index));
        target.block = onward;
        let jump = Terminator::Jump(target.clone());
        if !function.blocks[copy].catches() {
            function.blocks[copy].terminator = jump;
        }
        next = Some(copy);
    }
    next.expect("a path is not empty")
}

fn target_mut(function: &mut Function, (block, index): Edge) -> &mut Target {
    function.blocks[block].terminator.targets_mut().nth(index).expect("the edge exists")
}

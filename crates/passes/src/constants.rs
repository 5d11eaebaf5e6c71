//! Conditional constant propagation, after Wegman and Zadeck, and the removal of block parameters
//! that only ever hold one value.

use cranelift_entity::{EntityRef, SecondaryMap};
use stellate_ir::{Block, Cfg, Function, Operand, Target, Terminator, Value};

use crate::edit::{Replacements, edges_into, retain_params};
use crate::fold;

/// Replaces the values that are constant on every path that can be taken.
pub fn propagate(function: &mut Function) {
    let cfg = Cfg::new(function);
    let mut solver = Solver {
        known: vec![None; function.values.len()],
        reached: SecondaryMap::new(),
        stale: vec![false; function.blocks.len()],
        again: true,
    };
    solver.reached[function.entry()] = true;
    for &param in function.params() {
        solver.meet(param, param.into());
    }
    while std::mem::take(&mut solver.again) {
        for &block in &cfg.order {
            solver.stale[block.index()] = true;
            if solver.reached[block] {
                solver.visit(function, block);
            }
        }
        solver.stale.fill(false);
    }
    for data in function.blocks.values_mut() {
        data.for_each_operand_mut(|operand| *operand = solver.get(*operand));
    }
}

struct Solver {
    /// Nothing at first, then padding, then a constant, and at last the value itself.
    known: Vec<Option<Operand>>,
    reached: SecondaryMap<Block, bool>,
    /// The blocks that this sweep has passed.
    stale: Vec<bool>,
    again: bool,
}

impl Solver {
    fn get(&self, operand: Operand) -> Operand {
        operand.as_value().and_then(|value| self.known[value.index()]).unwrap_or(operand)
    }

    /// Returns whether anything changed.
    fn meet(&mut self, value: Value, new: Operand) -> bool {
        let old = self.known[value.index()];
        let met = match (old, new) {
            (_, Operand::Value(_)) => value.into(),
            (None | Some(Operand::Undefined(_)), _) => new,
            (Some(old), Operand::Undefined(_)) => old,
            (Some(old), _) if old == new => old,
            _ => value.into(),
        };
        self.known[value.index()] = Some(met);
        old != Some(met)
    }

    fn visit(&mut self, function: &Function, block: Block) {
        let data = &function.blocks[block];
        for inst in data.insts.iter().filter(|inst| inst.op.is_arithmetic()) {
            let constants = fold::evaluate(function, inst, |operand| self.get(operand));
            for (at, &result) in inst.results.iter().enumerate() {
                self.meet(result, constants.as_ref().map_or(result.into(), |all| all[at]));
            }
        }
        match &data.terminator {
            Terminator::Branch { test, then, otherwise }
                if let Some(truth) = self.get(*test).as_int() =>
            {
                self.follow(function, if truth != 0 { then } else { otherwise });
            }
            other => other.targets().for_each(|target| self.follow(function, target)),
        }
    }

    fn follow(&mut self, function: &Function, target: &Target) {
        let mut changed = !std::mem::replace(&mut self.reached[target.block], true);
        for (&param, &arg) in function.blocks[target.block].params.iter().zip(&target.args) {
            changed |= self.meet(param, self.get(arg));
        }
        self.again |= changed && self.stale[target.block.index()];
    }
}

/// Removes each parameter whose arguments are one operand, or the parameter itself.
pub fn remove_copies(function: &mut Function) {
    let cfg = Cfg::new(function);
    let mut replacements = Replacements::default();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &cfg.order[1..] {
            for (at, &param) in function.blocks[block].params.iter().enumerate() {
                let mut others = edges_into(function, cfg.predecessors(block), block)
                    .map(|edge| replacements.resolve(edge.args[at]))
                    .filter(|&arg| arg != param.into());
                let only = others.next().filter(|&first| others.all(|other| other == first));
                drop(others);
                if let Some(only) = only
                    && !replacements.contains(param)
                {
                    replacements.insert(param, only);
                    changed = true;
                }
            }
        }
    }
    if !replacements.is_empty() {
        retain_params(function, |param| !replacements.contains(param));
        replacements.apply(function);
    }
}

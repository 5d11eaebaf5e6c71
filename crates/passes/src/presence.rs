//! Finds the presence flags that are set on every object before anything can look at them.
//!
//! Each new object is followed, through the functions that it is passed to, with the flags that
//! have certainly been set. A flag is needed if it may still be clear where it is read, or where
//! the object gets away from this analysis; or if anything clears it.

use std::collections::{BTreeMap, BTreeSet};

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use stellate_ir::{Block, Cfg, FuncId, Function, Module, Op, Operand, Region, Terminator, Value};

use crate::edit::Replacements;

type Flags = BTreeSet<Region>;

/// Removes the loads and stores of such flags, and returns their regions.
pub fn remove_constant_flags(module: &mut Module) -> Flags {
    let needed = needed_flags(module);
    let regions = module.regions.iter();
    let constant: Flags = regions
        .filter(|(id, it)| it.presence_flag && !needed.contains(id))
        .map(|it| it.0)
        .collect();
    for function in module.functions.values_mut() {
        let mut replacements = Replacements::default();
        for data in function.blocks.values_mut() {
            data.insts.retain(|inst| match &inst.op {
                Op::Load(address) if constant.contains(&address.region) => {
                    replacements.insert(inst.results[0], Operand::bool(true));
                    false
                }
                Op::Store(address, _) => !constant.contains(&address.region),
                _ => true,
            });
        }
        replacements.apply(function);
    }
    constant
}

fn needed_flags(module: &Module) -> Flags {
    let mut analysis = Analysis {
        module,
        cfgs: module.functions.values().map(Cfg::new).collect(),
        parameters: FxHashMap::default(),
    };
    let mut needed = Flags::new();
    for (id, function) in &module.functions {
        for (block, data) in &function.blocks {
            for (position, inst) in data.insts.iter().enumerate() {
                match inst.op {
                    Op::Store(address, value) if value != Operand::bool(true) => {
                        needed.insert(address.region);
                    }
                    Op::New(record) if !module.records[record].flags.is_empty() => {
                        let flags = &module.records[record].flags;
                        let fate =
                            analysis.follow(id, inst.results[0], (block, position + 1), flags);
                        needed.extend(flags.iter().filter(|flag| fate.exposes(flag)));
                    }
                    _ => {}
                }
            }
        }
    }
    needed
}

/// What a function does with one object.
#[derive(Clone, Default)]
struct Fate {
    /// The flags that it may read before it has set them.
    read_early: Flags,
    /// If the object may get away, the flags that have been set by then.
    set_at_escape: Option<Flags>,
    /// If the function may return, the flags that have been set by then.
    set_at_return: Option<Flags>,
}

impl Fate {
    fn exposes(&self, flag: &Region) -> bool {
        self.read_early.contains(flag)
            || self.set_at_escape.as_ref().is_some_and(|it| !it.contains(flag))
    }
}

/// Returns whether the bound changed.
fn intersect(bound: &mut Option<Flags>, flags: &Flags) -> bool {
    let before = bound.as_ref().map(Flags::len);
    bound.get_or_insert_with(|| flags.clone()).retain(|flag| flags.contains(flag));
    before != bound.as_ref().map(Flags::len)
}

struct Analysis<'a> {
    module: &'a Module,
    cfgs: cranelift_entity::PrimaryMap<FuncId, Cfg>,
    parameters: FxHashMap<(FuncId, usize), Fate>,
}

impl Analysis<'_> {
    fn parameter(&mut self, id: FuncId, index: usize) -> Fate {
        if let Some(fate) = self.parameters.get(&(id, index)) {
            return fate.clone();
        }
        // Recursion meets this answer, which assumes the worst.
        let lost = Fate { set_at_escape: Some(Flags::new()), ..Fate::default() };
        self.parameters.insert((id, index), lost);
        let function = &self.module.functions[id];
        let fate = self.follow(id, function.params()[index], (function.entry(), 0), &[]);
        self.parameters.insert((id, index), fate.clone());
        fate
    }

    /// Follows an object from a position until it is made anew, or has all of `flags` if any.
    fn follow(
        &mut self,
        id: FuncId,
        object: Value,
        start: (Block, usize),
        flags: &[Region],
    ) -> Fate {
        let function: &Function = &self.module.functions[id];
        let mut fate = Fate::default();
        let mut at_entry: SecondaryMap<Block, Option<Flags>> = SecondaryMap::new();
        let mut pending = BTreeMap::from([(self.cfgs[id].rank(start.0), start.0)]);
        while let Some((_, block)) = pending.pop_first() {
            let data = &function.blocks[block];
            let before = at_entry[block].clone().unwrap_or_default();
            let mut set = before.clone();
            for inst in &data.insts[if block == start.0 { start.1 } else { 0 }..] {
                self.step(&inst.op, object.into(), &mut set, &mut fate);
            }
            if !flags.is_empty() && !data.catches() && flags.iter().all(|flag| set.contains(flag)) {
                continue;
            }
            if data.terminator.inputs().contains(&object.into()) {
                intersect(&mut fate.set_at_escape, &set);
            }
            if let Terminator::Return(_) = data.terminator {
                intersect(&mut fate.set_at_return, &set);
            }
            for (index, target) in data.terminator.targets().enumerate() {
                let set = if data.catches() && index == 1 { &before } else { &set };
                if target.args.contains(&object.into()) {
                    intersect(&mut fate.set_at_escape, set);
                }
                if target.block != start.0 && intersect(&mut at_entry[target.block], set) {
                    pending.insert(self.cfgs[id].rank(target.block), target.block);
                }
            }
        }
        fate
    }

    fn step(&mut self, op: &Op, object: Operand, set: &mut Flags, fate: &mut Fate) {
        let is_flag = |region| self.module.regions[region].presence_flag;
        match op {
            Op::Load(address) if address.base == object && is_flag(address.region) => {
                fate.read_early.extend(Some(address.region).filter(|flag| !set.contains(flag)));
            }
            Op::Store(address, value) if *value != object => {
                set.extend(
                    (address.base == object && is_flag(address.region)).then_some(address.region),
                );
            }
            Op::Load(_) | Op::Tag(_) | Op::Compare(..) => {}
            Op::Call(callee, args) => {
                let mut added = Flags::new();
                for index in (0..args.len()).filter(|&index| args[index] == object) {
                    let inner = self.parameter(*callee, index);
                    fate.read_early.extend(inner.read_early.difference(set));
                    if let Some(at_escape) = inner.set_at_escape {
                        intersect(&mut fate.set_at_escape, &(&at_escape | &*set));
                    }
                    added.extend(inner.set_at_return.into_iter().flatten());
                }
                set.append(&mut added);
            }
            _ => op.for_each_operand(|operand| {
                if operand == object {
                    intersect(&mut fate.set_at_escape, set);
                }
            }),
        }
    }
}

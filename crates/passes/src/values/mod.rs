//! Value numbering: one walk down the dominator tree that folds what it can, and reuses what has
//! been computed, loaded or checked on the way.

mod algebra;
mod facts;
mod interval;
mod memory;

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use stellate_ir::{Block, Cfg, Dominators, Function, Inst, Op, Operand, Terminator, UnaryOp};

use self::algebra::Rewrite;
pub use self::facts::Facts;
pub use self::interval::Interval;
use self::memory::Memory;
use crate::edit::Replacements;
use crate::effects::Program;
use crate::fold::{self, Results};

pub fn number(function: &mut Function, program: &Program<'_>) {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let mut walk = Walk {
        program,
        cfg: &cfg,
        dominators: &dominators,
        replacements: Replacements::default(),
        computed: FxHashMap::default(),
        facts: Facts::new(function, &cfg, &dominators),
        memory: Memory::new(function, program),
    };
    for &block in &dominators.preorder {
        walk.visit(function, block);
    }
}

struct Walk<'a> {
    program: &'a Program<'a>,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    replacements: Replacements,
    /// An entry holds wherever its block dominates.
    computed: FxHashMap<Op, (Block, Results)>,
    facts: Facts,
    memory: Memory,
}

impl Walk<'_> {
    fn visit(&mut self, function: &mut Function, block: Block) {
        self.facts.enter(function, block, self.cfg, self.dominators);
        self.memory.enter(block, self.cfg, self.dominators);
        let catches = function.blocks[block].catches();
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        insts.retain_mut(|inst| {
            inst.op.for_each_operand_mut(|operand| *operand = self.resolve(*operand));
            let Some(results) = self.simplify(function, block, inst) else {
                self.record(function, block, inst, catches);
                return true;
            };
            inst.results
                .iter()
                .zip(results)
                .for_each(|(&old, new)| self.replacements.insert(old, new));
            false
        });

        let data = &mut function.blocks[block];
        data.insts = insts;
        data.terminator.for_each_operand_mut(|operand| *operand = self.resolve(*operand));
        if let Terminator::Branch { test, then, otherwise } = &mut data.terminator
            && let Some(Op::Unary(UnaryOp::Not, negated)) = self.facts.definition(*test)
        {
            *test = *negated;
            std::mem::swap(then, otherwise);
        }
        self.facts.leave(function, block);
    }

    fn resolve(&self, operand: Operand) -> Operand {
        self.facts.constant(self.replacements.resolve(operand))
    }

    /// Improves an instruction in place, or returns what its results are without it.
    fn simplify(&mut self, function: &Function, block: Block, inst: &mut Inst) -> Option<Results> {
        loop {
            if let Some(constants) = fold::evaluate(function, inst, |operand| operand) {
                return Some(constants);
            }
            match algebra::rewrite(inst, function, &self.facts, self.program.module) {
                Some(Rewrite::Gives(results)) => return Some(results),
                Some(Rewrite::Becomes(op)) => inst.op = op,
                Some(Rewrite::CannotOverflow(op)) => {
                    self.replacements.insert(inst.results.pop()?, Operand::bool(false));
                    inst.op = op;
                }
                None => break,
            }
        }
        let has_type =
            |value: &Operand| function.type_of(*value) == function.values[inst.results[0]];
        if let Op::Load(address) = &inst.op {
            let held = self.memory.held_at(
                address,
                function.values[inst.results[0]],
                block,
                self.dominators,
            );
            return held.map(|value| smallvec![value]);
        }
        let (home, results) = self.computed.get(&inst.op)?;
        (self.dominators.dominates(*home, block) && results.first().is_none_or(has_type))
            .then(|| results.clone())
    }

    /// Nothing that a caught instruction gives or proves holds in its handler.
    fn record(&mut self, function: &Function, block: Block, inst: &Inst, caught: bool) {
        self.memory.record(function, block, inst, self.program);
        if caught {
            return;
        }
        if self.program.is_repeatable(&inst.op) || inst.op == Op::CheckStack {
            let results = inst.results.iter().map(|&result| result.into()).collect();
            self.computed.insert(inst.op.clone(), (block, results));
        }
        self.facts.record(function, inst);
    }
}

//! Where some chosen values are live.

use cranelift_entity::SecondaryMap;
use stellate_ir::{Block, Cfg, Function, Inst, Operand, Value};

use crate::edit::homes;

pub struct Liveness<F> {
    live_out: SecondaryMap<Block, Vec<Value>>,
    is_chosen: F,
}

impl<F: Fn(Value) -> bool> Liveness<F> {
    /// Walks back from each use to the definition.
    pub fn new(function: &Function, cfg: &Cfg, is_chosen: F) -> Self {
        let homes = homes(function);
        let mut users: SecondaryMap<Value, Vec<Block>> = SecondaryMap::new();
        for &block in &cfg.order {
            function.blocks[block].for_each_operand(|operand| {
                if let Some(value) = operand.as_value().filter(|&value| is_chosen(value)) {
                    users[value].push(block);
                }
            });
        }
        let mut live_out: SecondaryMap<Block, Vec<Value>> = SecondaryMap::new();
        for (value, pending) in users.iter_mut() {
            while let Some(block) = pending.pop() {
                for &from in cfg.predecessors(block).iter().filter(|_| homes[value] != Some(block))
                {
                    if live_out[from].last() != Some(&value) {
                        live_out[from].push(value);
                        pending.push(from);
                    }
                }
            }
        }
        Self { live_out, is_chosen }
    }

    /// Visits the instructions of a block from the last to the first, each with its position and
    /// the values that are live both before and after it.
    pub fn for_each_inst(
        &self,
        function: &Function,
        block: Block,
        mut visit: impl FnMut(usize, &Inst, &[Value]),
    ) {
        let add = |live: &mut Vec<Value>, operand: Operand| {
            live.extend(
                operand.as_value().filter(|it| (self.is_chosen)(*it) && !live.contains(it)),
            );
        };
        let (data, mut live) = (&function.blocks[block], self.live_out[block].clone());
        data.terminator.for_each_operand(|operand| add(&mut live, operand));
        for (position, inst) in data.insts.iter().enumerate().rev() {
            if inst.results.iter().any(|&result| (self.is_chosen)(result)) {
                live.retain(|value| !inst.results.contains(value));
            }
            visit(position, inst, &live);
            inst.op.for_each_operand(|operand| add(&mut live, operand));
        }
    }
}
